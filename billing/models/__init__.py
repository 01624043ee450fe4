from billing.models.bills import Bill, BillLine
from billing.models.closes import DayClose
from billing.models.invoices import Invoice, InvoiceLine
from billing.models.purchases import Purchase, PurchaseLine

__all__ = ["Bill", "BillLine", "DayClose", "Invoice", "InvoiceLine", "Purchase", "PurchaseLine"]
