"""Entries on a khata that come with no bill."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from khata.models import Account, Mode, Party, Transfer
from khata.selectors import balance
from khata.services.transfers import transfer, transfer_openings
from store.books import Actor, draft_voucher, lately, open_books, posted_since, write_voucher
from store.checks import check_amount
from store.compiled import compiled
from store.errors import Refused
from store.models import Shop, Voucher
from store.money import rupees


def give_credit(actor: Actor, party: Party, amount_paise: int, *, note: str = "") -> Voucher:
    """Goods taken without a bill."""
    with open_books(actor):
        before = _before(actor, party, Voucher.Kind.CREDIT, amount_paise)
        approve_credit(actor, party, before + amount_paise)
        summary = _("{amount} on {name}'s khata").format(amount=rupees(amount_paise), name=party)
        voucher = write_voucher(actor, Voucher.Kind.CREDIT, summary, note=note)
        transfer(voucher, Account.Kind.UNBILLED, party, amount_paise)
        return voucher


def take_payment(
    actor: Actor, party: Party, amount_paise: int, *, mode: str = "", reference: str = "", note: str = ""
) -> Voucher:
    with open_books(actor):
        before = _before(actor, party, Voucher.Kind.PAYMENT, amount_paise)
        if amount_paise > before:
            owed = max(before, 0)
            question = _("{name} owes {owed}. Take {amount} and keep {extra} as an advance?").format(
                name=party, owed=rupees(owed), amount=rupees(amount_paise), extra=rupees(amount_paise - owed)
            )
            actor.must_confirm(f"overpay:{party.pk}:{amount_paise}:{before}", question)
        till = till_for(actor, mode)
        summary = _("{name} paid {amount} ({mode})").format(name=party, amount=rupees(amount_paise), mode=till.label)
        voucher = write_voucher(actor, Voucher.Kind.PAYMENT, summary, note=note)
        transfer(voucher, party, till, amount_paise, reference=reference)
        Party.objects.filter(pk=party.pk).update(promised_on=None)
        return voucher


def pay_out(
    actor: Actor, party: Party, amount_paise: int, *, mode: str = "", reference: str = "", note: str = ""
) -> Voucher:
    """A supplier's dues, a customer's advance handed back, or a loan. From the drawer, unless said otherwise."""
    with open_books(actor):
        _before(actor, party, Voucher.Kind.PAYOUT, amount_paise)
        approve_payout(actor, party, amount_paise)
        till = till_for(actor, mode or Mode.CASH)
        summary = _("You paid {name} {amount} ({mode})").format(
            name=party, amount=rupees(amount_paise), mode=till.label
        )
        voucher = write_voucher(actor, Voucher.Kind.PAYOUT, summary, note=note)
        transfer(voucher, till, party, amount_paise, reference=reference)
        return voucher


def approve_payout(actor: Actor, party: Party, amount_paise: int) -> None:
    before = balance(party)
    if (after := before + amount_paise) > 0:
        if party.is_supplier:
            question = _("You owe {name} {owed}. Pay {amount}, with the rest as an advance?")
        else:
            question = _("Hand {name} {amount} from the shop? They will then owe {after}.")
        facts = {"name": party, "owed": rupees(max(-before, 0)), "amount": rupees(amount_paise), "after": rupees(after)}
        actor.must_have_owner_confirm(
            f"payout:{party.pk}:{amount_paise}:{before}",
            question.format(**facts),
            for_staff=_("That is more than {name} is owed.").format(name=party),
        )
        approve_credit(actor, party, after)


def waive(actor: Actor, party: Party, amount_paise: int | None = None, *, note: str = "") -> Voucher:
    """Give up some of a customer's dues or, with no amount, all of them. No GST changes."""
    with open_books(actor):
        owed = balance(party)
        if owed <= 0 or (amount_paise or 0) > owed:
            raise Refused(_("{name} owes only {owed}.").format(name=party, owed=rupees(max(owed, 0))))
        amount = owed if amount_paise is None else amount_paise
        _before(actor, party, Voucher.Kind.WAIVER, amount)
        summary = _("{amount} of {name}'s dues written off").format(amount=rupees(amount), name=party)
        approve = actor.must_have_owner_confirm if amount_paise is None else actor.staff_must_ask
        approve(f"waive:{party.pk}:{amount}", f"{summary}?")
        voucher = write_voucher(actor, Voucher.Kind.WAIVER, summary, note=note)
        transfer(voucher, party, Account.Kind.WRITTEN_OFF, amount)
        return voucher


def open_balance(actor: Actor, party: Party, owed_paise: int) -> Voucher:
    """Dues brought over from the old books. Positive: they owe the shop."""
    return open_balances(actor, [(party, owed_paise)])[0]


def open_balances(actor: Actor, dues: Sequence[tuple[Party, int]]) -> list[Voucher]:
    """An entry for each person, so that each can be undone alone."""
    actor.must_own(_("enter an opening balance"))
    for _party, paise in dues:
        check_amount(abs(paise), _("The opening balance"))
    with open_books(actor) as shop:
        theirs = Transfer.objects.filter(party__in=[party.pk for party, _paise in dues])
        standing = theirs.filter(voucher__kind=Voucher.Kind.OPENING, voucher__reversal=None)
        opened, openings = set(standing.values_list("party", flat=True)), []
        for party, paise in dues:
            if party.pk in opened:
                raise Refused(_("{name} already has an opening balance. Undo that one first.").format(name=party))
            opened.add(party.pk)
            summary = _("Opening balance of {amount} for {name}").format(amount=rupees(abs(paise)), name=party)
            openings.append((draft_voucher(actor, Voucher.Kind.OPENING, summary), party, paise))
        vouchers = Voucher.objects.bulk_create(voucher for voucher, _party, _paise in openings)
        transfer_openings(shop, openings)
        return vouchers


def till_for(actor: Actor, mode: str) -> Mode:
    if mode == Mode.KHATA:
        raise Refused(_("Money is paid in cash, by UPI or by card."))
    return Mode(mode or actor.shop.default_payment)


def approve_credit(actor: Actor, party: Party, new_balance_paise: int) -> None:
    limit = party.credit_limit_paise
    if limit is not None and new_balance_paise > limit:
        question = _("{name} would owe {owed}, past the limit of {limit}. Allow it?")
        actor.must_have_owner_confirm(
            f"limit:{party.pk}:{new_balance_paise}",
            question.format(name=party, owed=rupees(new_balance_paise), limit=rupees(limit)),
        )


def _before(actor: Actor, party: Party, kind: Voucher.Kind, amount_paise: int) -> int:
    """The balance that an entry starts from, once it is known not to be a repeat."""
    check_amount(amount_paise, _("The amount"))
    if earlier := _alike.first(kind, party, amount_paise, *lately(actor)):
        actor.must_confirm_repeat(earlier)
    return balance(party)


@compiled
def _alike(
    kind: str, party: Party, amount_paise: int, shop: Shop, day: date, since: datetime, but_update: int | None
) -> QuerySet[Voucher]:
    recent = posted_since(kind, shop, day, since, but_update)
    return recent.filter(transfers__party=party, transfers__amount_paise=amount_paise)[:1]
