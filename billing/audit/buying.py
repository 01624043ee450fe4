"""A supplier's invoice against its lines, its goods and its money; and repacking, which must keep its cost."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from khata.models import Account
from store.models import Movement, Voucher
from store.money import rupees


def check_buying(posting: Posting) -> Iterator[str]:
    purchase, kind = posting.purchase, posting.voucher.kind
    costs = [movement.cost_paise for movement in posting.movements]
    if kind == Voucher.Kind.REPACK and None not in costs and sum(filter(None, costs)) != 0:
        yield _("the goods that came out do not cost what went in.")
    if not purchase:
        if kind != Voucher.Kind.REVERSAL and posting.into(Account.Kind.PURCHASES):
            yield _("its supplier's invoice is missing.")
        return
    lines = list(purchase.lines.all())
    amounts = [line.amount_paise for line in lines]
    if None not in amounts and sum(filter(None, amounts)) != purchase.total_paise:
        yield _("its lines do not add up to {total}.").format(total=rupees(purchase.total_paise))
    # With no supplier named, an invoice can be noted without any payment.
    posted = posting.into(Account.Kind.PURCHASES)
    if posted != purchase.sign * purchase.total_paise and (posted or purchase.supplier_id):
        problem = _("it is for {total}, but {posted} was posted.")
        yield problem.format(total=rupees(purchase.total_paise), posted=rupees(abs(posted)))
    if any(transfer.party_id != purchase.supplier_id for transfer in posting.transfers):
        yield _("its money is on another supplier's account.")
    gaps: Counter[int] = Counter()
    for line in lines:
        gaps[line.product_id] += purchase.sign * line.quantity_milli
    for movement in posting.movements:
        if movement.reason != Movement.Reason.SOLD_EARLY:
            gaps[movement.product_id] -= movement.quantity_milli
    if any(gaps.values()):
        yield _("the stock that it moved is not what its lines say.")
