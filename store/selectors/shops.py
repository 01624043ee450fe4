from django.utils.translation import gettext as _

from store.errors import Candidate, Refused, Unclear
from store.models import Member, Shop
from store.resolver import People, Person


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


def the_member(shop: Shop, said: str) -> Member:
    joined = {member.reference: member for member in shop.members.filter(active=True).exclude(telegram_id=None)}
    found = People([Person(member.pk, member.name) for member in joined.values()]).find(said)
    if said in joined or found.verdict == "match":
        return joined.get(said) or shop.members.get(pk=found.ids[0])
    candidates = [Candidate(member.name, reference) for reference, member in joined.items()]
    raise Unclear(_("Who is “{said}”?").format(said=said), said=said, candidates=candidates)


def keeper(shop: Shop) -> Member:
    """The owner that commands and the terminal act as."""
    return shop.members.filter(telegram_id=None, role=Member.Role.OWNER).earliest("pk")


def owners(shop: Shop) -> list[Member]:
    """Those on Telegram or, where there are none, the one at the terminal."""
    everyone = list(shop.members.filter(role=Member.Role.OWNER, active=True).order_by("pk"))
    return [owner for owner in everyone if owner.telegram_id] or everyone
