"""Moving in by upload: the file is kept, previewed as often as it takes, and then confirmed."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from agentbot import uploads
from agentbot.models import Upload
from khata import importing
from khata.importing import party_columns
from store.admin.acts import Act, Done, run
from store.admin.fields import blaming
from store.admin.site import site
from store.admin.viewer import actor_of
from store.books import Actor
from store.errors import Refused
from store.importing import product_columns
from store.importing.report import ADDED, CHANGED, SKIPPED, UNCHANGED
from store.importing.sheets import MAX_MEGABYTES
from store.selectors.rates import unrated

ROWS_A_PAGE = 100
# In the order that they need looking at.
OUTCOMES = {SKIPPED: _("Skipped"), CHANGED: _("Changed"), ADDED: _("Added"), UNCHANGED: _("Unchanged")}
KINDS = [
    ("", _("Work it out")),
    *zip(importing.KINDS, (_("Products"), _("Customers"), _("Suppliers")), strict=True),
]
AMOUNTS = [("", _("Work it out")), ("rupees", _("Rupees")), ("paise", _("Paise"))]


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, TSV, TXT, XLSX or XLS. Thousands of rows take some seconds."),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls"}),
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_MEGABYTES * 2**20:
            raise forms.ValidationError(_("That file is too large: the limit is {size} MB.").format(size=MAX_MEGABYTES))
        return self.cleaned_data["file"]


class Reading(forms.Form):
    """How to read the file. It lives in the address, so a confirmation is of just what was previewed."""

    mapping = forms.CharField(
        label=_("What its columns hold"),
        help_text=format_lazy(
            _("One to a line, like Daam=price. For products: {goods}. For people: {people}."),
            goods=", ".join(product_columns.FIELDS),
            people=", ".join(party_columns.FIELDS),
        ),
        widget=forms.Textarea({"rows": 2}),
        max_length=2000,
        required=False,
    )
    kind = forms.ChoiceField(label=_("A list of"), choices=KINDS, required=False)
    amounts = forms.ChoiceField(label=_("Amounts are in"), choices=AMOUNTS, required=False)
    sheet = forms.CharField(label=_("Sheet, if it has several"), max_length=100, required=False)

    def read(self, actor: Actor, upload: Upload) -> importing.Sheet:
        said = self.cleaned_data
        return importing.read_sheet(
            actor,
            upload.name,
            bytes(upload.content),
            mapping=[line for line in said["mapping"].splitlines() if line.strip()],
            paise={"paise": True, "rupees": False}.get(said["amounts"]),
            kind=said["kind"] or None,
            sheet_name=said["sheet"],
        )


class ImportSheet(Act):
    title = _("Import a list")
    button = _("Import it")
    page = "import_preview"
    sheet: importing.Sheet

    def perform(self, actor: Actor) -> Done:
        report, shop = importing.apply(actor, self.sheet), actor.shop
        then = "admin:khata_party_changelist"
        if self.sheet.kind == "products":
            then = "admin:rates" if shop.charges_gst and unrated(shop).exists() else "admin:store_product_changelist"
        return Done(shop, f"{self.sheet.name}: {report.headline}", then)


@site.page("import/", "import", owners_only=True)
def choose_file(request: HttpRequest) -> HttpResponse:
    member = actor_of(request).member
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        upload = uploads.keep(member, file.name, file.read())
        return redirect("admin:import_preview", upload.pk)
    return site.show(request, "import", title=ImportSheet.title, form=form)


@site.page("import/<int:upload>/", "import_preview", owners_only=True)
def preview(request: HttpRequest, upload: int) -> HttpResponse:
    form, reading = ImportSheet(request), Reading(request.GET, label_suffix="")
    file = form.actor.member.uploads.filter(pk=upload).first()
    if file is None:
        messages.error(request, _("A file is kept for only a day. Choose it again."))
        return redirect("admin:import")
    facts: dict[str, Any] = {"reading": reading, "name": file.name}
    if reading.is_valid():
        try:
            form.sheet = reading.read(form.actor, file)
        except Refused as refusal:
            reading.add_error(None, _advice(refusal))
    if reading.errors:
        return site.show(request, form.page, title=form.title, **facts)
    if not form.is_bound:
        with blaming(reading, None):
            facts |= _outcome(request, importing.preview(form.actor, form.sheet))
    return run(request, form, **facts)


def _advice(refusal: Refused) -> str:
    if isinstance(refusal, importing.SeveralSheets):
        return _("Several sheets hold a list: {sheets}. Name one below.").format(sheets=", ".join(refusal.names))
    return str(refusal)


def _outcome(request: HttpRequest, report: importing.Report) -> dict[str, Any]:
    rows = sorted(report.rows, key=lambda row: (not row.why, list(OUTCOMES).index(row.outcome)))
    return {"report": report, "outcomes": OUTCOMES, "rows": Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("p"))}
