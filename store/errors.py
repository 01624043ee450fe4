"""The ways the books say no. Each message is written for the person at the counter."""

from collections.abc import Sequence
from typing import NamedTuple


class Refused(Exception):
    """A rule forbids it, or the input is wrong. Nothing was written."""


class Incomplete(Refused):
    """Something is missing that only the person can say. The message asks for it."""


class Candidate(NamedTuple):
    label: str
    reference: str
    product: int | None = None


class Unclear(Refused):
    """What was `said` fits several candidates, or only looks like one."""

    def __init__(self, question: str, *, said: str, candidates: Sequence[Candidate]) -> None:
        super().__init__(question)
        self.said = said
        self.candidates = candidates


class NotFound(Unclear):
    """Nothing fits what was `said`; the candidates are suggestions, and there may be none."""


class NeedsApproval(Refused):
    """Allowed once a person agrees to this exact `concern`.

    With `for_owner`, that person must be an owner, and is asked in those words. `instead` offers other readings.
    """

    def __init__(self, question: str, *, concern: str, for_owner: str = "", instead: Unclear | None = None) -> None:
        super().__init__(question)
        self.concern = concern
        self.for_owner = for_owner
        self.instead = instead
