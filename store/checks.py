"""Checks on what people type, shared by every service."""

import re
import string
from decimal import Decimal

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process
from stdnum import luhn
from stdnum.in_ import gstin as gstin_rules

from store import gst, money, units
from store.errors import Refused

# Controls, lone surrogates and direction overrides: databases refuse some, and the rest can disguise a card.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def check_text(text: str, what: str, limit: int, *, required: bool = False) -> str:
    """One tidy line."""
    line = " ".join(printable(text).split())
    if required and not line:
        raise Refused(_("{what} is missing.").format(what=what))
    if len(line) > limit:
        raise Refused(_("{what} is too long: the limit is {limit} letters.").format(what=what, limit=limit))
    return line


def check_amount(paise: int, what: str, *, zero: bool = False) -> int:
    if paise < 0 and zero:
        raise Refused(_("{what} cannot be negative.").format(what=what))
    if paise <= 0 and not zero:
        raise Refused(_("{what} must be more than zero.").format(what=what))
    if paise > money.MAX_PAISE:
        limit = money.rupees(money.MAX_PAISE)
        raise Refused(_("{what} is too large: the limit is {limit}.").format(what=what, limit=limit))
    return paise


def to_paise(amount: Decimal) -> int:
    if not amount.is_finite() or amount.adjusted() > 15:
        raise Refused(_("That amount is too large: the limit is {limit}.").format(limit=money.rupees(money.MAX_PAISE)))
    if amount != round(amount, 2):
        raise Refused(_("An amount cannot be finer than one paisa."))
    return int(amount * 100)


def check_quantity(milli: int, unit: str, name: str, *, zero: bool = False) -> int:
    if milli < 0 or (milli == 0 and not zero):
        raise Refused(_("The quantity of {name} must be more than zero.").format(name=name))
    if milli > units.MAX_MILLI:
        raise Refused(_("The quantity of {name} is too large: the limit is 1,00,000.").format(name=name))
    if unit == units.PIECE and milli % units.ONE:
        raise Refused(_("{name} comes in whole packets, not {count}.").format(name=name, count=units.plain(milli)))
    return milli


def check_gstin(text: str) -> str:
    number = gstin_rules.compact(text)
    # The library checks the PAN's holder type too, which the made-up numbers used for practice fail.
    shaped = re.fullmatch(r"[0-9]{2}[A-Z]{5}[0-9]{4}[A-Z][1-9A-Z]Z[0-9A-Z]", number)
    if not shaped or number[:2] not in gst.STATES:
        raise Refused(_("{text} is not a GSTIN: it has 15 characters, like 27ABCDE1234F1Z0.").format(text=text[:20]))
    if not luhn.is_valid(number, string.digits + string.ascii_uppercase):
        raise Refused(_("GSTIN {number} has a typing mistake: its check character is wrong.").format(number=number))
    return number


def check_state(text: str) -> str:
    """A state's GST code, from its name or code."""
    if text.zfill(2) in gst.STATES:
        return text.zfill(2)
    best = process.extractOne(text, gst.STATES, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=88)
    if not best:
        raise Refused(_("“{text}” is not a state I know. Give its name in English.").format(text=text[:40]))
    return best[2]


def check_phone(text: str) -> str:
    digits = "".join(str(int(character)) for character in text if character.isdecimal())
    number = re.fullmatch(r"(?:0|91|091|0091)?([1-9]\d{9})", digits)
    if not number:
        raise Refused(_("“{text}” is not a phone number: it needs 10 digits.").format(text=text[:20]))
    return number[1]
