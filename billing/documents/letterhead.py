"""What invoices and statements share: who they are from, amounts in words, and the UPI code."""

from dataclasses import dataclass

import segno
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from num2words import num2words

from billing.documents.look import GREEN, Look
from store import gst
from store.models import Branding, Shop
from store.upi import upi_link


@dataclass(frozen=True)
class Seller:
    name: str
    address: str
    phone: str
    gstin: str
    state_code: str

    @property
    def state(self) -> str:
        return state_named(self.state_code)


@dataclass(frozen=True)
class Scan:
    """A request for payment."""

    svg: str
    paise: int
    upi_id: str


def look_of(shop: Shop) -> Look:
    branding = Branding.objects.filter(shop=shop).first() or Branding()
    return Look(branding.colour or GREEN, bytes(branding.logo), branding.footer)


def letterhead(shop: Shop, seller: Seller) -> dict[str, object]:
    """What `paper.html` and `seller.html` need."""
    look = look_of(shop)
    # A table column needs its width stated; half a millimetre keeps a sliver of a logo from rounding to nothing.
    logo_mm = [f"{max(side, 0.5):.1f}" for side in look.logo_within(42, 22)] if look.logo else None
    return {"seller": seller, "look": look, "logo_mm": logo_mm}


def page_html(template: str, context: dict[str, object]) -> str:
    """Stripping makes it a plain `str`. Django's own kind would load Django into the process that prints it."""
    return render_to_string(f"documents/{template}.html", context).strip()


def scan_to_pay(shop: Shop, paise: int, note: str) -> Scan | None:
    if paise <= 0 or not shop.upi_id:
        return None
    # A long name in an Indian script takes nine bytes a letter, and would make the code too fine to scan.
    link = upi_link(shop.upi_id, str(shop)[:25].strip(), paise, note)
    return Scan(segno.make_qr(link).svg_inline(omitsize=True, border=2), paise, shop.upi_id)


def state_named(code: str) -> str:
    return f"{gst.STATES[code]} ({code})" if code else ""


def in_words(paise: int) -> str:
    """One Lakh One Rupees Only."""
    whole, part = divmod(paise, 100)
    if part:
        return _("{rupees} Rupees and {paise} Paise Only").format(rupees=_spelt(whole), paise=_spelt(part))
    return _("One Rupee Only") if whole == 1 else _("{rupees} Rupees Only").format(rupees=_spelt(whole))


def _spelt(number: int) -> str:
    return num2words(number, lang="en_IN").replace(",", "").replace(" and ", " ").replace("-", " ").title()
