"""Confirming GST rates a group at a time."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from store import gst
from store.admin.acts import Act, Done, run
from store.admin.site import site
from store.books import Actor
from store.errors import Refused
from store.models import Shop
from store.selectors.rates import unrated, unrated_groups
from store.services.rates import confirm_rates

LISTED = 500  # of a group; Django takes 1,000 fields in one form


class ConfirmRates(Act):
    title = _("GST rates")
    page = "rates"

    rate = forms.IntegerField(error_messages={"required": _("Choose a rate.")})
    # The form names its products, so that one added since it was opened is not swept along.
    products = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": _("Tick some products.")})

    def clean_products(self) -> list[int]:
        words = " ".join(self.cleaned_data["products"]).split()
        return [int(word) for word in words if word.isdecimal() and len(word) < 16]

    def perform(self, actor: Actor) -> Done:
        rate = self.cleaned_data["rate"]
        if not (count := confirm_rates(actor, self.cleaned_data["products"], rate)):
            raise Refused(_("Those products have a rate already."))
        words = ngettext("GST is {rate}% on {count} more product.", "GST is {rate}% on {count} more products.", count)
        return Done(actor.shop, words.format(rate=gst.percent(rate), count=count), then="admin:rates")


def _groups(shop: Shop) -> Iterator[dict[str, Any]]:
    names = dict(unrated(shop).values_list("pk", "name"))
    for group in unrated_groups(shop):
        ids = [pk for pk in group.product_ids if pk in names]
        yield {"group": group, "listed": [(pk, names[pk]) for pk in ids[:LISTED]], "rest": ids[LISTED:]}


@site.page("rates/", "rates", owners_only=True)
def rates(request: HttpRequest) -> HttpResponse:
    form = ConfirmRates(request)
    return run(request, form, groups=_groups(form.actor.shop), slabs=gst.SLABS)
