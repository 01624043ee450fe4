"""GST arithmetic on prices that include the tax. Rates are basis points: 5% is 500."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from store.money import divide

SLAB_REFORM = date(2025, 9, 22)
SLABS = (0, 500, 1800, 4000)
ENDED_SLABS = {1200: SLAB_REFORM, 2800: date(2026, 2, 1)}

STATES = {
    "01": "Jammu and Kashmir", "02": "Himachal Pradesh", "03": "Punjab", "04": "Chandigarh", "05": "Uttarakhand",
    "06": "Haryana", "07": "Delhi", "08": "Rajasthan", "09": "Uttar Pradesh", "10": "Bihar", "11": "Sikkim",
    "12": "Arunachal Pradesh", "13": "Nagaland", "14": "Manipur", "15": "Mizoram", "16": "Tripura",
    "17": "Meghalaya", "18": "Assam", "19": "West Bengal", "20": "Jharkhand", "21": "Odisha", "22": "Chhattisgarh",
    "23": "Madhya Pradesh", "24": "Gujarat", "26": "Dadra and Nagar Haveli and Daman and Diu", "27": "Maharashtra",
    "29": "Karnataka", "30": "Goa", "31": "Lakshadweep Islands", "32": "Kerala", "33": "Tamil Nadu",
    "34": "Puducherry", "35": "Andaman and Nicobar Islands", "36": "Telangana", "37": "Andhra Pradesh",
    "38": "Ladakh", "97": "Other Territory",
}  # fmt: skip
UTGST_STATES = frozenset({"04", "26", "31", "35", "38", "97"})


@dataclass(frozen=True)
class Split:
    """An amount taken apart into its taxable value and tax heads. UTGST is held in `sgst`."""

    taxable: int
    cgst: int = 0
    sgst: int = 0
    igst: int = 0

    @property
    def tax(self) -> int:
        return self.cgst + self.sgst + self.igst

    @property
    def gross(self) -> int:
        return self.taxable + self.tax

    def __add__(self, other: Split) -> Split:
        return Split(
            self.taxable + other.taxable, self.cgst + other.cgst, self.sgst + other.sgst, self.igst + other.igst
        )

    def __sub__(self, other: Split) -> Split:
        return self + Split(-other.taxable, -other.cgst, -other.sgst, -other.igst)


def split(gross: int, rate: int, *, interstate: bool = False, printed: int | None = None) -> Split:
    """Take the tax out of `gross`. Tobacco is taxed on its `printed` price, whatever it sold for."""
    base = gross if printed is None else printed
    if interstate:
        igst = divide(base * rate, 10000 + rate)
        return Split(gross - igst, igst=igst)
    half = divide(base * rate, 2 * (10000 + rate))
    return Split(gross - 2 * half, half, half)


def round_off(total: int, *, ceiling: int | None = None) -> int:
    """What takes a bill to the nearest rupee; downwards if going up would pass the `ceiling` of its MRPs."""
    nearest = divide(total, 100) * 100
    if ceiling is not None and nearest > max(ceiling, total):
        nearest -= 100
    return nearest - total


def financial_year(day: date) -> str:
    """2627 for 1 April 2026 to 31 March 2027."""
    first = day.year if day.month >= 4 else day.year - 1
    return f"{first % 100:02}{(first + 1) % 100:02}"


def last_day_for_credit(sold_on: date) -> date:
    """A credit note after this day no longer reduces tax (section 34)."""
    return date(sold_on.year + 1 if sold_on.month >= 4 else sold_on.year, 11, 30)


def state_tax_name(state: str) -> str:
    return "UTGST" if state in UTGST_STATES else "SGST"


def percent(rate: int) -> str:
    """5 or 2.5, with no sign."""
    return f"{Decimal(rate).scaleb(-2).normalize():f}"
