"""Kinds of argument that tools share. Rupees and percentages reach a tool as whole paise and basis points."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import BeforeValidator, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema as Hidden

from store.checks import to_paise
from store.errors import Refused
from store.money import parse_rupees

__all__ = ["Day", "Hidden", "Lower", "Percent", "Rupees", "Till", "about", "read_discount", "read_rupees"]


def about(description: str) -> Any:
    return Field(description=description)


def read_rupees(given: Any) -> int:
    amount = Decimal(str(given)) if type(given) in (int, float) else parse_rupees(str(given))
    if amount is None:
        raise Refused(_("“{text}” is not an amount in rupees.").format(text=str(given)[:40]))
    return to_paise(amount)


def read_percent(given: Any) -> int:
    share = parse_rupees(str(given).removesuffix("%"))
    if share is None or abs(share) > 1000 or share != round(share, 2):
        raise Refused(_("“{text}” is not a percentage.").format(text=str(given)[:40]))
    return int(share * 100)


def read_discount(text: str) -> tuple[int, int]:
    """Paise and basis points, from `10` or `5%`."""
    return (0, read_percent(text)) if text.endswith("%") else (read_rupees(text), 0)


Lower = BeforeValidator(lambda given: given.lower() if isinstance(given, str) else given)
Rupees = Annotated[int, BeforeValidator(read_rupees), WithJsonSchema({"type": "number"})]
Percent = Annotated[int, BeforeValidator(read_percent), WithJsonSchema({"type": "number"})]
Day = Annotated[date, WithJsonSchema({"type": "string"})]
Till = Annotated[Literal["cash", "upi", "card"], Lower]
