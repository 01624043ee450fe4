"""Downloads. The files are those that the chat attaches."""

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agentbot.attachments import MAKERS
from agentbot.cards import Arguments, document
from billing.models import Invoice
from billing.reports.periods import named_period
from khata.models import Party
from store.admin.base import admin_of
from store.admin.columns import url_of
from store.admin.fields import DayField, blaming
from store.admin.site import site
from store.admin.viewer import chosen_shop, viewer
from store.errors import Refused
from store.models import Shop

FOR_A_PERIOD = [
    ("deck", _("Sales deck (PowerPoint)")),
    ("workbook", _("Accountant's pack (Excel)")),
    ("gstr1", _("GSTR-1 (JSON)")),
]


def _made(wanted: Arguments) -> FileResponse:
    alone = wanted | {"pair": None}  # the next download may be days away, so no figures are kept for it
    file = MAKERS[wanted["kind"]](Shop.objects.get(pk=wanted["shop"]), alone)
    return FileResponse(file.rewound(), as_attachment=True, filename=file.name)


def download(request: HttpRequest, wanted: Arguments, *, or_back_to: str) -> HttpResponseBase:
    try:
        return _made(wanted)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(or_back_to)


@site.page("download/invoice/<int:invoice>/", "invoice")
def invoice_pdf(request: HttpRequest, invoice: int, receipt: bool = False) -> HttpResponseBase:
    record = admin_of(Invoice).the_record(request, str(invoice))
    wanted = document("invoice", record.shop_id, invoice=record.pk, receipt=receipt)
    return download(request, wanted, or_back_to=url_of(record))


@site.page("download/receipt/<int:invoice>/", "receipt")
def receipt_pdf(request: HttpRequest, invoice: int) -> HttpResponseBase:
    return invoice_pdf(request, invoice, receipt=True)


@site.page("download/statement/<int:party>/", "statement")
def statement_pdf(request: HttpRequest, party: int) -> HttpResponseBase:
    record = admin_of(Party).the_record(request, str(party))
    wanted = document("statement", record.shop_id, party=record.pk, since=None)
    return download(request, wanted, or_back_to=url_of(record))


def _shop(request: HttpRequest) -> Shop:
    if shop := chosen_shop(request):
        return shop
    raise Http404


@site.page("download/books/", "export", owners_only=True)
def whole_shop(request: HttpRequest) -> HttpResponseBase:
    return download(request, document("export", _shop(request).pk), or_back_to="admin:documents")


class PeriodForm(forms.Form):
    kind = forms.ChoiceField(label=_("Document"), choices=FOR_A_PERIOD)
    first = DayField(label=_("From"))
    last = DayField(label=_("To"))


@site.page("documents/", "documents", owners_only=True)
def documents(request: HttpRequest) -> HttpResponseBase:
    shop, today = _shop(request), timezone.localdate()
    names = {
        "7_days": _("Last 7 days"),
        "month": _("This month"),
        "last_month": _("Last month"),
        "year": _("This year"),
    }
    periods = {label: named_period(name, today) for name, label in names.items()}
    initial = vars(named_period("7_days", today)) | request.GET.dict()
    form = PeriodForm(request.GET if "kind" in request.GET else None, initial=initial, label_suffix="")
    if form.is_valid():
        said = form.cleaned_data
        with blaming(form, None):
            return _made(document(said["kind"], shop.pk, period=[str(said["first"]), str(said["last"])]))
    facts = {"form": form, "shop": shop, "shops": viewer(request).shops, "periods": periods}
    return site.show(request, "documents", title=_("Documents"), **facts)
