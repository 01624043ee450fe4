"""Ten everyday messages for the demo shop, and what the books must hold afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from billing.audit import audit
from billing.selectors.invoices import standing_invoices
from khata.models import Account
from khata.selectors import account_balance, balance, the_party
from store.models import Shop
from store.money import rupees
from store.selectors.catalogue import the_product
from store.units import ONE, plain

SCRIPT = (
    "50 packets of Maggi came in, cost ₹12, MRP ₹14",
    "make a bill: 2kg sugar, 1 Aashirvaad atta 5kg, 4 Maggi, 1 Amul butter, UPI",
    "drop the butter, make it 6 Maggi",
    "done",
    "how much sugar is left?",
    "put ₹500 on Ramesh's credit",
    "Ramesh paid ₹300",
    "today's sales?",
    "send me that bill as a PDF",
    "make this week's sales analysis deck",
)
STOCK_CHANGES = {"Maggi 70g": 44 * ONE, "Sugar": -2 * ONE, "Aashirvaad Atta 5kg": -ONE, "Amul Butter 500g": 0}
BILL_PAISE, KHATA_PAISE = 457_00, 200_00


@dataclass(frozen=True)
class Position:
    stock: dict[str, int]
    invoices: int
    upi_paise: int
    ramesh_paise: int

    @classmethod
    def of(cls, shop: Shop) -> Position:
        shop.refresh_from_db()
        return cls(
            {name: the_product(shop, name).stock_milli for name in STOCK_CHANGES},
            standing_invoices(shop).count(),
            account_balance(shop, Account.Kind.UPI),
            balance(the_party(shop, "Ramesh")),
        )


def faults(shop: Shop, before: Position, files: Sequence[str]) -> list[str]:
    """Judges the books and the files, never the wording."""
    after = Position.of(shop)
    checks = [
        ("New invoices", after.invoices - before.invoices, 1),
        ("UPI taken", rupees(after.upi_paise - before.upi_paise), rupees(BILL_PAISE)),
        ("Added to Ramesh's khata", rupees(after.ramesh_paise - before.ramesh_paise), rupees(KHATA_PAISE)),
        ("Files sent", [Path(name).suffix for name in files], [".pdf", ".pptx", ".png"]),
        *(
            (f"Change in {name}", plain(after.stock[name] - before.stock[name]), plain(change))
            for name, change in STOCK_CHANGES.items()
        ),
    ]
    return [f"{what}: {found}, not {wanted}." for what, found, wanted in checks if found != wanted] + audit(shop)
