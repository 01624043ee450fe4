"""Reading lines and printing replies, for a person or as JSON."""

import contextlib
import html
import io
import json
import re
import sys
from collections.abc import Iterator

from django.utils.translation import gettext as _
from rich.console import Console
from rich.text import Text

from agentbot.terminal import Heard, Terminal
from agentbot.tools.help import greeting


def chat_in_json(terminal: Terminal) -> None:
    for line in _lines(""):
        heard = terminal.say(line)
        answer = {"text": heard.text, "buttons": heard.buttons, "files": heard.files}
        print(json.dumps(answer, ensure_ascii=False), flush=True)


def chat_with_person(terminal: Terminal) -> bool:
    """Returns whether anyone was there."""
    console, spoke = Console(highlight=False, soft_wrap=True), sys.stdin.isatty()
    show(console, Heard([greeting(terminal.member).html]))
    console.print(_("Press a button with /tap and its label, as in /tap Cash. Leave with Ctrl-D.") + "\n", style="dim")
    for line in _lines("> "):
        spoke = True
        if not sys.stdin.isatty():
            console.print(Text(f"> {line.strip()}"))
        with console.status(""):
            heard = terminal.say(line)
        show(console, heard)
    return spoke


def show(console: Console, heard: Heard) -> None:
    for message in filter(None, heard.messages):
        pieces = re.split("</?b>", message)
        console.print(Text.assemble(*((html.unescape(piece), "bold" * (at % 2)) for at, piece in enumerate(pieces))))
    for path in heard.files:
        console.print(Text(f"📎 {path}"))
    if heard.buttons:
        console.print(Text(" ".join(f"[ {label} ]" for label in heard.buttons), "cyan"))
    console.print()


def _lines(prompt: str) -> Iterator[str]:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if not (prompt and sys.stdin.isatty()):
        yield from sys.stdin
        return
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 (gives input() its arrow keys)
    with contextlib.suppress(EOFError):
        while True:
            yield input(prompt)
