"""Entries on a khata that come with no bill."""

from django.utils.translation import gettext as _

from khata.models import Account, Mode, Party
from khata.selectors import balance
from khata.services.transfers import transfer
from store.books import Actor, just_posted, open_books, write_voucher
from store.checks import check_amount
from store.errors import Refused
from store.models import Voucher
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
        return voucher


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
    if earlier := just_posted(actor, kind).filter(transfers__party=party, transfers__amount_paise=amount_paise).first():
        actor.must_confirm_repeat(earlier)
    return balance(party)
