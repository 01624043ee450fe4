"""One importer for the commands, the admin and chat: products with stock, or people with balances."""

from khata.importing.outcome import Report, Row, apply, preview
from khata.importing.sheet import KINDS, Sheet, read_sheet
from store.importing.doubts import MayBePaise, SeveralSheets, UnclearColumn

__all__ = [
    "KINDS",
    "MayBePaise",
    "Report",
    "Row",
    "SeveralSheets",
    "Sheet",
    "UnclearColumn",
    "apply",
    "preview",
    "read_sheet",
]
