"""What a file leaves open. The words suit chat and admin; a command adds its own options to them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from store.errors import Refused


class Doubt(Refused):
    """Read the file again with the answer."""

    def __init__(self, question: str, *, for_command: str) -> None:
        super().__init__(question)
        self.for_command = for_command


class UnclearColumn(Doubt):
    """Each of `choices` is a mapping, `Column=field`, that would settle it."""

    def __init__(self, problem: str, *mappings: tuple[str, str]) -> None:
        self.choices = [f"{column}={field}" for column, field in mappings]
        in_words = _either([f"“{choice}”" for choice in self.choices])
        as_options = _either([f"--map '{choice}'" for choice in self.choices])
        super().__init__(
            _("{problem} Map it as {choices}.").format(problem=problem, choices=in_words),
            for_command=_("{problem} Add {choices}.").format(problem=problem, choices=as_options),
        )


class MayBePaise(Doubt):
    def __init__(self, column: str) -> None:
        problem = _("The amounts under “{column}” look like paise.").format(column=column)
        super().__init__(
            _("{problem} Say whether they are paise or rupees.").format(problem=problem),
            for_command=_("{problem} Add --paise if they are, or --rupees if not.").format(problem=problem),
        )


class SeveralSheets(Doubt):
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        problem = _("Several sheets hold a list: {sheets}.").format(sheets=", ".join(names))
        super().__init__(
            _("{problem} Save each as a file of its own.").format(problem=problem),
            for_command=_("{problem} Import one at a time with --sheet NAME.").format(problem=problem),
        )


def _either(choices: Sequence[str]) -> str:
    return _(" or ").join(choices)
