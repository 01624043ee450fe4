"""Adding and changing a product."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from store import gst, units
from store.admin.acts import Act, Done, run
from store.admin.fields import RupeesField, blaming, typed
from store.admin.site import site
from store.admin.viewer import actor_of
from store.books import Actor
from store.errors import Refused
from store.measures import measure
from store.models import Product
from store.services.prices import Prices, set_prices
from store.services.products import Details, add_product, describe_product, question_lookalike, set_rate

UNITS = [
    (units.PIECE, _("Packet or piece")),
    (units.KG, _("Loose, by the kg")),
    (units.LITRE, _("Loose, by the litre")),
]
RATES = [("", _("Not known")), *((rate, f"{gst.percent(rate)}%") for rate in gst.SLABS)]


class AddProduct(Act):
    title = _("Add a product")

    name = forms.CharField(label=_("Name"), max_length=150, help_text=_("With its pack size: Maggi 70g"))
    unit = forms.ChoiceField(label=_("Sold as"), choices=UNITS)
    price = RupeesField(label=_("Selling price"), help_text=_("For one packet, kg or litre, with GST"))
    mrp = RupeesField(label=_("MRP"))
    cost = RupeesField(label=_("Cost"))
    rate = forms.TypedChoiceField(label=_("GST"), choices=RATES, coerce=int, empty_value=None, required=False)
    hsn = forms.CharField(label=_("HSN"), max_length=8, required=False)
    barcode = forms.CharField(label=_("Barcode"), max_length=32, required=False)
    reorder = forms.CharField(label=_("Reorder at"), max_length=40, required=False)
    carton = forms.CharField(label=_("In a carton"), max_length=40, required=False)

    def clean(self) -> None:
        said = self.cleaned_data
        for name in ("reorder", "carton"):
            with blaming(self, name):
                if said.get(name) and said.get("name") and said.get("unit"):
                    said[f"{name}_milli"] = measure(said[name], name=said["name"], unit=said["unit"], zero=True)

    def perform(self, actor: Actor) -> Done:
        said = self.cleaned_data
        question_lookalike(actor, said["name"])
        product = add_product(
            actor,
            name=said["name"],
            unit=said["unit"],
            prices=Prices(said["price"], said["mrp"], said["cost"]),
            rate_bp=said["rate"],
            details=Details(None, said["hsn"], said["barcode"], said.get("carton_milli"), said.get("reorder_milli")),
        )
        return Done(product, _("Added {name}.").format(name=product))


class EditProduct(AddProduct):
    title = _("Edit a product")

    archived = forms.BooleanField(label=_("Archived: no longer sold"), required=False)

    def __init__(self, request: HttpRequest, product: Product) -> None:
        super().__init__(request)
        self.product = product
        self.initial = {
            **{name: getattr(product, name) for name in ("name", "unit", "hsn", "barcode", "archived")},
            **{name: typed(getattr(product, f"{name}_paise")) for name in ("price", "mrp", "cost")},
            "rate": (rate := product.rate_on(self.actor.today)),
            "reorder": "" if product.reorder_milli is None else units.plain(product.reorder_milli),
            "carton": "" if product.carton_milli is None else units.plain(product.carton_milli),
        }
        if rate is not None and rate not in gst.SLABS:
            self.fields["rate"].choices = [*RATES, (rate, f"{gst.percent(rate)}%")]  # type: ignore[attr-defined]
        if not self.actor.member.is_owner:
            del self.fields["cost"], self.initial["cost"]
        self.fields["unit"].disabled = True
        # Only what this person changed is saved, so a form left open cannot put back an old price.
        for name, field in self.fields.items():
            field.show_hidden_initial = name not in ("ticket", "unit")

    def clean(self) -> None:
        super().clean()
        for name in {"price", "mrp", "cost", "rate", "reorder", "carton"}.intersection(self.changed_data):
            if self.cleaned_data.get(name, 0) in (None, ""):
                self.add_error(name, _("This can be changed, but not emptied."))

    def perform(self, actor: Actor) -> Done:
        product, names = self.product, [name for name in self.changed_data if name != "ticket"]
        if not names:
            raise Refused(_("Nothing was changed."))
        new: dict[str, Any] = {
            name: value for name, value in self.cleaned_data.items() if name.removesuffix("_milli") in names
        }
        set_prices(actor, product, Prices(new.get("price"), new.get("mrp"), new.get("cost")))
        details = Details(**{name: new.get(name) for name in vars(Details())})
        if details != Details():
            describe_product(actor, product, details)
        if "rate" in new:
            set_rate(actor, product, new["rate"])
        changes = "; ".join(
            f"{self[name].label} {self._shown(name, self.initial[name])} → {self._shown(name, self[name].data)}"
            for name in names
        )
        return Done(product, f"{product}: {changes}")

    def _shown(self, name: str, value: Any) -> object:
        if value in (None, ""):
            return "–"
        if name == "archived":
            return _("Yes") if value else _("No")
        return f"{gst.percent(int(value))}%" if name == "rate" else value


@site.page("add-product/", "add_product")
def add(request: HttpRequest) -> HttpResponse:
    return run(request, AddProduct(request))


@site.page("edit-product/<int:product>/", "edit_product")
def edit(request: HttpRequest, product: int) -> HttpResponse:
    return run(request, EditProduct(request, get_object_or_404(actor_of(request).shop.products, pk=product)))
