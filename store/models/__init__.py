from store.models.products import Alias, CatalogueLog, PriceChange, Product, TaxRate
from store.models.shops import Branding, Invite, Member, Shop
from store.models.stock import Batch, Movement
from store.models.vouchers import NumberSeries, Posted, Voucher

__all__ = [
    "Alias",
    "Batch",
    "Branding",
    "CatalogueLog",
    "Invite",
    "Member",
    "Movement",
    "NumberSeries",
    "Posted",
    "PriceChange",
    "Product",
    "Shop",
    "TaxRate",
    "Voucher",
]
