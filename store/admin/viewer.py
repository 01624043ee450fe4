"""Who is looking at the admin."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from store.books import Actor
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
    return Viewer(Member.objects.filter(user=user, active=True).select_related("shop").first(), user.is_superuser)


def actor_of(request: HttpRequest) -> Actor:
    """Every change is some member's, in their own shop and with their own role."""
    member = viewer(request).member
    if member is None:
        raise PermissionDenied(_("Only a shop's members can change its books."))
    return Actor(member, via="admin")


def chosen_shop(request: HttpRequest) -> Shop | None:
    """A member's own. A superuser picks one with `?shop=`."""
    who = viewer(request)
    if not who.is_superuser:
        return who.member.shop if who.member else None
    shops = {str(shop.pk): shop for shop in who.shops}
    own = who.member.shop if who.member else next(iter(shops.values()), None)
    return shops.get(request.GET.get("shop", ""), own)


def is_member(request: HttpRequest) -> bool:
    return viewer(request).member is not None


def is_owning_member(request: HttpRequest) -> bool:
    member = viewer(request).member
    return member is not None and member.is_owner


def is_owner(request: HttpRequest) -> bool:
    return viewer(request).is_owner


def shop_name(request: HttpRequest) -> str:
    member = viewer(request).member
    return str(member.shop) if member else "Kirana"
