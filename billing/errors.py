"""Refusals at the counter that the chat can turn into a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from store.errors import NeedsApproval, Refused
from store.models import Product
from store.units import quantity


@dataclass(frozen=True)
class Short:
    product: Product
    wanted_milli: int
    free_milli: int
    held_milli: int = 0
    expired_milli: int = 0

    def __str__(self) -> str:
        unit = self.product.unit
        words = [_("{name}: {wanted} asked, {free} in stock")]
        if self.held_milli:
            words.append(_("{held} more on open bills"))
        if self.expired_milli:
            words.append(_("{expired} more expired"))
        return ", ".join(words).format(
            name=self.product.name,
            wanted=quantity(self.wanted_milli, unit),
            free=quantity(self.free_milli, unit),
            held=quantity(self.held_milli, unit),
            expired=quantity(self.expired_milli, unit),
        )


class InsufficientStock(NeedsApproval):
    """A person can overrule the books by saying that the goods are in their hand."""

    def __init__(self, shortages: Sequence[Short]) -> None:
        wanted = ",".join(f"{short.product.pk}x{short.wanted_milli}" for short in shortages)
        super().__init__("\n".join(f"{short}." for short in shortages), concern=f"found:{wanted}")
        self.shortages = shortages


class PriceUnknown(Refused):
    def __init__(self, product: Product) -> None:
        super().__init__(_("{name} has no price yet. What does it sell for?").format(name=product.name))


class RateUnknown(Refused):
    def __init__(self, product: Product) -> None:
        super().__init__(_("{name} has no GST rate yet. Which is it?").format(name=product.name))
        self.product = product


class CustomerUnknown(Refused):
    def __init__(self) -> None:
        super().__init__(_("Whose khata does this go on?"))
