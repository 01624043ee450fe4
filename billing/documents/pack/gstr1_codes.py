"""The GST portal's own words, which the workbook and the JSON share. They are never translated."""

from billing.documents.pack.figures import Supply
from store import gst, units
from store.money import divide

UQC = {units.PIECE: "PCS-PIECES", units.KG: "KGS-KILOGRAMS", units.LITRE: "LTR-LITRES"}
SUPPLIES = {
    Supply(interstate=True, registered=True): ("INTRB2B", "Inter-State supplies to registered persons"),
    Supply(interstate=False, registered=True): ("INTRAB2B", "Intra-State supplies to registered persons"),
    Supply(interstate=True, registered=False): ("INTRB2C", "Inter-State supplies to unregistered persons"),
    Supply(interstate=False, registered=False): ("INTRAB2C", "Intra-State supplies to unregistered persons"),
}
# By whether the series is of credit notes.
NATURES = {False: (1, "Invoices for outward supply"), True: (5, "Credit Note")}


def to_two_decimals(quantity_milli: int) -> int:
    return divide(quantity_milli, 10) * 10


def place_name(state: str) -> str:
    """27-Maharashtra."""
    return f"{state}-{gst.STATES[state]}"
