"""A made-up sale in a shop's own name and scheme, for previewing its branding. Nothing here is saved."""

from django.utils import timezone
from django.utils.translation import gettext as _

from billing.models import Invoice, InvoiceLine
from billing.selectors.invoices import seller_details
from store import gst, units
from store.models import Shop, Voucher

_TITLES: dict[str, str] = {
    Shop.Scheme.REGULAR: Invoice.Title.TAX_INVOICE,
    Shop.Scheme.COMPOSITION: Invoice.Title.BILL_OF_SUPPLY,
    Shop.Scheme.UNREGISTERED: Invoice.Title.BILL,
}


def sample_sale(shop: Shop) -> tuple[Invoice, list[InvoiceLine]]:
    lines = [
        _line(shop, _("Tea 250g"), "0902", count=1, price_paise=135_00, mrp_paise=140_00, rate_bp=500),
        _line(shop, _("Biscuits 100g"), "1905", count=6, price_paise=10_00, mrp_paise=10_00, rate_bp=500),
        _line(shop, _("Washing powder 1kg"), "3402", count=2, price_paise=118_00, mrp_paise=125_00, rate_bp=1800),
    ]
    invoice = Invoice(
        shop=shop,
        day=timezone.localdate(),
        voucher=Voucher(created_at=timezone.now()),
        number=_("SAMPLE"),
        title=_TITLES[shop.scheme],
        **seller_details(shop),
        buyer_name=_("Sample customer"),
        place_of_supply=shop.state,
        total_paise=sum(line.amount_paise for line in lines),
    )
    invoice.split = sum((line.split for line in lines), gst.Split(0))
    return invoice, lines


def _line(
    shop: Shop, name: str, hsn: str, *, count: int, price_paise: int, mrp_paise: int, rate_bp: int
) -> InvoiceLine:
    line = InvoiceLine(
        name=name,
        hsn=hsn,
        unit=units.PIECE,
        quantity_milli=count * units.ONE,
        price_paise=price_paise,
        mrp_paise=mrp_paise,
        amount_paise=count * price_paise,
        rate_bp=rate_bp if shop.charges_gst else None,
    )
    line.split = gst.split(line.amount_paise, line.rate_bp or 0)
    return line
