from typing import Annotated, Literal

from agentbot.cards import Card, recorded, shown, undo_button
from agentbot.toolbox import Context, tool
from agentbot.tools.arguments import Lower, Rupees, Till
from khata.models import Account
from khata.selectors import account_balance
from khata.services.cashbook import enter_cash, open_drawer

Kind = Literal["expense", "drawing", "added", "deposit", "withdrawal", "opening"]


@tool()
def expense(
    ctx: Context,
    amount: Rupees,
    what: str = "",
    kind: Annotated[Kind, Lower] = "expense",
    mode: Till | None = None,
) -> Card:
    """Cash book. drawing/added: owner's money; deposit/withdrawal: bank."""
    actor = ctx.actor
    voucher = (
        open_drawer(actor, amount) if kind == "opening" else enter_cash(actor, kind, amount, what=what, mode=mode or "")
    )
    drawer = account_balance(ctx.shop, Account.Kind.CASH)
    if voucher is None:
        return shown("cash_entry", drawer=drawer)
    return recorded("cash_entry", undo_button(voucher), voucher=voucher, drawer=drawer)
