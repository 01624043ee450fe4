"""What the fuzzers share. FUZZ_TIMES=100 runs each with a hundred times its usual examples."""

import os
import signal
from contextlib import contextmanager

from hypothesis import settings
from hypothesis import strategies as st

FIGURES = [
    *[
        "0",
        "1",
        "2",
        "5",
        "12",
        "44.50",
        ".5",
        "0.001",
        "0.0001",
        "-1",
        "−3",
        "1,250",
        "1,00,000",
        "44,50",
        "1/2",
        "3/0",
        "½",
        "⅓",
        "²",
        "①",
        "५०",
        "௫",
        "٣",
        "５",
        "𝟗",
        "1e9",
        "1E+99",
        "1e-99",
    ],
    *["NaN", "nan", "sNaN", "inf", "-Infinity", "1_000", "0x10", "9999999", "100000001", "8901234567890", "9876543210"],
    "9" * 28,
    "9" * 39,
    "0." + "0" * 30 + "1",
    "9" * 5000,
]
MARKS = [*"₹%@×*/-.,;:=()|'\"\\<&{\n\r\t\0\u200d\u202e\ufeff", "/-", "Rs.", "ß", "İ", "ﷺ", "😀", "id:", "id:1"]
WORDS = "kg g litre ml peti darjan dedh sadhe paune paav sau hazaar lakh and a half minus ka wala x each किलो கிலோ"

letters = st.text(max_size=4)


def examples(count, **others):
    return settings(max_examples=count * int(os.environ.get("FUZZ_TIMES", "1")), **others)


def jumbles(*words, size=7):
    """Figures, signs and the counter's own words, apart or run together, with any other letters among them."""
    known = st.sampled_from([*WORDS.split(), *words])
    pieces = st.one_of(st.sampled_from(FIGURES), known, known, st.sampled_from(MARKS), letters)
    return st.builds(str.join, st.sampled_from([" ", " ", "", ", "]), st.lists(pieces, max_size=size))


class Stuck(BaseException):
    """Not an Exception, which a turn would catch."""


@contextmanager
def not_stuck(what, seconds=3):
    """Ends a runaway pattern. It counts this process's own CPU, which a busy machine does not stretch."""

    def stop(*_signal):
        raise Stuck(what)

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
