"""Numbers, quantities and orders as people say them at the counter."""

from store.spoken.figures import figures_in
from store.spoken.order import OrderLine, read_order, split_order
from store.spoken.quantity import Quantity, parse_quantity

__all__ = ["OrderLine", "Quantity", "figures_in", "parse_quantity", "read_order", "split_order"]
