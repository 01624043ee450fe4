"""Figures and names, sized for a slide."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from store.money import divide, figure, rupees

NAME_LETTERS = 36


def about(paise: int) -> str:
    """To the rupee, unless that would lose most of it."""
    return rupees(paise if abs(paise) < 10_00 else divide(paise, 100) * 100)


def count(number: int) -> str:
    return figure(number * 100).removesuffix(".00")


def share(part: int, whole: int) -> str:
    percent = divide(part * 100, whole)
    return _("under 1%") if part > 0 and not percent else f"{count(percent)}%"


def short(name: str, letters: int = NAME_LETTERS) -> str:
    """Cut from the middle: the pack size at the end is often all that tells two products apart."""
    return name if len(name) <= letters else f"{name[: letters - 9].rstrip()}…{name[-8:]}"


def bills(number: int) -> str:
    return ngettext("{count} bill", "{count} bills", number).format(count=count(number))


def items(number: int) -> str:
    return ngettext("{count} item", "{count} items", number).format(count=count(number))


def days(number: int) -> str:
    return ngettext("{count} day", "{count} days", number).format(count=count(number))


def and_others(names: list[str]) -> str:
    if len(names) == 1:
        return short(names[0])
    return _("{name} and {count} more").format(name=short(names[0]), count=count(len(names) - 1))
