"""The money journal. Callers hold the shop's lock."""

from django.utils.translation import gettext as _

from khata.models import Account, Party, Transfer
from khata.selectors import of_party, standing_transfers, total
from store.checks import check_text
from store.errors import Refused
from store.models import Voucher
from store.money import rupees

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
    posted = Transfer.objects.create(
        voucher=voucher,
        source=_account(voucher, source),
        target=_account(voucher, target),
        amount_paise=amount_paise,
        party=party,
        reference=check_text(reference, _("The payment's reference"), 60),
    )
    if target == Account.Kind.CASH and (party or source == Account.Kind.SALES):
        _keep_under_cash_bar(posted)
    return posted


def transfer_either_way(voucher: Voucher, source: str | Party, target: str | Party, change_paise: int) -> Transfer:
    """A negative change goes from the target to the source."""
    if change_paise < 0:
        source, target = target, source
    return transfer(voucher, source, target, abs(change_paise))


def reverse_transfers(original: Voucher, reversal: Voucher) -> None:
    Transfer.objects.bulk_create(
        Transfer(
            voucher=reversal,
            source_id=posted.target_id,
            target_id=posted.source_id,
            amount_paise=posted.amount_paise,
            party_id=posted.party_id,
            reference=posted.reference,
        )
        for posted in original.transfers.order_by("-pk")
    )


def _account(voucher: Voucher, side: str | Party) -> Account:
    if isinstance(side, Party):
        return Account.objects.get(party=side, shop_id=voucher.shop_id)
    return Account.objects.get_or_create(shop_id=voucher.shop_id, kind=side, party=None)[0]


def _keep_under_cash_bar(posted: Transfer) -> None:
    """Section 186 of the Income-tax Act 2025 counts one transaction, and one person's day."""
    voucher, party = posted.voucher, posted.party
    if party:
        receipts = standing_transfers().filter(of_party(party), voucher__day=voucher.day)
    else:
        receipts = voucher.transfers.all()
    if total(receipts.filter(target=posted.target)) >= CASH_BAR_PAISE:
        problem = _(
            "The law bars taking {limit} or more in cash for one sale, or from one person in a day. Use UPI or card."
        )
        raise Refused(problem.format(limit=rupees(CASH_BAR_PAISE)))
