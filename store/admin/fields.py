"""Form fields that read what a shopkeeper types, as the chat does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from store.checks import to_paise
from store.errors import NeedsApproval, Refused, Unclear
from store.money import parse_rupees, to_rupees


def explained(refusal: Refused) -> str:
    """With the names it could have meant, which the chat would offer as buttons."""
    unclear = refusal.instead if isinstance(refusal, NeedsApproval) else refusal
    if not isinstance(unclear, Unclear) or not unclear.candidates:
        return str(refusal)
    names = "; ".join(candidate.label for candidate in unclear.candidates)
    return _("{problem} The nearest: {names}.").format(problem=refusal, names=names)


@contextmanager
def blaming(form: forms.Form, name: str | None) -> Iterator[None]:
    """Show a refusal beside the field that caused it."""
    try:
        yield
    except Refused as refusal:
        form.add_error(name, explained(refusal))


def typed(paise: int | None) -> str:
    return "" if paise is None else str(to_rupees(paise)).removesuffix(".00")


class RupeesField(forms.CharField):
    """Cleans to paise, or to None when left blank."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "placeholder": "₹"})
        super().__init__(required=required, max_length=40, widget=widget, **options)

    def clean(self, value: Any) -> int | None:
        if not (text := super().clean(value)):
            return None
        if (amount := parse_rupees(text)) is None:
            raise forms.ValidationError(_("Write an amount in rupees, like 45 or 1,250.50."))
        try:
            return to_paise(amount)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
