"""Who is looking at the admin."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpRequest

from store.models import Member, Shop


@dataclass(frozen=True)
class Viewer:
    member: Member | None = None
    is_superuser: bool = False

    @property
    def is_admitted(self) -> bool:
        return self.is_superuser or self.member is not None

    @property
    def is_owner(self) -> bool:
        return self.is_superuser or (self.member is not None and self.member.is_owner)

    @property
    def shops(self) -> QuerySet[Shop]:
        shops = Shop.objects.order_by("is_demo", "pk")
        if self.is_superuser:
            return shops
        return shops.filter(pk=self.member.shop_id) if self.member else shops.none()


def viewer(request: HttpRequest) -> Viewer:
    """Read afresh for each request, so that a removal or a change of role holds at once."""
    if "kirana_viewer" not in vars(request):
        vars(request)["kirana_viewer"] = _identify(request)
    return vars(request)["kirana_viewer"]


def _identify(request: HttpRequest) -> Viewer:
    user = request.user
    if not user.is_authenticated or not user.is_active:
        return Viewer()
    if user.is_superuser:
        return Viewer(is_superuser=True)
    return Viewer(Member.objects.filter(user=user, active=True).select_related("shop").first())


def is_owner(request: HttpRequest) -> bool:
    return viewer(request).is_owner


def shop_name(request: HttpRequest) -> str:
    member = viewer(request).member
    return str(member.shop) if member else "Kirana"
