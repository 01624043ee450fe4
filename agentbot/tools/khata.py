from typing import Annotated, Literal

from django.utils.translation import gettext as _

from agentbot.cards import Card, first_few, recorded, shown, undo_button
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower, Rupees, Till, about
from agentbot.tools.khata_words import effect_on_khata, standing
from khata.models import Party
from khata.selectors import balance, balances, parties, statement, the_party
from khata.services.entries import give_credit, take_payment
from khata.services.parties import find_or_open_khata
from store.checks import check_amount
from store.errors import Refused

SHOWN_ENTRIES = 8


@tool()
def khata(
    ctx: Context,
    name: Annotated[str, about("Omit to list everyone's dues")] = "",
    do: Annotated[Literal["show", "credit", "paid"], Lower] = "show",
    amount: Rupees | None = None,
    mode: Till | None = None,
    ref: str = "",
    note: str = "",
) -> Card:
    """A customer's credit account. credit: they owe more (no items named); paid: they paid the shop."""
    if do == "show":
        if amount is not None:
            raise Refused(_("Say whether that amount is credit given or a payment."))
        return _statement(the_party(ctx.shop, name)) if name else _everyone(ctx)
    if not name or amount is None:
        raise Refused(_("A khata entry needs a name and an amount."))
    check_amount(amount, _("The amount"))
    if do == "credit":
        entry = give_credit(ctx.actor, find_or_open_khata(ctx.actor, name), amount, note=note)
    else:
        party = the_party(ctx.shop, name, Party.Kind.CUSTOMER)
        entry = take_payment(ctx.actor, party, amount, mode=mode or "", reference=ref, note=note)
    return recorded("khata_entry", undo_button(entry), voucher=entry, khata=effect_on_khata(entry))


def _statement(party: Party) -> Card:
    return shown(
        "khata", party=party, standing=standing(party, balance(party)), lines=statement(party, latest=SHOWN_ENTRIES)
    )


def _everyone(ctx: Context) -> Card:
    owed = balances(ctx.shop)
    customers = [(party, owed[party.pk]) for party in parties(ctx.shop, Party.Kind.CUSTOMER) if owed[party.pk]]
    customers.sort(key=lambda row: -row[1])
    return shown(
        "khatas",
        **first_few(customers, 40),
        total=sum(amount for _party, amount in customers if amount > 0),
    )
