"""Finding people, and reading balances from the journal."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from khata.models import Account, Mode, Party, Transfer
from store.errors import Candidate, NotFound, Unclear
from store.models import Shop, Voucher
from store.resolver import People, Person, Resolution
from store.selectors.catalogue import referenced_id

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
        party = shop.parties.filter(pk=pk).first()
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
    by_id = shop.parties.in_bulk(resolution.ids)
    found = [by_id[pk] for pk in resolution.ids]
    if resolution.verdict == "match":
        return found[0]
    candidates = [Candidate(" · ".join(filter(None, [party.name, party.phone])), party.reference) for party in found]
    if resolution.verdict == "none":
        raise NotFound(_("There is no khata for “{said}”.").format(said=said), said=said, candidates=candidates[:3])
    question = _("Which “{said}”?") if len(candidates) > 1 else _("By “{said}”, do you mean this person?")
    raise Unclear(question.format(said=said), said=said, candidates=candidates)


def of_party(party: Party, field: str = "party") -> Q:
    """Rows of this person, or of a duplicate that was merged into them."""
    return Q(**{field: party}) | Q(**{f"{field}__in": party.duplicates.all()})


def accounts_of(party: Party) -> list[int]:
    return list(Account.objects.filter(of_party(party)).values_list("pk", flat=True))


def standing_transfers() -> QuerySet[Transfer]:
    """Without undone entries or their reversals."""
    # By kind: given `reverses IS NULL`, SQLite takes that unique index to be selective and reads every voucher.
    return Transfer.objects.filter(voucher__reversal=None).exclude(voucher__kind=Voucher.Kind.REVERSAL)


def total(transfers: QuerySet[Transfer]) -> int:
    return transfers.aggregate(total=Sum("amount_paise"))["total"] or 0


def net(transfers: QuerySet[Transfer], accounts: list[int]) -> int:
    """What these transfers brought into the accounts, less what they took out."""
    return total(transfers.filter(target__in=accounts)) - total(transfers.filter(source__in=accounts))


def balance(party: Party) -> int:
    """Positive: they owe the shop."""
    return net(Transfer.objects.all(), accounts_of(party))


def net_on_khata(voucher: Voucher, party: Party) -> int:
    """How much this entry added to what they owe."""
    return net(voucher.transfers.all(), accounts_of(party))


def recent_customers(shop: Shop, count: int = 6) -> list[Party]:
    on_khata = Transfer.objects.filter(voucher__shop=shop, target__party__kind=Party.Kind.CUSTOMER).order_by("-pk")
    ids = list(dict.fromkeys(on_khata.values_list("party", flat=True)[: count * 10]))
    found = parties(shop).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found][:count]


def account_balance(shop: Shop, kind: str) -> int:
    return net(Transfer.objects.all(), list(shop.accounts.filter(kind=kind).values_list("pk", flat=True)))


def opening_counts(day: date) -> Q:
    """Transfers that correct that day's opening cash, or undo such a correction."""
    return Q(voucher__day=day) & (Q(voucher__kind=Voucher.Kind.FLOAT) | Q(voucher__reverses__kind=Voucher.Kind.FLOAT))


def cash_at_opening(shop: Shop, day: date) -> int:
    """What the present shift began that day with: the cash carried forward, as corrected by the morning's count."""
    since = Transfer.objects.filter(voucher__shop=shop, voucher__shift=shop.shift, voucher__day__gte=day)
    drawer = list(shop.accounts.filter(kind=Account.Kind.CASH).values_list("pk", flat=True))
    return net(Transfer.objects.all(), drawer) - net(since.exclude(opening_counts(day)), drawer)


def balances(shop: Shop) -> Counter[int]:
    """Every party's balance by id, in two queries."""
    owed: Counter[int] = Counter()
    for side, sign in (("incoming", 1), ("outgoing", -1)):
        rows = shop.accounts.filter(kind=Account.Kind.PARTY).values(who=Coalesce("party__merged_into", "party"))
        for who, amount in rows.annotate(total=Sum(f"{side}__amount_paise")).values_list("who", "total"):
            owed[who] += sign * (amount or 0)
    return owed


def statement(party: Party, *, latest: int | None = None, since: date = date.min) -> list[KhataLine]:
    """Entries with a running balance, oldest first."""
    accounts = accounts_of(party)
    transfers = Transfer.objects.filter(Q(source__in=accounts) | Q(target__in=accounts), voucher__day__gte=since)
    running, lines = balance(party), []
    for transfer in transfers.select_related("voucher", "source", "target").order_by("-pk")[:latest]:
        change = transfer.amount_paise if transfer.target_id in accounts else -transfer.amount_paise
        lines.append(KhataLine(transfer.voucher, change, running, transfer.mode))
        running -= change
    return lines[::-1]
