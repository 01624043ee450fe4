"""A column's heading: its bare words, and what it says about the figures below."""

import re
from dataclasses import dataclass

_TAX = r"(?:of )?(?:gst|tax(?:es)?)\b"
_WITHOUT_TAX = re.compile(rf"(?<= )(?:ex|excl|excluding|exclusive|without|before|pre|w o) {_TAX}")
_WITH_TAX = re.compile(rf"(?<= )(?:inc|incl|including|inclusive|with|after) {_TAX}")
_MEASURES = re.compile(r"(?: (?:per |or )?(?:kgs?|g|gms?|grams?|ml|l|ltrs?|litres?|liters?|pcs?|pieces?|nos))+$")
_FILLER = frozenset({"rs", "inr", "rupees", "paise", "in", "mandatory", "field", "required", "optional"})


@dataclass(frozen=True)
class Heading:
    at: int
    text: str
    key: str  # "Sale Price (Rs, excl. GST)" is "saleprice"
    unit: str  # the "kg" of "Stock (kg)"
    without_tax: bool
    in_paise: bool

    @property
    def is_numbering(self) -> bool:
        return self.key in ("id", "no", "sno", "srno", "slno", "sr", "sl", "serialno", "")


def read_heading(at: int, text: str) -> Heading:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100]).casefold()
    # Not \w, which would break Hindi and Tamil words at their vowel signs.
    words = re.findall(r"[a-z0-9\u0900-\u0dff]+", spaced)
    bare, without_tax = _WITHOUT_TAX.subn("", " ".join(word for word in words if word not in _FILLER))
    bare = _WITH_TAX.sub("", bare).strip()
    stem = _MEASURES.sub("", bare)
    measures = bare.removeprefix(stem).replace(" per ", " ").split()
    unit = measures[0] if len(measures) == 1 else ""  # "Stock (kg/pcs)" leaves it to each row
    return Heading(at, text.strip(), stem.replace(" ", ""), unit, bool(without_tax), "paise" in words)
