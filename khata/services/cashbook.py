"""Money that enters or leaves the drawer without a sale."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from khata.models import Account
from khata.selectors import cash_at_opening
from khata.services.entries import till_for
from khata.services.transfers import transfer_either_way
from store.books import Actor, just_posted, open_books, write_voucher
from store.checks import check_amount, check_text
from store.models import Voucher
from store.money import rupees

Kind = Account.Kind

# The other account, whether money comes into the till, and the entry in words.
CASH_ENTRIES = {
    "expense": (Kind.EXPENSES, False, gettext_lazy("Spent {amount}")),
    "drawing": (Kind.OWNER, False, gettext_lazy("{amount} taken home")),
    "added": (Kind.OWNER, True, gettext_lazy("{amount} put in by the owner")),
    "deposit": (Kind.UPI, False, gettext_lazy("{amount} from the drawer to the bank")),
    "withdrawal": (Kind.UPI, True, gettext_lazy("{amount} from the bank to the drawer")),
}


def enter_cash(actor: Actor, kind: str, amount_paise: int, *, what: str = "", mode: str = "") -> Voucher:
    other, incoming, words = CASH_ENTRIES[kind]
    check_amount(amount_paise, _("The amount"))
    if kind != "expense":
        actor.must_own(_("move money in or out of the drawer"))
    with open_books(actor):
        # The usual payment is how customers pay; the shop itself pays from the drawer.
        till = till_for(actor, Kind.CASH if other == Kind.UPI else mode or Kind.CASH)
        what = check_text(what, _("The note"), 100)
        summary = " · ".join(filter(None, [words.format(amount=rupees(amount_paise)), what]))
        voucher_kind = Voucher.Kind.EXPENSE if kind == "expense" else Voucher.Kind.CASH
        side = "transfers__source__kind" if incoming else "transfers__target__kind"
        alike = {side: other, "transfers__amount_paise": amount_paise, "note__iexact": what}
        if earlier := just_posted(actor, voucher_kind).filter(**alike).first():
            actor.must_confirm_repeat(earlier)
        voucher = write_voucher(actor, voucher_kind, summary, note=what)
        transfer_either_way(voucher, other, till, amount_paise if incoming else -amount_paise)
        return voucher


def open_drawer(actor: Actor, counted_paise: int) -> Voucher | None:
    """The morning's count. Whatever differs from the cash carried forward was taken home or brought in."""
    check_amount(counted_paise, _("The opening cash"), zero=True)
    with open_books(actor) as shop:
        gap = counted_paise - cash_at_opening(shop, actor.today)
        if not gap:
            return None
        summary = _("Opening cash {amount}").format(amount=rupees(counted_paise))
        actor.staff_must_ask(f"float:{counted_paise}", f"{summary}?")
        note = _("{gap} more than was carried forward") if gap > 0 else _("{gap} less than was carried forward")
        voucher = write_voucher(actor, Voucher.Kind.FLOAT, summary, note=note.format(gap=rupees(abs(gap))))
        transfer_either_way(voucher, Kind.OWNER, Kind.CASH, gap)
        return voucher
