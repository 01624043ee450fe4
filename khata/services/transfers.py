"""The money journal. Callers hold the shop's lock."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from khata.models import Account, Party, Transfer
from khata.selectors import of_party, standing_transfers, total
from store.checks import check_text
from store.compiled import compiled
from store.errors import Refused
from store.models import Shop, Voucher
from store.money import rupees
from store.services.rows import add_to_rows

CASH_BAR_PAISE = 2_00_000_00


def transfer(
    voucher: Voucher,
    source: str | Party,
    target: str | Party,
    amount_paise: int,
    *,
    party: Party | None = None,
    reference: str = "",
) -> Transfer:
    """Move money between two accounts, each a kind of account or a party's own."""
    party = party or next((side for side in (source, target) if isinstance(side, Party)), None)
    accounts = _accounts(voucher.shop_id, source, target)
    posted = Transfer(
        voucher=voucher,
        source=accounts[0],
        target=accounts[1],
        amount_paise=amount_paise,
        party=party,
        reference=check_text(reference, _("The payment's reference"), 60),
    )
    _post([posted])
    if target == Account.Kind.CASH and (party or source == Account.Kind.SALES):
        _keep_under_cash_bar(posted)
    return posted


def transfer_either_way(voucher: Voucher, source: str | Party, target: str | Party, change_paise: int) -> Transfer:
    """A negative change goes from the target to the source."""
    if change_paise < 0:
        source, target = target, source
    return transfer(voucher, source, target, abs(change_paise))


def reverse_transfers(original: Voucher, reversal: Voucher) -> None:
    mirrors = [
        Transfer(
            voucher=reversal,
            source_id=posted.target_id,
            target_id=posted.source_id,
            amount_paise=posted.amount_paise,
            party_id=posted.party_id,
            reference=posted.reference,
        )
        for posted in original.transfers.order_by("-pk")
    ]
    _post(mirrors)


def transfer_openings(shop: Shop, openings: Sequence[tuple[Voucher, Party, int]]) -> None:
    """Each saved voucher brings one person's dues from the old books. Positive: they owe the shop."""
    old_books, *accounts = _accounts(shop.pk, Account.Kind.OPENING, *(party for _voucher, party, _paise in openings))
    transfers = []
    for (voucher, party, paise), account in zip(openings, accounts, strict=True):
        source, target = (old_books, account) if paise > 0 else (account, old_books)
        transfers.append(Transfer(voucher=voucher, source=source, target=target, amount_paise=abs(paise), party=party))
    _post(transfers)


def _post(transfers: list[Transfer]) -> None:
    """The only place that saves a transfer, or changes an account's balance."""
    changes: Counter[int] = Counter()
    for each in transfers:
        each.day = each.voucher.day
        changes.update({each.source_id: -each.amount_paise, each.target_id: each.amount_paise})
    Transfer.objects.bulk_create(transfers)
    add_to_rows(Account, "balance_paise", changes)


def _accounts(shop_id: int, *sides: str | Party) -> list[Account]:
    """A kind of account is opened when it is first used."""
    people = [side.pk for side in sides if isinstance(side, Party)]
    kinds = [side for side in sides if not isinstance(side, Party)]
    theirs = {each.party_id: each for each in _accounts_of(shop_id, people)}
    own = {each.kind: each for each in _own_accounts(shop_id, kinds)}
    return [
        theirs[side.pk]
        if isinstance(side, Party)
        else own.get(side) or Account.objects.create(shop_id=shop_id, kind=side)
        for side in sides
    ]


@compiled
def _accounts_of(shop_id: int, party_ids: list[int]) -> QuerySet[Account]:
    return Account.objects.filter(shop=shop_id, party__in=party_ids)


@compiled
def _own_accounts(shop_id: int, kinds: list[str]) -> QuerySet[Account]:
    return Account.objects.filter(shop=shop_id, kind__in=kinds, party=None)


def _keep_under_cash_bar(posted: Transfer) -> None:
    """Section 186 of the Income-tax Act 2025 counts one transaction, and one person's day."""
    voucher, party = posted.voucher, posted.party
    if party:
        receipts = standing_transfers().filter(of_party(party), day=voucher.day)
    else:
        receipts = voucher.transfers.filter(day=voucher.day)
    if total(receipts.filter(target=posted.target)) >= CASH_BAR_PAISE:
        problem = _(
            "The law bars taking {limit} or more in cash for one sale, or from one person in a day. Use UPI or card."
        )
        raise Refused(problem.format(limit=rupees(CASH_BAR_PAISE)))
