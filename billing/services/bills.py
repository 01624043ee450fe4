"""Starting and cancelling a bill, and its buyer, discount and payment."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import count

from django.utils.translation import gettext as _

from billing.models import Bill
from billing.payments import Tender
from billing.selectors.bills import unfinished
from billing.services.drafts import changing
from billing.services.review import review_prices
from khata.models import Mode, Party
from store.books import Actor, open_books
from store.checks import check_amount, check_gstin, check_state, check_text
from store.errors import Refused
from store.money import rupees

MAX_OPEN_BILLS = 100
MAX_TENDERS = 6


def start_bill(actor: Actor) -> Bill:
    with open_books(actor) as shop:
        taken = {bill.token for bill in unfinished(shop)}
        if len(taken) >= MAX_OPEN_BILLS:
            raise Refused(_("{count} bills are open. Finish or cancel some first.").format(count=len(taken)))
        token = next(token for token in count(1) if token not in taken)
        return Bill.objects.create(shop=shop, member=actor.member, token=token, touched_at=actor.now)


def cancel_bill(actor: Actor, bill: Bill) -> None:
    with changing(actor, bill):
        bill.status = Bill.Status.CANCELLED


def set_buyer(
    actor: Actor,
    bill: Bill,
    *,
    name: str | None = None,
    party: Party | None = None,
    gstin: str | None = None,
    address: str | None = None,
    state: str | None = None,
    note: str | None = None,
) -> None:
    """A `name` alone labels the bill; a `party` also brings their saved details. None leaves a detail as it is."""
    with changing(actor, bill):
        if (party or name is not None) and party != bill.party:
            if bill.party:
                bill.buyer_gstin = bill.buyer_address = bill.buyer_state = ""
            bill.party = party
            if party:
                bill.buyer_gstin = bill.buyer_gstin or party.gstin
                bill.buyer_address = bill.buyer_address or party.address
                bill.buyer_state = bill.buyer_state or party.state
        if party or name is not None:
            bill.name = party.name if party else check_text(name or "", _("The customer's name"), 100)
        if gstin is not None:
            bill.buyer_gstin = gstin and check_gstin(gstin)
            if gstin and bill.buyer_gstin == actor.shop.gstin:
                raise Refused(_("That is the shop's own GSTIN, not the buyer's."))
        if address is not None:
            bill.buyer_address = check_text(address, _("The address"), 250)
        if state is not None:
            bill.buyer_state = state and check_state(state)
        if note is not None:
            bill.note = check_text(note, _("The note"), 200)


def set_discount(actor: Actor, bill: Bill, *, paise: int = 0, bp: int = 0, total_paise: int | None = None) -> None:
    """Take off an amount or a share, or whatever brings the bill to `total_paise` ("503 ka 500")."""
    with changing(actor, bill) as draft:
        bill.discount_paise = bill.discount_bp = 0
        if total_paise is not None:
            check_amount(total_paise, _("The total"), zero=True)
            plain = draft.quote()
            if total_paise > max(plain.subtotal_paise, plain.total_paise):
                problem = _("The bill comes to {total}, so it cannot be raised to {asked}.")
                raise Refused(problem.format(total=rupees(plain.total_paise), asked=rupees(total_paise)))
            paise, bp = max(plain.subtotal_paise - total_paise, 0), 0
        if not 0 <= bp <= 10000:
            raise Refused(_("A discount is between 0 and 100 percent."))
        bill.discount_paise, bill.discount_bp = check_amount(paise, _("The discount"), zero=True), bp
        review_prices(actor, bill, draft.quote(), draft.shelf)


def set_payment(actor: Actor, bill: Bill, tenders: Sequence[Tender], *, keep_change: bool = False) -> None:
    """Note how the bill will be paid. Nothing is posted until it is finished."""
    if len(tenders) > MAX_TENDERS:
        raise Refused(_("A bill takes at most {limit} payments.").format(limit=MAX_TENDERS))
    for tender in tenders:
        if tender.mode not in Mode.values:
            raise Refused(_("A bill is paid by cash, UPI, card or khata."))
        if tender.amount_paise is not None:
            check_amount(tender.amount_paise, _("The payment"))
        check_text(tender.reference, _("The payment's reference"), 60)
    with changing(actor, bill):
        bill.tenders, bill.keep_change = [asdict(tender) for tender in tenders], keep_change
