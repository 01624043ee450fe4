from datetime import date
from typing import Annotated, Literal

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from agentbot.cards import Ask, Card, Option, noted, recorded, said, undo_button
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Day, Lower, Rupees, Till, about
from agentbot.tools.khata_cards import dues_card, reminder_cards, statement_card
from agentbot.tools.khata_words import effect_on_khata, standing
from khata.models import Party
from khata.selectors import balance, resolve_party, the_party
from khata.services.entries import give_credit, pay_out, take_payment, waive
from khata.services.parties import PartyDetails, describe_party, find_or_open_khata
from store.books import open_books
from store.checks import check_amount
from store.errors import Refused
from store.money import rupees

FROM_SUPPLIER = "from-supplier"

Act = Literal["show", "credit", "got", "gave", "waive", "promise", "remind"]


@tool(only_reads=lambda call: call["do"] in ("show", "remind"))
def khata(
    ctx: Context,
    name: str = "",
    do: Annotated[Act, Lower] = "show",
    amount: Rupees | None = None,
    mode: Till | None = None,
    ref: str = "",
    note: str = "",
    day: Annotated[Day | None, about("Promised; or show since")] = None,
) -> Card | list[Card]:
    """Customers and suppliers; no name lists dues. credit: goods taken, no items named. got: they paid
    the shop. gave: the shop paid them."""
    actor = ctx.actor
    if do == "show":
        if amount is not None:
            raise Refused(_("Say whether that amount is credit given or a payment."))
        return statement_card(actor, the_party(ctx.shop, name), day) if name else dues_card(actor)
    if not name:
        raise Refused(_("Say whose khata."))
    if do == "remind":
        return reminder_cards(the_party(ctx.shop, name, Party.Kind.CUSTOMER))
    if do == "promise":
        return _promise(ctx, the_party(ctx.shop, name, Party.Kind.CUSTOMER), day)
    if do == "waive":
        entry = waive(actor, the_party(ctx.shop, name, Party.Kind.CUSTOMER), amount, note=note)
    elif amount is None:
        raise Refused(_("A khata entry needs an amount."))
    elif do == "credit":
        check_amount(amount, _("The amount"))
        with open_books(actor):
            entry = give_credit(actor, find_or_open_khata(actor, name), amount, note=note)
    else:
        party = _payer(ctx, name) if do == "got" else the_party(ctx.shop, name)
        if do == "got" and party.is_supplier and FROM_SUPPLIER not in actor.granted:
            return _ask_which_way(ctx, party, check_amount(amount, _("The amount")))
        entry = (take_payment if do == "got" else pay_out)(
            actor, party, amount, mode=mode or "", reference=ref, note=note
        )
    return recorded("entry", undo_button(entry), voucher=entry, khata=effect_on_khata(entry, actor.member))


def _payer(ctx: Context, name: str) -> Party:
    """A supplier is meant only where no customer fits."""
    no_customer = resolve_party(ctx.shop, name, Party.Kind.CUSTOMER).verdict == "none"
    return the_party(ctx.shop, name, None if no_customer else Party.Kind.CUSTOMER)


def _ask_which_way(ctx: Context, supplier: Party, amount_paise: int) -> Card:
    """ "Paid Agarwal 4200" is one word away from "Agarwal paid 4200"."""
    facts = {"name": supplier.name, "amount": rupees(amount_paise)}
    options = [
        Option(_("I paid {name}").format(**facts), "khata", ctx.arguments | {"do": "gave"}),
        Option(_("{name} paid me").format(**facts), "khata", ctx.arguments, [FROM_SUPPLIER]),
    ]
    return Card(asks=[Ask(_("{name} is a supplier. Which way did the {amount} go?").format(**facts), options)])


def _promise(ctx: Context, party: Party, day: date | None) -> Card:
    if day is None:
        return said(_("{standing}. Nothing was recorded.").format(standing=standing(party, balance(party))))
    describe_party(ctx.actor, party, PartyDetails(promised_on=day))
    words = _("{standing}, and has promised to pay on {day}. No payment is recorded yet.")
    return noted(words.format(standing=standing(party, balance(party)), day=date_format(day, "j M")))
