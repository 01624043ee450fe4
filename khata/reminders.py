"""A polite note of what a customer owes, in their language, for the owner to forward."""

from urllib.parse import quote

from django.template.loader import render_to_string

from khata.models import Party
from store.money import rupees
from store.upi import upi_link

MAX_LINK = 2048


def reminder(party: Party, owed_paise: int) -> str:
    shop = party.shop
    link = shop.upi_id and upi_link(shop.upi_id, str(shop), owed_paise, "Khata")
    facts = {"party": party, "shop": shop, "amount": rupees(owed_paise), "link": link}
    return render_to_string(f"reminders/{party.language}.txt", facts).strip()


def whatsapp_link(party: Party, text: str) -> str | None:
    """None with no phone number, or where the text would make a link too long for a button."""
    link = f"https://wa.me/91{party.phone}?text={quote(text, safe='')}"
    return link if party.phone and len(link) <= MAX_LINK else None
