"""python -m evals: play the conversations against the configured model, on books of their own."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from pydantic import ValidationError

from evals.conversation import Conversation, load
from evals.results import Result, read, report, save

# An empty value means "not set", and a .env file never overrides one.
CUT_OFF = (
    "DATABASE_URL", "REDIS_URL", "TELEGRAM_BOT_TOKEN", "TELEGRAM_API_URL", "EMAIL_URL", "KIRANA_PUBLIC_URL",
    "KIRANA_FALLBACK_URL", "KIRANA_FALLBACK_KEY", "KIRANA_DAILY_CALLS",
)  # fmt: skip


def main() -> int:
    options = _parser().parse_args()
    results = [result for path in options.report for result in _saved(path)]
    if not options.report:
        talks = _chosen(options)
        with TemporaryDirectory(prefix="kirana-evals-") as home:
            for result in _play(talks, options.tries, home):
                print(result, flush=True)
                results.append(result)
                if options.out:
                    save(results, options.out)
    if not results:
        sys.exit("Those files hold no results.")
    print(f"\n{report(results)}")
    return any(result.faults for result in results)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="python -m evals", description="Grade the configured model by the books it leaves.")
    parser.add_argument("--part", choices=("tune", "aside", "all"), default="all")
    parser.add_argument("--tries", type=_count, default=1, metavar="K", help="play each conversation K times")
    parser.add_argument("--only", nargs="+", action="extend", metavar="NAME", help="conversations, topics or languages")
    parser.add_argument("--shard", type=_shard, default=(1, 1), metavar="I/N", help="play share I of N, from 1")
    parser.add_argument("--out", type=_new_file, metavar="FILE.json", help="save the results as they come")
    parser.add_argument("--report", type=Path, nargs="+", default=[], metavar="FILE.json", help="add up saved results")
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"“{text}” is not a whole number above zero")
    return int(text)


def _shard(text: str) -> tuple[int, int]:
    share, _slash, shares = text.partition("/")
    if not shares or _count(share) > _count(shares):
        raise ArgumentTypeError("write it like 2/3")
    return int(share), int(shares)


def _new_file(text: str) -> Path:
    if Path(text).is_dir() or not os.access(Path(text).parent, os.W_OK):
        raise ArgumentTypeError(f"{text} cannot be written")
    return Path(text)


def _saved(path: Path) -> list[Result]:
    try:
        return read(path)
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}.")
    except ValidationError:
        sys.exit(f"{path} was not written by --out.")


def _chosen(options: Namespace) -> list[Conversation]:
    talks = load()
    if wanted := set(options.only or ()):
        if unknown := wanted - {word for talk in talks for word in (talk.name, talk.topic, talk.language)}:
            sys.exit(f"No conversation, topic or language is called {', '.join(sorted(unknown))}.")
        talks = [talk for talk in talks if wanted & {talk.name, talk.topic, talk.language}]
    share, shares = options.shard
    talks = [talk for talk in talks if options.part in ("all", talk.part)][share - 1 :: shares]
    return talks or sys.exit("That choice leaves no conversation.")


def _play(talks: list[Conversation], tries: int, home: str) -> Iterator[Result]:
    os.environ.update(dict.fromkeys(CUT_OFF, ""), KIRANA_HOME=home, DJANGO_SETTINGS_MODULE="kirana.settings")
    django.setup()
    # These load the models, which must wait until Django points at the temporary books.
    from agentbot.model import is_set_up
    from evals.playing import Meter, Play
    from evals.shop import Morning

    if not is_set_up():
        sys.exit("No model is set. Set OPENAI_API_KEY, or OPENAI_BASE_URL for another provider.")
    morning, meter = Morning(), Meter()
    # Round by round, so that a conversation's tries are far apart.
    for talk in talks * tries:
        yield Play(talk, morning.again()).run(meter)


if __name__ == "__main__":
    sys.exit(main())
