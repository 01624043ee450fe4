"""How a send can fail. The messages are stored, so they hold no token or password."""

from datetime import timedelta


class Undeliverable(Exception):
    """Trying again would not help."""


class TryLater(Exception):
    """`was_refused` says that the other side answered, so waiting for ever may not help."""

    def __init__(self, cause: str, pause: timedelta, *, may_have_arrived: bool, was_refused: bool = False) -> None:
        super().__init__(cause)
        self.pause = pause
        self.may_have_arrived = may_have_arrived
        self.was_refused = was_refused
