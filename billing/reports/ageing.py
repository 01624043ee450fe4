"""How long dues have stood. Whatever is paid clears the oldest first."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from khata.models import Account, Party
from khata.selectors import of_party, standing_transfers
from store.models import Shop
from store.selectors.ids import among

BUCKET_ENDS = (7, 30, 60, 90)  # days; a last bucket takes everything older
LOOKS_BACK = (45, 135, 400, 1200)  # days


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
    side, sign = ("target", 1) if kind == Party.Kind.CUSTOMER else ("source", -1)
    accounts = Account.objects.filter(of_party(only)) if only else shop.accounts.filter(party__kind=kind)
    whose: dict[int, int] = {}
    owed: Counter[int] = Counter()
    for pk, who, paise in accounts.values_list("pk", Coalesce("party__merged_into", "party"), "balance_paise"):
        whose[pk] = who
        owed[who] += sign * paise
    unpaid, rows = _unpaid(+owed, whose, side, today), []
    for party in Party.objects.filter(pk__in=among(unpaid)):
        buckets = [0] * (len(BUCKET_ENDS) + 1)
        for age, paise in unpaid[party.pk]:
            buckets[bisect_left(BUCKET_ENDS, age)] += paise
        rows.append(Dues(party, sum(buckets), buckets, max(age for age, _paise in unpaid[party.pk])))
    rows.sort(key=lambda row: (-row.total_paise, row.party.pk))
    return Ageing(rows, [sum(row.buckets[at] for row in rows) for at in range(len(BUCKET_ENDS) + 1)])


def _unpaid(left: Counter[int], whose: dict[int, int], side: str, today: date) -> dict[int, list[tuple[int, int]]]:
    """Each party's newest dues that add up to what they owe, as age and paise.

    Each look further back is only for those not yet accounted for, so settled years are never read.
    """
    unpaid: dict[int, list[tuple[int, int]]] = defaultdict(list)
    starts = [*(today - timedelta(days=back) for back in LOOKS_BACK), date.min]
    for before, since in pairwise([date.max, *starts]):
        if not (accounts := [pk for pk, who in whose.items() if left[who]]):
            break
        dues = standing_transfers().filter(day__gte=since, day__lt=before, **{f"{side}__in": among(accounts)})
        for account, day, paise in dues.order_by("-day").values_list(side, "day", "amount_paise"):
            if part := min(paise, left[who := whose[account]]):
                left[who] -= part
                unpaid[who].append((max((today - day).days, 0), part))
    return unpaid
