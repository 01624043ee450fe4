from typing import Annotated, Literal

from django.conf import settings
from django.utils.translation import gettext as _

from agentbot.cards import Card, first_few, noted, recorded, shown
from agentbot.language import fix_language
from agentbot.notes import add_note, forget_note
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower, about, read_percent
from agentbot.tools.help import greeting
from khata.models import Mode
from store.errors import Refused
from store.gst import STATES, percent
from store.resolver import Resolution
from store.selectors.catalogue import resolve, the_product
from store.services.products import forget_alias, set_alias
from store.services.shops import set_details, set_preferences

What = Literal[
    "payment", "payment_finishes_bill", "default", "note", "language", "shop_name", "address", "phone", "state",
    "gstin", "scheme", "upi_id", "staff_discount", "list",
]  # fmt: skip


@tool()
def remember(
    ctx: Context,
    what: Annotated[What, Lower],
    value: Annotated[str, about("For default, the word (atta)")] = "",
    product: str = "",
    forget: bool = False,
) -> Card | list[Card]:
    """Lasting preferences and shop details. note: any other wish."""
    actor = ctx.actor
    if what == "list":
        return _everything(ctx)
    if not value and (not forget or what in ("default", "note")):
        raise Refused(_("Say what to remember."))
    if what == "default":
        return _default(ctx, value, product, forget=forget)
    if what == "note":
        note = (forget_note if forget else add_note)(actor, value)
        return noted((_("Forgotten: {note}") if forget else _("Noted: {note}")).format(note=note))
    if what == "language":
        fix_language(actor.member, "" if forget else value)
        return noted(
            _("I will answer in the language that you write.") if forget else _("I will answer in this language.")
        )
    if what == "payment":
        shop = set_preferences(actor, default_payment="cash" if forget else value.lower())
        return noted(_("Payments are {mode} unless you say otherwise.").format(mode=Mode(shop.default_payment).label))
    if what == "payment_finishes_bill":
        if not forget and value.lower() not in ("yes", "true", "on", "no", "false", "off"):
            raise Refused(_("Say yes or no."))
        on = not forget and value.lower() in ("yes", "true", "on")
        set_preferences(actor, payment_finishes_bill=on)
        return noted(_("Naming a payment now finishes the bill.") if on else _("Bills stay open until you say done."))
    if what == "staff_discount":
        set_preferences(actor, staff_discount_bp=0 if forget else read_percent(value))
        return noted(_("Staff may give up to {limit}% off.").format(limit=percent(ctx.shop.staff_discount_bp)))

    was_unnamed = not ctx.shop.name
    value = "" if forget else value.lower() if what == "scheme" else value
    shop = set_details(actor, **{what.removeprefix("shop_"): value})
    card = recorded("shop", shop=shop, state=STATES.get(shop.state))
    card.topic = "shop"
    return [card, greeting(actor.member)] if was_unnamed and shop.name else card


def _default(ctx: Context, word: str, product: str, *, forget: bool) -> Card:
    if forget:
        forget_alias(ctx.actor, word)
        return noted(_("“{word}” has no default now.").format(word=word))
    if not product:
        raise Refused(_("Say which product “{word}” means.").format(word=word))
    alias = set_alias(ctx.actor, word, the_product(ctx.shop, product, _meaning(ctx, word, product)))
    return noted(_("From now on “{word}” means {name}.").format(word=alias.phrase, name=alias.product.name))


def _meaning(ctx: Context, word: str, product: str) -> Resolution:
    """In "default atta = Aashirvaad 5kg", the word narrows the brand down to its atta."""
    found = resolve(ctx.shop, product)
    narrowed = resolve(ctx.shop, f"{product} {word}") if found.verdict == "ask" else found
    return narrowed if narrowed.verdict == "match" else found


def _everything(ctx: Context) -> Card:
    shop = ctx.shop
    aliases = shop.aliases.select_related("product").order_by("-pk")
    return shown(
        "remembered",
        shop=shop,
        state=STATES.get(shop.state),
        payment=Mode(shop.default_payment).label,
        **first_few(list(aliases), 60),
        language=ctx.actor.member.language_is_fixed and dict(settings.LANGUAGES)[ctx.actor.member.language],
        notes=shop.notes.all() if ctx.actor.member.is_owner else (),
    )
