"""Opening a shop, and its details and preferences."""

import re

from django.db import transaction
from django.utils.translation import gettext as _

from store.books import Actor, open_books
from store.checks import check_gstin, check_phone, check_state, check_text
from store.errors import Refused
from store.models import Member, Shop


@transaction.atomic
def create_shop(*, name: str, gstin: str = "", composition: bool = False, is_demo: bool = False) -> Shop:
    name = check_text(name, _("The shop's name"), 100)
    shop = Shop(name=name, is_demo=is_demo)
    if gstin:
        _register(shop, gstin)
    if composition:
        _set_scheme(shop, Shop.Scheme.COMPOSITION)
    shop.save()
    Member.objects.create(shop=shop, name=_("Owner"), role=Member.Role.OWNER)
    return shop


def set_details(
    actor: Actor,
    *,
    name: str | None = None,
    address: str | None = None,
    phone: str | None = None,
    state: str | None = None,
    gstin: str | None = None,
    scheme: str | None = None,
    upi_id: str | None = None,
) -> Shop:
    """None leaves a detail as it is; an empty text clears it."""
    actor.must_own(_("change the shop's details"))
    with open_books(actor) as shop:
        if name is not None:
            shop.name = check_text(name, _("The shop's name"), 100, required=True)
        if address is not None:
            shop.address = check_text(address, _("The address"), 250)
        if phone is not None:
            shop.phone = phone and check_phone(phone)
        if gstin:
            _register(shop, gstin)
        elif gstin is not None:
            _set_scheme(shop, Shop.Scheme.UNREGISTERED)
        if scheme is not None:
            _set_scheme(shop, scheme)
        if state is not None:
            shop.state = state and check_state(state)
            if shop.gstin and shop.state != shop.gstin[:2]:
                raise Refused(_("The shop's state comes from its GSTIN, {gstin}.").format(gstin=shop.gstin))
        if upi_id is not None:
            if upi_id and not re.fullmatch(r"[A-Za-z0-9._-]{2,64}@[A-Za-z][A-Za-z0-9.]{1,30}", upi_id):
                raise Refused(_("“{text}” is not a UPI id: one looks like shop@bank.").format(text=upi_id[:40]))
            shop.upi_id = upi_id
        shop.save()
        return shop


def set_preferences(
    actor: Actor,
    *,
    default_payment: str | None = None,
    payment_finishes_bill: bool | None = None,
    staff_discount_bp: int | None = None,
) -> Shop:
    actor.must_own(_("change the shop's settings"))
    with open_books(actor) as shop:
        if default_payment is not None:
            if default_payment not in ("cash", "upi", "card"):
                raise Refused(_("The usual payment can be cash, UPI or card."))
            shop.default_payment = default_payment
        if payment_finishes_bill is not None:
            shop.payment_finishes_bill = payment_finishes_bill
        if staff_discount_bp is not None:
            if not 0 <= staff_discount_bp <= 10000:
                raise Refused(_("The staff's discount limit is between 0 and 100 percent."))
            shop.staff_discount_bp = staff_discount_bp
        shop.save()
        return shop


def _register(shop: Shop, gstin: str) -> None:
    shop.gstin = check_gstin(gstin)
    shop.state = shop.gstin[:2]
    if shop.scheme == Shop.Scheme.UNREGISTERED:
        shop.scheme = Shop.Scheme.REGULAR


def _set_scheme(shop: Shop, scheme: str) -> None:
    if scheme not in Shop.Scheme.values:
        raise Refused(_("The scheme is regular, composition or unregistered."))
    if scheme == Shop.Scheme.UNREGISTERED:
        shop.gstin = ""
    elif not shop.gstin:
        raise Refused(_("A {scheme} shop needs its GSTIN first.").format(scheme=scheme))
    shop.scheme = scheme
