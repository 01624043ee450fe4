"""What the shop spent and lost in a period."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum
from django.db.models.functions import Lower

from billing.models import Purchase
from billing.reports.periods import Period
from billing.reports.sums import signed
from khata.models import Account, Transfer
from khata.selectors import standing_transfers, total
from store.models import Movement, Shop, Voucher
from store.selectors.vouchers import stands

Entry, Reason = Voucher.Kind, Movement.Reason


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
    span = (period.first, period.last)

    def entries(*kinds: str) -> QuerySet[Voucher]:
        return shop.vouchers.filter(stands("pk"), kind__in=kinds, day__range=span)

    def paid_to(kind: str) -> QuerySet[Transfer]:
        return standing_transfers().filter(target__in=shop.accounts.filter(kind=kind), day__range=span)

    expenses = paid_to(Account.Kind.EXPENSES).values_list(Lower("voucher__note"))
    purchases = Purchase.objects.filter(voucher__in=entries(Entry.DELIVERY, Entry.SENT_BACK))
    losses = (Reason.DAMAGED, Reason.EXPIRED, Reason.TAKEN_HOME, Reason.COUNTED)
    moved = Movement.objects.filter(voucher__in=entries(Entry.WRITE_OFF, Entry.COUNT, Entry.RETURN), reason__in=losses)
    lost = moved.values_list("reason").annotate(Sum("cost_paise"))
    return Spending(
        expenses=list(expenses.annotate(total=Sum("amount_paise")).order_by("-total")),
        purchases_paise=purchases.aggregate(total=signed("total_paise"))["total"],
        stock_lost=[(str(Reason(reason).label), -cost) for reason, cost in lost if cost],
        waived_paise=total(paid_to(Account.Kind.WRITTEN_OFF)),
    )
