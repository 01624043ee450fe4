"""The accountant's pack: a month's or a quarter's figures, read from the books."""

from billing.documents.pack import Pack
from billing.reports.pack.assembly import pack_figures
from billing.reports.pack.spans import quarter_of

__all__ = ["Pack", "pack_figures", "quarter_of"]
