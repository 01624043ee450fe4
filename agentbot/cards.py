"""What a tool answers with. A card is Telegram HTML, rendered from the books, with its buttons."""

import html
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from store.models import Voucher

# Only a card that reports something recorded starts with this, and the model's own text never holds it.
RECORDED = "✅"

Arguments = dict[str, Any]


@dataclass(frozen=True)
class Button:
    label: str
    tool: str
    arguments: Arguments = field(default_factory=dict)


@dataclass(frozen=True)
class Option:
    """One answer to a question. It stays in the database, so only a person's choice can release its `grants`."""

    label: str
    tool: str = ""  # none: leave it
    arguments: Arguments = field(default_factory=dict)
    grants: list[str] = field(default_factory=list)
    declines: bool = False  # it only shows the bill again
    said: str = ""  # the words that it takes to mean...
    product: int | None = None  # ...this product


@dataclass(frozen=True)
class Ask:
    text: str
    options: list[Option] = field(default_factory=list)
    for_owner: str = ""  # how to put it to an owner, when the one who raised it may not decide


@dataclass
class Card:
    html: str = ""
    buttons: list[Button] = field(default_factory=list)
    asks: list[Ask] = field(default_factory=list)
    rest: list[Arguments] = field(default_factory=list)  # calls that wait for its questions
    hearsay: bool = False
    topic: str = ""  # within a turn, a later card on the same topic replaces an earlier one
    changed: bool = False
    documents: list[Arguments] = field(default_factory=list)  # see agentbot.attachments
    to: int | None = None  # a member other than the one who wrote
    secret: bool = False  # holds a code or a link that the model must not see
    for_model: bool = False  # a playbook, which the owner does not see

    @property
    def text(self) -> str:
        return plain(self.html)

    def stored(self) -> Arguments:
        """As JSON. Its questions have rows of their own by now."""
        return asdict(self) | {"asks": len(self.asks)}


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def plain(markup: str) -> str:
    return html.unescape(markup.replace("<b>", "").replace("</b>", ""))


def render(template: str, **facts: Any) -> str:
    """Templates are indented for reading; a line holding only `~` is an empty line."""
    lines = (line.strip() for line in render_to_string(f"cards/{template}.html", facts).split("\n"))
    return re.sub("\n{3,}", "\n\n", "\n".join("" if line == "~" else line for line in lines if line)).strip()


def shown(template: str, *buttons: Button, **facts: Any) -> Card:
    return Card(render(template, **facts), list(buttons))


def recorded(template: str, *buttons: Button, **facts: Any) -> Card:
    return Card(f"{RECORDED} {render(template, **facts)}", list(buttons), changed=True)


def said(text: str, *buttons: Button) -> Card:
    return Card(escape(text), list(buttons))


def noted(text: str, *buttons: Button) -> Card:
    return Card(f"{RECORDED} {escape(text)}", list(buttons), changed=True)


def first_few(rows: Sequence[Any], limit: int = 20) -> Arguments:
    """As much of a list as a phone can show, and how many more there are."""
    return {"rows": rows[:limit], "more": max(len(rows) - limit, 0)}


def undo_button(voucher: Voucher) -> Button:
    return Button(_("Undo"), "undo", {"entry": voucher.reference})


def link_button(label: str, url: str) -> Button:
    """Telegram opens the link; the terminal prints it."""
    return Button(label, "show_link", {"url": url})


def document(kind: str, shop_id: int, **details: object) -> Arguments:
    """A file to be made later, when its reply is sent."""
    return {"kind": kind, "shop": shop_id, **details}


def refusal(problem: str) -> Card:
    return said(f"⚠️ {problem}\n" + _("That was not recorded."))
