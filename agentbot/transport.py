"""How a send can fail. The messages are stored, so they hold no token or password."""

from datetime import timedelta


class Undeliverable(Exception):
    """Trying again would not help."""


class TryLater(Exception):
    def __init__(self, cause: str, pause: timedelta, *, may_have_arrived: bool) -> None:
        super().__init__(cause)
        self.pause = pause
        self.may_have_arrived = may_have_arrived
