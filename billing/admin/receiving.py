"""Entering a delivery."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from billing.services.purchases import Terms, take_delivery
from khata.admin.payments import TILLS
from khata.models import Party
from khata.selectors import parties
from khata.services.parties import find_or_open_khata
from store.admin.acts import Act, Done, run
from store.admin.fields import DayField, RupeesField, blaming
from store.admin.site import site
from store.books import Actor
from store.errors import Refused, Unclear
from store.measures import measure_of
from store.models import Product
from store.money import worth
from store.resolver import name_key
from store.selectors.catalogue import the_product
from store.services.stock import Arrival, MayIncludeFound

MAX_LINES = 50
FOUND = [("", "–"), ("yes", _("Yes, from this delivery")), ("no", _("No, other stock"))]


def _line_fields() -> dict[str, forms.Field]:
    item = forms.TextInput({"list": "products"})
    return {
        "item": forms.CharField(label=_("Product"), max_length=150, required=False, widget=item),
        "quantity": forms.CharField(label=_("Quantity"), max_length=40, required=False),
        "cost": RupeesField(label=_("Cost of each, with GST")),
        "mrp": RupeesField(label=_("MRP, if new")),
        "price": RupeesField(label=_("Price, if new")),
        "expiry": DayField(label=_("Expires"), required=False),
        "found": forms.ChoiceField(label=_("Sold before it was entered"), choices=FOUND, required=False),
    }


class ReceiveStock(Act):
    title = _("Receive stock")
    page = "receive"

    supplier = forms.CharField(
        label=_("Supplier"), max_length=100, required=False, widget=forms.TextInput({"list": "suppliers"})
    )
    number = forms.CharField(label=_("Their invoice's number"), max_length=40, required=False)
    total = RupeesField(label=_("Invoice total"), help_text=_("Blank: what the lines come to"))
    mode = forms.ChoiceField(label=_("Paid by"), choices=[("", _("Not paid now")), *TILLS], required=False)
    paid = RupeesField(label=_("Amount paid"), help_text=_("Blank: all of it"))

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, initial={"item0": request.GET.get("item", "")[:150]})
        self.terms = [self[name] for name in self.fields if name != "ticket"]
        count = max((at + 1 for at in range(MAX_LINES) if f"item{at}" in self.data), default=1)
        for at in range(count):
            self.fields |= {f"{name}{at}": field for name, field in _line_fields().items()}
        self.lines = [{name: self[f"{name}{at}"] for name in _line_fields()} for at in range(count)]
        self.arrivals: dict[int, Arrival] = {}
        self.guesses: dict[str, list[str]] = {}  # by field, for a tap to fill it with

    def clean(self) -> None:
        if f"item{MAX_LINES}" in self.data:
            raise forms.ValidationError(_("A delivery has 1 to {limit} lines.").format(limit=MAX_LINES))
        for at, line in enumerate(self.lines):
            said = {name: self.cleaned_data.get(field.name) for name, field in line.items()}
            if any(said.values()) and not any(field.errors for field in line.values()):
                self._read_line(at, said)
        if not self.arrivals and not self.errors:
            self.add_error("item0", _("Say which goods."))
        if self.cleaned_data.get("paid") and not self.cleaned_data.get("mode"):
            self.add_error("mode", _("Say how that amount was paid."))

    def _read_line(self, at: int, said: dict[str, Any]) -> None:
        if missing := [name for name in ("item", "quantity") if not said[name]]:
            self.add_error(f"{missing[0]}{at}", forms.Field.default_error_messages["required"])
        elif product := self._product(f"item{at}", said["item"]):
            with blaming(self, f"quantity{at}"):
                milli = measure_of(product, said["quantity"])
                cost, found = worth(said["cost"], milli), {"yes": True, "no": False}.get(said["found"])
                self.arrivals[at] = Arrival(product, milli, cost, said["mrp"], said["price"], said["expiry"], found)

    def _product(self, field: str, words: str) -> Product | None:
        shop = self.actor.shop
        try:
            return shop.products.filter(key=name_key(words), archived=False).first() or the_product(shop, words)
        except Unclear as doubt:
            self.add_error(field, str(doubt))
            ids = [candidate.product for candidate in doubt.candidates if candidate.product]
            named = shop.products.in_bulk(ids)
            self.guesses[field] = [named[pk].name for pk in ids]
            return None

    def perform(self, actor: Actor) -> Done:
        said = self.cleaned_data
        supplier = find_or_open_khata(actor, said["supplier"], Party.Kind.SUPPLIER) if said["supplier"] else None
        terms = Terms(supplier, said["number"], total_paise=said["total"], paid_paise=said["paid"], mode=said["mode"])
        voucher = take_delivery(actor, list(self.arrivals.values()), terms)
        return Done(voucher, _("Received {goods}.").format(goods=voucher.summary))

    def refuse(self, refusal: Refused) -> None:
        if not isinstance(refusal, MayIncludeFound):
            super().refuse(refusal)
            return
        for at, arrival in self.arrivals.items():
            if arrival.product == refusal.product:
                self.add_error(f"found{at}", str(refusal))


@site.page("receive/", "receive")
def receive(request: HttpRequest) -> HttpResponse:
    form = ReceiveStock(request)
    shop = form.actor.shop
    names: dict[str, Any] = {
        "products": shop.products.filter(archived=False).order_by("name").values_list("name", flat=True)
    }
    if form.actor.member.is_owner:
        names["suppliers"] = parties(shop, Party.Kind.SUPPLIER).order_by("name").values_list("name", flat=True)
    return run(request, form, names=names, max_lines=MAX_LINES)
