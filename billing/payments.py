"""From what the customer handed over to what the shop keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from khata.models import Mode
from store.errors import Refused
from store.money import rupees


@dataclass(frozen=True)
class Tender:
    mode: str
    amount_paise: int | None = None  # none: whatever is left to pay
    reference: str = ""


@dataclass(frozen=True)
class Payment:
    mode: str
    amount_paise: int
    reference: str = ""


@dataclass(frozen=True)
class Settlement:
    payments: Sequence[Payment]  # add up to the bill
    change_paise: int = 0
    advance: Payment | None = None


def settle(tenders: Sequence[Tender], total_paise: int, *, keep_change: bool) -> Settlement:
    rest = total_paise - sum(tender.amount_paise or 0 for tender in tenders)
    open_ended = sum(tender.amount_paise is None for tender in tenders)
    if open_ended > 1:
        raise Refused(_("Say how much is paid each way. Only one can take the rest."))
    if rest > 0 and not open_ended:
        problem = _("The bill is {total}, so {rest} is still unpaid. Say how: cash, UPI, card or khata.")
        raise Refused(problem.format(total=rupees(total_paise), rest=rupees(rest)))
    payments = [
        Payment(tender.mode, max(rest, 0) if tender.amount_paise is None else tender.amount_paise, tender.reference)
        for tender in tenders
    ]
    extra, advance = max(-rest, 0), None
    if extra:
        modes = (Mode.CASH, Mode.UPI, Mode.CARD) if keep_change else (Mode.CASH,)
        able = [paid for mode in modes for paid in payments if paid.mode == mode and paid.amount_paise >= extra]
        if not able:
            problem = _("That is {extra} more than the bill of {total}. Only cash gives change.")
            raise Refused(problem.format(extra=rupees(extra), total=rupees(total_paise)))
        payments[payments.index(able[0])] = replace(able[0], amount_paise=able[0].amount_paise - extra)
        advance = replace(able[0], amount_paise=extra) if keep_change else None
    return Settlement([paid for paid in payments if paid.amount_paise], 0 if advance else extra, advance)
