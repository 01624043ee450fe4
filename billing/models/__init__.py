from billing.models.bills import Bill, BillLine
from billing.models.closes import DayClose
from billing.models.invoices import Invoice, InvoiceLine
from billing.models.purchases import Purchase, PurchaseLine
from billing.models.tallies import DayTally, ProductTally

__all__ = [
    "Bill",
    "BillLine",
    "DayClose",
    "DayTally",
    "Invoice",
    "InvoiceLine",
    "ProductTally",
    "Purchase",
    "PurchaseLine",
]
