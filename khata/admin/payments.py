from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from khata.models import Mode, Party
from khata.selectors import parties
from khata.services.entries import pay_out, take_payment
from store.admin.acts import Act, Done, run
from store.admin.columns import url_of
from store.admin.fields import RupeesField
from store.admin.site import site
from store.books import Actor

TILLS = [(mode.value, mode.label) for mode in Mode if mode != Mode.KHATA]


class PartyField(forms.ModelChoiceField):
    def label_from_instance(self, party: Party) -> str:
        return " · ".join(filter(None, [party.name, party.phone, party.get_kind_display() * party.is_supplier]))


class RecordPayment(Act):
    title = _("Record a payment")

    party = PartyField(None, label=_("Whose khata"))
    amount = RupeesField(label=_("Amount"), required=True)
    way = forms.ChoiceField(label=_("Which way"), choices=[("got", _("They paid us")), ("gave", _("We paid them"))])
    mode = forms.ChoiceField(label=_("Paid by"), choices=TILLS)
    reference = forms.CharField(label=_("Reference"), max_length=60, required=False)
    note = forms.CharField(label=_("Note"), max_length=200, required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request, initial={name: request.GET.get(name) for name in ("party", "way")})
        self.initial["mode"] = self.actor.shop.default_payment
        kind = None if self.actor.member.is_owner else Party.Kind.CUSTOMER
        self.fields["party"].queryset = parties(self.actor.shop, kind).order_by("kind", "name")  # type: ignore[attr-defined]

    def perform(self, actor: Actor) -> Done:
        said = self.cleaned_data
        voucher = (take_payment if said["way"] == "got" else pay_out)(
            actor, said["party"], said["amount"], mode=said["mode"], reference=said["reference"], note=said["note"]
        )
        return Done(voucher, voucher.summary, then=url_of(said["party"]))


@site.page("payment/", "payment")
def payment(request: HttpRequest) -> HttpResponse:
    return run(request, RecordPayment(request))
