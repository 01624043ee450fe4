from billing.models.bills import Bill, BillLine
from billing.models.closes import DayClose
from billing.models.invoices import Invoice, InvoiceLine

__all__ = ["Bill", "BillLine", "DayClose", "Invoice", "InvoiceLine"]
