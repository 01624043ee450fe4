"""Which entries stand, and which a member may see."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from store.models import Member, Movement, Voucher


def stands(voucher: str = "voucher") -> Q:
    """It has not been undone. Asked as `reversal=None`, PostgreSQL expects hardly any rows and plans badly."""
    return Q(~Exists(_undos().filter(reverses=OuterRef(voucher))))


def is_undo() -> Q:
    """For rows that point to a voucher."""
    return Q(Exists(_undos().filter(pk=OuterRef("voucher"))))


def _undos() -> QuerySet[Voucher]:
    return Voucher.objects.filter(reverses__isnull=False)


def seen_by(member: Member) -> Q:
    """The summary of a supplier's payment or balance holds its amount. That of a delivery lists only goods."""
    if member.is_owner:
        return Q()
    with_supplier = Voucher.objects.filter(pk=OuterRef("pk"), transfers__party__kind="supplier")
    return Q(member=member) | ~Exists(with_supplier) | Exists(Movement.objects.filter(voucher=OuterRef("pk")))
