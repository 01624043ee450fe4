"""How long dues have stood. Whatever is paid clears the oldest first."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from khata.models import Account, Party
from khata.selectors import of_party, parties, standing_transfers
from store.models import Shop

BUCKET_ENDS = (7, 30, 60, 90)  # days; a last bucket takes everything older


@dataclass(frozen=True)
class Dues:
    party: Party
    total_paise: int
    buckets: list[int]  # paise, newest first
    oldest_days: int


@dataclass(frozen=True)
class Ageing:
    parties: list[Dues]  # largest first; nobody who is settled or in advance
    buckets: list[int]

    @property
    def total_paise(self) -> int:
        return sum(self.buckets)


def bucket_names() -> list[str]:
    starts = (0, *(end + 1 for end in BUCKET_ENDS))
    spans = [_("{first}–{last} days").format(first=a, last=b) for a, b in zip(starts, BUCKET_ENDS, strict=False)]
    return [*spans, _("Over {days} days").format(days=BUCKET_ENDS[-1])]


def ageing(shop: Shop, today: date, kind: str = Party.Kind.CUSTOMER, *, only: Party | None = None) -> Ageing:
    """What customers owe the shop or, for suppliers, what the shop owes them. Both are positive."""
    owing, paying = ("target", "source") if kind == Party.Kind.CUSTOMER else ("source", "target")
    accounts = shop.accounts.filter(of_party(only) if only else Q(party__kind=kind))
    dues, payments = _by_day(accounts, today, owing), _by_day(accounts, today, paying)
    rows = []
    for party in [only] if only else parties(shop, kind):
        paid = sum(amount for _day, amount in payments[party.pk])
        buckets, oldest = [0] * (len(BUCKET_ENDS) + 1), 0
        for day, amount in dues[party.pk]:
            cleared = min(paid, amount)
            paid -= cleared
            if amount > cleared:
                age = (today - day).days
                buckets[bisect_left(BUCKET_ENDS, age)] += amount - cleared
                oldest = max(oldest, age)
        if any(buckets):
            rows.append(Dues(party, sum(buckets), buckets, oldest))
    rows.sort(key=lambda row: (-row.total_paise, row.party.pk))
    return Ageing(rows, [sum(row.buckets[at] for row in rows) for at in range(len(BUCKET_ENDS) + 1)])


def _by_day(accounts: QuerySet[Account], today: date, side: str) -> dict[int, list[tuple[date, int]]]:
    """One side of every khata, oldest first. An undone entry and its reversal both drop out."""
    standing = standing_transfers().filter(voucher__day__lte=today, **{f"{side}__in": accounts})
    rows = standing.values_list(Coalesce(f"{side}__party__merged_into", f"{side}__party"), "voucher__day")
    by_party: dict[int, list[tuple[date, int]]] = defaultdict(list)
    for party_id, day, amount in rows.annotate(Sum("amount_paise")).order_by("voucher__day"):
        by_party[party_id].append((day, amount))
    return by_party
