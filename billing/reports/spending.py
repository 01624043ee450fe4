"""What the shop spent and lost in a period."""

from dataclasses import dataclass

from django.db.models import Sum
from django.db.models.functions import Lower

from billing.reports.periods import Period
from billing.reports.sales import signed
from khata.models import Account
from khata.selectors import standing_transfers, total
from store.models import Movement, Shop, Voucher

Reason = Movement.Reason


@dataclass(frozen=True)
class Spending:
    expenses: list[tuple[str, int]]  # by what they were for, largest first
    purchases_paise: int  # net of goods sent back
    stock_lost: list[tuple[str, int]]  # at cost, by reason
    waived_paise: int

    @property
    def expenses_paise(self) -> int:
        return sum(amount for _what, amount in self.expenses)


def spending_in(shop: Shop, period: Period) -> Spending:
    standing = {
        "voucher__shop": shop,
        "voucher__day__range": (period.first, period.last),
        "voucher__reversal": None,
    }
    transfers = standing_transfers().filter(**standing)
    expenses = transfers.filter(target__kind=Account.Kind.EXPENSES).values_list(Lower("voucher__note"))
    losses = (Reason.DAMAGED, Reason.EXPIRED, Reason.TAKEN_HOME, Reason.COUNTED)
    moved = Movement.objects.filter(reason__in=losses, **standing).exclude(voucher__kind=Voucher.Kind.REVERSAL)
    lost = moved.values_list("reason").annotate(Sum("cost_paise"))
    return Spending(
        expenses=list(expenses.annotate(total=Sum("amount_paise")).order_by("-total")),
        purchases_paise=shop.purchases.filter(**standing).aggregate(total=signed("total_paise"))["total"],
        stock_lost=[(str(Reason(reason).label), -cost) for reason, cost in lost if cost],
        waived_paise=total(transfers.filter(target__kind=Account.Kind.WRITTEN_OFF)),
    )
