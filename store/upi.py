"""A link that opens a UPI app with the payment filled in. It is no proof that anything was paid."""

from urllib.parse import quote, urlencode

from store.money import to_rupees


def upi_link(upi_id: str, payee: str, paise: int, note: str) -> str:
    fields = {"pa": upi_id, "pn": payee, "am": f"{to_rupees(paise):.2f}", "cu": "INR", "tn": note}
    return "upi://pay?" + urlencode(fields, quote_via=quote, safe="@")
