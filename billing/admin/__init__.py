from billing.admin import bills, closes, invoices

__all__ = ["bills", "closes", "invoices"]
