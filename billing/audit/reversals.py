"""Each undo against the entry that it undoes."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Sum
from django.utils.translation import gettext as _

from billing.audit.postings import Posting
from store.models import Movement, Voucher


def check_reversal(posting: Posting) -> Iterator[str]:
    undone = posting.undone
    if (posting.voucher.kind == Voucher.Kind.REVERSAL) != bool(undone):
        yield _("it undoes an entry without being an undo.") if undone else _("it does not say which entry it undoes.")
    if not undone:
        return
    if undone.voucher.reverses_id or undone.voucher.pk >= posting.voucher.pk:
        yield _("it undoes an undo, or a later entry.")
    sent = Counter((each.source_id, each.target_id, each.amount_paise, each.party_id) for each in undone.transfers)
    back = Counter((each.target_id, each.source_id, each.amount_paise, each.party_id) for each in posting.transfers)
    if sent != back:
        yield _("its money does not mirror that of the entry it undoes.")
    if not _mirrors_goods(posting, undone):
        yield _("its goods do not mirror those of the entry it undoes.")


def _mirrors_goods(posting: Posting, undone: Posting) -> bool:
    mirrors: dict[tuple[int, str, int], list[Movement]] = defaultdict(list)
    for mirror in posting.movements:
        mirrors[mirror.batch_id, mirror.reason, -mirror.quantity_milli].append(mirror)
    # An undo works backwards, so the last mirror is that of the first movement.
    for movement in undone.movements:
        if waiting := mirrors[movement.batch_id, movement.reason, movement.quantity_milli]:
            mirror = waiting.pop()
            if (mirror.cost_paise or 0) != -(movement.cost_paise or 0) and not _clears_cost(mirror):
                return False
        elif not _settled_by_delivery(movement, posting.voucher):
            return False
    return not any(mirrors.values())


def _clears_cost(mirror: Movement) -> bool:
    """An undo may take a different cost only to leave its batch with none."""
    so_far = Movement.objects.filter(batch=mirror.batch_id, pk__lte=mirror.pk)
    return mirror.quantity_milli < 0 and so_far.aggregate(cost=Sum("cost_paise"))["cost"] == 0


def _settled_by_delivery(movement: Movement, reversal: Voucher) -> bool:
    """Found goods stay if a delivery of them came before the undo."""
    deliveries = Movement.objects.filter(
        product=movement.product_id,
        reason=Movement.Reason.RECEIVED,
        quantity_milli__gt=0,
        voucher__gt=movement.voucher_id,
        voucher__lt=reversal.pk,
    )
    return movement.reason == Movement.Reason.FOUND and deliveries.exists()
