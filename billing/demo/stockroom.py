"""The demo's goods: what customers pick up, and what the suppliers bring."""

from datetime import date, timedelta
from random import Random

from billing.demo.opening import Listing, listings, supplier_of
from billing.services.lines import Wanted
from billing.services.purchases import Terms, take_delivery
from khata.models import Mode, Party
from khata.selectors import balances, parties
from khata.services.entries import pay_out
from store.books import Actor
from store.models import Product, Shop
from store.money import worth
from store.services.stock import Arrival
from store.units import ONE

DEAR_PAISE = 250_00  # loose goods above this a kilo sell by the rupee or in small weights


class Stockroom:
    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        present = {product.name: product for product in shop.products.filter(archived=False)}
        self.listed: dict[Product, Listing] = {present[each.name]: each for each in listings() if each.name in present}
        self.stock = {product.pk: product.stock_milli for product in self.listed}

    def basket(self, dice: Random, size: int) -> list[Wanted]:
        """Up to `size` different goods, the popular ones more often. No shelf is left bare."""
        picked = dice.choices(list(self.listed), [each.popularity for each in self.listed.values()], k=size)
        basket = []
        for product in dict.fromkeys(picked):
            wanted, milli = _helping(dice, product)
            if self.stock[product.pk] - milli >= self.listed[product].usual_milli // 4 + 1:
                self.stock[product.pk] -= milli
                basket.append(wanted)
        return basket

    def restock(self, actor: Actor) -> None:
        """The morning's deliveries, on credit. Goods that opened at their reorder level are left to run low."""
        self.stock = dict(self.shop.products.values_list("pk", "stock_milli"))
        arrivals = []
        for product, listing in self.listed.items():
            usual, left = listing.usual_milli, self.stock[product.pk]
            if usual > (product.reorder_milli or 0) and left * 5 < usual * 3:
                lot = product.carton_milli if product.carton_milli and product.carton_milli < usual else ONE
                arrivals.append(_arrival(product, -(-(usual - left) // lot) * lot))
                self.stock[product.pk] += arrivals[-1].quantity_milli
        self._deliver(actor, arrivals)

    def receive_short_dated(self, actor: Actor, today: date) -> None:
        """A few packs that expire soon. The rest has no date, so that an old demo still has milk to sell."""
        arrivals = [
            _arrival(product, 6 * ONE, today + timedelta(listing.days_to_expiry))
            for product, listing in self.listed.items()
            if listing.days_to_expiry
        ]
        self._deliver(actor, arrivals)

    def pay_a_supplier(self, actor: Actor) -> None:
        """Whoever is owed most gets the round part of it."""
        owed = balances(self.shop)
        supplier = min(parties(self.shop, Party.Kind.SUPPLIER), key=lambda each: owed[each.pk], default=None)
        if supplier and (amount := -owed[supplier.pk] // 500_00 * 500_00) > 0:
            pay_out(actor, supplier, amount, mode=Mode.UPI)

    def _deliver(self, actor: Actor, arrivals: list[Arrival]) -> None:
        for supplier in parties(self.shop, Party.Kind.SUPPLIER).order_by("pk"):
            if theirs := [each for each in arrivals if supplier_of(each.product) == supplier.name]:
                take_delivery(actor, theirs, Terms(supplier, number=f"{supplier.name[0]}-{actor.now:%m%d%H}"))


def _arrival(product: Product, milli: int, expires_on: date | None = None) -> Arrival:
    return Arrival(product, milli, cost_paise=worth(product.cost_paise, milli), expires_on=expires_on)


def _helping(dice: Random, product: Product) -> tuple[Wanted, int]:
    """What one customer asks for, and about how much that takes off the shelf."""
    price = product.price_paise or 1
    if not product.is_loose:
        counts = (2, 4, 6, 6, 12) if price < 10_00 else (1, 1, 2, 2, 3, 4) if price <= 30_00 else (1, 1, 1, 1, 2)
        milli = dice.choice(counts) * ONE
    elif price <= DEAR_PAISE:
        milli = dice.choice((500, 1000, 1000, 2000, 2000, 5000) if price < 70_00 else (250, 500, 500, 1000, 1000))
    elif dice.random() < 0.5:
        amount = dice.choice((20_00, 30_00, 50_00))
        return Wanted(product, amount_paise=amount), amount * ONE // price + 1
    else:
        milli = dice.choice((50, 100, 250))
    return Wanted(product, milli), milli
