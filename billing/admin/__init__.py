from billing.admin import bills, closes, invoices, purchases, receiving

__all__ = ["bills", "closes", "invoices", "purchases", "receiving"]
