from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from agentbot import outbox
from agentbot.cards import said
from billing.services.undo import undo
from store.admin.acts import Act, Done, run
from store.admin.base import admin_of
from store.admin.site import site
from store.books import Actor
from store.models import Voucher
from store.selectors.shops import owners


class UndoEntry(Act):
    title = _("Undo an entry")
    button = _("Undo it")

    reason = forms.CharField(label=_("Why"), max_length=200, required=False)

    def __init__(self, request: HttpRequest, voucher_id: int) -> None:
        super().__init__(request)
        self.voucher = admin_of(Voucher).the_record(request, str(voucher_id))
        if self.voucher.shop_id != self.actor.shop.pk:
            raise Http404

    def perform(self, actor: Actor) -> Done:
        entry = self.voucher.summary
        reversal = undo(actor, self.voucher, reason=self.cleaned_data["reason"])
        for owner in () if actor.member.is_owner else owners(actor.shop):
            news = _("{name} undid their own entry: {entry}").format(name=actor.member.name, entry=entry)
            outbox.tell(owner, said(news).stored())
        return Done(reversal, _("Undone: {entry}").format(entry=entry))


@site.page("undo/<int:voucher>/", "undo")
def undo_entry(request: HttpRequest, voucher: int) -> HttpResponse:
    form = UndoEntry(request, voucher)
    about = _("“{entry}” stays in the books, and a new entry reverses it.").format(entry=form.voucher.summary)
    return run(request, form, about=about)
