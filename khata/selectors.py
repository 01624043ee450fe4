"""Finding people, and reading their balances and entries."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.db.models import Expression, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from khata.models import Account, Mode, Party, Transfer
from store.compiled import compiled
from store.errors import Candidate, NotFound, Unclear
from store.models import Shop, Voucher
from store.resolver import People, Person, Resolution
from store.selectors.catalogue import referenced_id
from store.selectors.ids import among
from store.selectors.vouchers import is_undo, stands

_people: dict[tuple[int, str | None], tuple[UUID, People]] = {}


@dataclass(frozen=True)
class KhataLine:
    voucher: Voucher
    change_paise: int
    balance_paise: int
    mode: Mode  # khata, unless money changed hands


def parties(shop: Shop, kind: str | None = None) -> QuerySet[Party]:
    present = shop.parties.filter(merged_into=None)
    return present.filter(kind=kind) if kind else present


def resolve_party(shop: Shop, said: str, kind: str | None = None) -> Resolution:
    if (pk := referenced_id(said)) is not None:
        party = shop.parties.filter(Q(kind=kind) if kind else Q(), pk=pk).first()
        return Resolution("match", (party.merged_into_id or pk,)) if party else Resolution("none", ())
    edition, people = _people.get((shop.pk, kind), (None, None))
    if people is None or edition != shop.people_edition:
        rows = parties(shop, kind).order_by("pk").values_list("pk", "name", "phone", "nicknames")
        people = People([Person(pk, name, phone, tuple(nicknames)) for pk, name, phone, nicknames in rows])
        _people[shop.pk, kind] = (shop.people_edition, people)
    return people.find(said)


def the_party(shop: Shop, said: str, kind: str | None = None) -> Party:
    """The one person meant, or a question."""
    resolution = resolve_party(shop, said, kind)
    by_id = {party.pk: party for party in _among_parties(shop, resolution.ids)}
    found = [by_id[pk] for pk in resolution.ids]
    if resolution.verdict == "match":
        return found[0]
    candidates = [Candidate(" · ".join(filter(None, [party.name, party.phone])), party.reference) for party in found]
    if resolution.verdict == "none":
        raise NotFound(_("There is no khata for “{said}”.").format(said=said), said=said, candidates=candidates[:3])
    question = _("Which “{said}”?") if len(candidates) > 1 else _("By “{said}”, do you mean this person?")
    raise Unclear(question.format(said=said), said=said, candidates=candidates)


@compiled
def _among_parties(shop: Shop, ids: Collection[int]) -> QuerySet[Party]:
    return Party.objects.filter(shop=shop, pk__in=ids)


def of_party(party: Party, field: str = "party") -> Q:
    """Rows of this person, or of a duplicate that was merged into them."""
    return Q(**{f"{field}__in": _with_duplicates(party)})


def _with_duplicates(party: Party) -> QuerySet[Party]:
    return Party.objects.filter(Q(pk=party.pk) | Q(merged_into=party))


def accounts_of(party: Party) -> list[int]:
    return list(Account.objects.filter(of_party(party)).values_list("pk", flat=True))


def standing_transfers() -> QuerySet[Transfer]:
    """Without undone entries or their reversals."""
    return Transfer.objects.filter(stands(), ~is_undo())


def total(transfers: QuerySet[Transfer]) -> int:
    return transfers.aggregate(total=Sum("amount_paise"))["total"] or 0


def net(transfers: QuerySet[Transfer], kind: str) -> int:
    """What these transfers brought into this kind of account, less what they took out."""
    return transfers.aggregate(net=_net(Q(target__kind=kind), Q(source__kind=kind)))["net"]


def _net(inward: Q, outward: Q) -> Expression:
    came, went = (Sum("amount_paise", filter=way, default=0) for way in (inward, outward))
    return came - went


def balance(party: Party) -> int:
    """Positive: they owe the shop."""
    return sum(_balances(party))


@compiled
def _balances(party: Party) -> QuerySet[Account, int]:
    return Account.objects.filter(of_party(party)).values_list("balance_paise", flat=True)


def net_on_khata(voucher: Voucher, party: Party) -> int:
    """How much this entry added to what they owe."""
    return sum(_net_on_khata(voucher, party))


@compiled
def _net_on_khata(voucher: Voucher, party: Party) -> QuerySet[Transfer, int]:
    change = _net(of_party(party, "target__party"), of_party(party, "source__party"))
    return Transfer.objects.filter(voucher=voucher).values("voucher").annotate(net=change).values_list("net", flat=True)


@compiled
def transfers_in(voucher: Voucher) -> QuerySet[Transfer]:
    return Transfer.objects.filter(voucher=voucher).select_related("source", "target", "party").order_by("pk")


def recent_customers(shop: Shop, count: int = 6) -> list[Party]:
    on_khata = Transfer.objects.filter(voucher__shop=shop, target__party__kind=Party.Kind.CUSTOMER)
    latest = on_khata.order_by("-voucher__day", "-pk").values_list("party", flat=True)
    ids = list(dict.fromkeys(latest[: count * 10]))
    found = parties(shop).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found][:count]


def account_balance(shop: Shop, kind: str) -> int:
    return shop.accounts.filter(kind=kind).aggregate(total=Sum("balance_paise", default=0))["total"]


def opening_counts(day: date) -> Q:
    """Transfers that correct that day's opening cash, or undo such a correction."""
    return Q(day=day) & (Q(voucher__kind=Voucher.Kind.FLOAT) | Q(voucher__reverses__kind=Voucher.Kind.FLOAT))


def cash_at_opening(shop: Shop, day: date) -> int:
    """What the present shift began that day with: the cash carried forward, as corrected by the morning's count."""
    since = Transfer.objects.filter(voucher__shop=shop, voucher__shift=shop.shift, day__gte=day)
    return account_balance(shop, Account.Kind.CASH) - net(since.exclude(opening_counts(day)), Account.Kind.CASH)


def balances(shop: Shop) -> Counter[int]:
    """Every party's balance by id."""
    owed: Counter[int] = Counter()
    khatas = shop.accounts.filter(kind=Account.Kind.PARTY)
    for who, paise in khatas.values_list(Coalesce("party__merged_into", "party"), "balance_paise"):
        owed[who] += paise
    return owed


def advances(shop: Shop, kind: str | None = None) -> list[tuple[Party, int]]:
    """Customers who have paid ahead and suppliers who have been paid ahead, each with how much."""
    owed = balances(shop)
    ahead = Q(kind=Party.Kind.CUSTOMER, pk__in=among(-owed)) | Q(kind=Party.Kind.SUPPLIER, pk__in=among(+owed))
    return [(party, abs(owed[party.pk])) for party in parties(shop, kind).filter(ahead).order_by("pk")]


def statement(party: Party, *, latest: int | None = None, since: date = date.min) -> list[KhataLine]:
    """Entries with a running balance, oldest first."""
    held = dict(Account.objects.filter(of_party(party)).values_list("party", "balance_paise"))
    on_khata = Q(source__party__isnull=False) | Q(target__party__isnull=False)
    transfers = Transfer.objects.filter(on_khata, party__in=held, day__gte=since).order_by("-day", "-pk")
    running, lines = sum(held.values()), []
    for transfer in transfers.select_related("voucher", "source", "target")[:latest]:
        change = transfer.amount_paise if transfer.target.party_id else -transfer.amount_paise
        lines.append(KhataLine(transfer.voucher, change, running, transfer.mode))
        running -= change
    return lines[::-1]
