from store.models.products import Alias, PriceChange, Product, TaxRate
from store.models.shops import Invite, Member, Shop
from store.models.stock import Batch, Movement
from store.models.vouchers import NumberSeries, Posted, Voucher

__all__ = [
    "Alias",
    "Batch",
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
