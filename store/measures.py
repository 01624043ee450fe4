"""From a quantity as spoken to a product's own unit."""

from django.utils.translation import gettext as _

from store import units
from store.checks import check_quantity
from store.errors import Incomplete, Refused
from store.models import Product
from store.resolver import pack_size
from store.spoken import Quantity, parse_quantity

CARTON = "carton"
SACK_MILLI = 5 * units.ONE


def read_quantity(text: str) -> Quantity:
    spoken = parse_quantity(text)
    if spoken is None:
        raise Refused(_("I cannot read “{text}” as a quantity. Say it like 2, 1.5 kg or 250 g.").format(text=text[:40]))
    return spoken


def measure(text: str, *, name: str, unit: str, zero: bool = False) -> int:
    """Thousandths of `unit`. A weight of a packed product counts if it is a whole number of its packs."""
    spoken = read_quantity(text)
    milli = spoken.milli
    if spoken.unit not in (None, unit) and milli > 0:
        size = pack_size(name) if unit == units.PIECE else None
        if not size or size[1] != spoken.unit or milli % size[0]:
            wrong = (
                _("{name} is counted in packets, so “{text}” does not fit.")
                if unit == units.PIECE
                else _("{name} is sold loose, by the {unit}, so “{text}” does not fit.")
            )
            raise Refused(wrong.format(name=name, unit=unit, text=text[:40]))
        milli = milli // size[0] * units.ONE
    return check_quantity(milli, unit, name, zero=zero)


def measure_of(product: Product, text: str, *, zero: bool = False) -> int:
    spoken = read_quantity(text)
    if spoken.unit != CARTON:
        return measure(text, name=product.name, unit=product.unit, zero=zero)
    size = pack_size(product.name)
    # A product that is itself a sack needs no size: "2 bori" of it is two.
    each = product.carton_milli or (units.ONE if size and size[0] >= SACK_MILLI and not product.is_loose else None)
    if not each:
        raise Incomplete(_("How much does one carton or sack of {name} hold?").format(name=product.name))
    return check_quantity(spoken.milli * each // units.ONE, product.unit, product.name, zero=zero)
