from django.utils.translation import gettext as _

from store.errors import Refused
from store.models import Member, Shop


def choose_shop(wanted: str | None) -> Shop:
    """The shop a command means: by name or number, else the only real shop, else the demo."""
    shops = list(Shop.objects.order_by("pk"))
    if wanted is None:
        fits = [shop for shop in shops if not shop.is_demo] or shops
    else:
        word = wanted.strip().casefold()
        fits = [shop for shop in shops if shop.name.casefold() == word] or [
            shop for shop in shops if word == str(shop.pk) or (word == "demo" and shop.is_demo)
        ]
    if len(fits) == 1:
        return fits[0]
    if not shops:
        raise Refused(_("There is no shop yet. Run `create_shop NAME`, or `seed` for the demo."))
    listed = ", ".join(f"{shop.pk} ({shop})" for shop in shops)
    if fits:
        raise Refused(_("Say which shop with --shop, by number or name: {shops}.").format(shops=listed))
    raise Refused(_("No shop is called “{name}”. There are: {shops}.").format(name=wanted, shops=listed))


def keeper(shop: Shop) -> Member:
    """The owner that commands and the terminal act as."""
    return shop.members.filter(telegram_id=None, role=Member.Role.OWNER).earliest("pk")
