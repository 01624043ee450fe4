"""Moving in from a file, and moving out to one."""

from django.utils.translation import gettext as _

from agentbot.cards import Ask, Button, Card, Option, document, noted, recorded, said, shown
from agentbot.toolbox import BUTTONS_ONLY, Context, always, tool
from khata import importing
from store import gst
from store.errors import Refused
from store.selectors.rates import unrated, unrated_groups
from store.services.rates import confirm_rates

SHOWN_REMARKS = 15


def _sheet(ctx: Context, upload: int, caption: str, **_others: object) -> importing.Sheet:
    """The caption may map columns, as in `Bhav=price; Maal=name`, and say paise or rupees."""
    ctx.actor.must_own(_("import a file"))
    file = ctx.actor.member.uploads.filter(pk=upload).first()
    if not file:
        raise Refused(_("I keep a file for only a day. Send it again."))
    notes = [note.strip() for note in caption.replace("\n", ";").replace(",", ";").split(";")]
    paise = {"paise": True, "rupees": False}
    return importing.read_sheet(
        ctx.actor,
        file.name,
        bytes(file.content),
        mapping=[note for note in notes if "=" in note],
        paise=next((paise[note.casefold()] for note in notes if note.casefold() in paise), None),
        kind=next(
            (note.casefold() for note in notes if note.casefold() in ("products", "customers", "suppliers")), None
        ),
    )


@tool(BUTTONS_ONLY, prepare=_sheet, only_reads=lambda call: not call["confirmed"])
def import_file(ctx: Context, upload: int, caption: str = "", confirmed: bool = False) -> Card:
    """Importing twice adds nothing twice, so a second tap is harmless."""
    report = (importing.apply if confirmed else importing.preview)(ctx.actor, ctx.prepared)
    facts = {"headline": report.headline, "remarks": report.summary(SHOWN_REMARKS)}
    if not report.changes:
        return shown("import", **facts)
    if not confirmed:
        return shown(
            "import", Button(_("Import"), "import_file", ctx.arguments | {"confirmed": True}), preview=True, **facts
        )
    needs_rates = ctx.shop.charges_gst and unrated(ctx.shop).exists()
    return recorded("import", *[Button(_("Set GST rates"), "rates")] * needs_rates, **facts)


@tool("documents", only_reads=always)
def rates(ctx: Context) -> list[Card]:
    """Suggest GST rates, in groups, for products that have none."""
    ctx.actor.must_own(_("confirm GST rates"))
    cards = []
    for group in unrated_groups(ctx.shop):
        card = shown("rate_group", group=group)
        if group.rate_bp is not None:
            yes = Option(
                _("Yes, {rate}%").format(rate=gst.percent(group.rate_bp)),
                "set_rates",
                {"products": group.product_ids, "rate_bp": group.rate_bp},
            )
            card.asks = [Ask(_("Is that right for all of them?"), [yes, Option(_("No"))])]
        cards.append(card)
    return cards or [said(_("Every product has a GST rate."))]


@tool(BUTTONS_ONLY)
def set_rates(ctx: Context, products: list[int], rate_bp: int) -> Card:
    count = confirm_rates(ctx.actor, products, rate_bp)
    return noted(_("GST is now {rate}% on {count} more products.").format(rate=gst.percent(rate_bp), count=count))


@tool("documents")
def export(ctx: Context, backup: bool = False) -> Card:
    """The whole shop as CSV files or, with backup=true, as a copy that can be restored."""
    ctx.actor.must_own(_("export the books"))
    words = (
        _("A copy of this shop. `kirana restore FILE` brings it back.")
        if backup
        else _("The whole shop, as CSV files.")
    )
    card = said(words)
    card.documents = [document("backup" if backup else "export", ctx.shop.pk)]
    return card
