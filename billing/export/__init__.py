"""The whole shop as CSV files."""

from billing.export.archive import export_zip
from billing.export.folder import export_shop

__all__ = ["export_shop", "export_zip"]
