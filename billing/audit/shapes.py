"""What each kind of voucher may post. A new kind of entry needs its row here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from django.utils import timezone
from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from billing.reports.drawer import TILLS
from khata.models import Account
from store.models import Movement, Voucher
from store.money import rupees

Entry, Kind, Reason = Voucher.Kind, Account.Kind, Movement.Reason
Sides = tuple[str, ...]
Ways = frozenset[tuple[str, str]]

INWARD = (Reason.OPENING, Reason.RECEIVED, Reason.FOUND, Reason.RETURNED)
EITHER_WAY = (Reason.COUNTED, Reason.REPACKED)


@dataclass(frozen=True)
class Shape:
    ways: Ways = frozenset()  # from one kind of account to another
    reasons: Sides = ()
    one_sum: bool = False  # exactly one transfer
    says_amount: bool = False  # its summary is the only other record of that sum


def _to(sources: Sides, targets: Sides) -> Ways:
    return frozenset(product(sources, targets))


def _between(these: Sides, those: Sides) -> Ways:
    return _to(these, those) | _to(those, these)


_PARTY, _CASH = (Kind.PARTY,), (Kind.CASH,)
SHAPES: dict[str, Shape] = {
    Entry.SALE: Shape(_to((Kind.SALES,), TILLS + _PARTY) | _to(_PARTY, TILLS), (Reason.SOLD, Reason.FOUND)),
    Entry.RETURN: Shape(_to(TILLS + _PARTY, (Kind.SALES,)), (Reason.RETURNED, Reason.DAMAGED)),
    Entry.DELIVERY: Shape(
        _to(TILLS + _PARTY, (Kind.PURCHASES,)) | _to(TILLS, _PARTY), (Reason.RECEIVED, Reason.SOLD_EARLY)
    ),
    Entry.SENT_BACK: Shape(_to((Kind.PURCHASES,), _PARTY), (Reason.SENT_BACK,), one_sum=True),
    Entry.WRITE_OFF: Shape(reasons=(Reason.DAMAGED, Reason.EXPIRED, Reason.TAKEN_HOME)),
    Entry.COUNT: Shape(reasons=(Reason.COUNTED,)),
    Entry.REPACK: Shape(reasons=(Reason.REPACKED,)),
    Entry.OPENING: Shape(_between((Kind.OPENING,), TILLS + _PARTY), (Reason.OPENING,)),
    Entry.PRICE: Shape(),
    Entry.CREDIT: Shape(_to((Kind.UNBILLED,), _PARTY), one_sum=True, says_amount=True),
    Entry.PAYMENT: Shape(_to(_PARTY, TILLS), one_sum=True, says_amount=True),
    Entry.PAYOUT: Shape(_to(TILLS, _PARTY), one_sum=True, says_amount=True),
    Entry.WAIVER: Shape(_to(_PARTY, (Kind.WRITTEN_OFF,)), one_sum=True, says_amount=True),
    Entry.EXPENSE: Shape(_to(TILLS, (Kind.EXPENSES,)), one_sum=True, says_amount=True),
    Entry.CASH: Shape(_between(TILLS, (Kind.OWNER,)) | _between(_CASH, (Kind.UPI,)), one_sum=True, says_amount=True),
    Entry.FLOAT: Shape(_between(_CASH, (Kind.OWNER,)), one_sum=True),
    Entry.CLOSE: Shape(_between(_CASH, (Kind.DIFFERENCE,))),
}


def check_shape(posting: Posting) -> Iterator[str]:
    voucher = posting.voucher
    if voucher.day != timezone.localdate(voucher.created_at):
        yield _("it is dated {day}, which is not the day it was entered.").format(day=voucher.day)
    if (voucher.kind in (Entry.SALE, Entry.RETURN)) != bool(posting.invoice):
        yield _("it should have no invoice.") if posting.invoice else _("its invoice is missing.")
    if (voucher.kind == Entry.CLOSE) != bool(posting.close):
        yield _("it should not close a day.") if posting.close else _("its count of the drawer is missing.")
    if voucher.kind == Entry.REVERSAL:
        return
    if not (shape := SHAPES.get(voucher.kind)):
        yield _("“{kind}” is not a kind of entry that the audit knows.").format(kind=voucher.kind)
        return
    yield from _check_transfers(posting, shape)
    for movement in posting.movements:
        inward = movement.quantity_milli > 0 if movement.reason in EITHER_WAY else movement.reason in INWARD
        sign = 1 if inward else -1
        if (
            movement.reason not in shape.reasons
            or min(movement.quantity_milli * sign, (movement.cost_paise or 0) * sign) < 0
        ):
            yield _("it cannot move {name} that way.").format(name=movement.product.name)


def _check_transfers(posting: Posting, shape: Shape) -> Iterator[str]:
    if shape.one_sum and len(posting.transfers) != 1:
        yield _("it should move one sum of money, but moves {count}.").format(count=len(posting.transfers))
    for posted in posting.transfers:
        source, target = posted.source, posted.target
        if (source.kind, target.kind) not in shape.ways:
            yield _("it cannot move money from {source} to {target}.").format(source=source, target=target)
        elif (source.party_id or target.party_id) not in (None, posted.party_id):
            yield _("its money is on the khata of someone other than the person it names.")
        if shape.says_amount:
            amount = rupees(posted.amount_paise)
            if not re.search(re.escape(amount) + r"(?![.,]?\d)", posting.voucher.summary):
                yield _("it moves {amount}, which is not what it says.").format(amount=amount)
