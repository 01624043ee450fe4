"""What the model is sent. The fixed part never changes by a byte, so that providers can cache it."""

import json
from functools import cache
from importlib.resources import files
from itertools import takewhile

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from agentbot import photos
from agentbot.cards import Arguments
from agentbot.guard import invented_figures
from agentbot.in_hand import bill_in_hand
from agentbot.models import Call, Note, Update, Upload
from agentbot.questions import pending
from agentbot.records import Record, read_records
from agentbot.toolbox import EVERYDAY, TOOLS
from billing.models import Bill, BillLine
from billing.selectors.bills import open_bills
from store.compiled import compiled
from store.models import Member, Shop
from store.units import quantity

REMEMBERED_TURNS = 6
OLD_TEXT_LIMIT = 700
BRIEFED_BILLS, BRIEFED_LINES = 8, 40


@cache
def system_prompt() -> str:
    return files("agentbot").joinpath("prompt.md").read_text(encoding="utf-8").strip()


def schemas(*skills: str) -> list[Arguments]:
    return [
        tool.schema for skill in (EVERYDAY, *skills) for _name, tool in sorted(TOOLS.items()) if tool.skill == skill
    ]


def fixed_bytes() -> int:
    """The first message and the everyday tools, as compact JSON."""
    parts = ({"role": "system", "content": system_prompt()}, schemas())
    return sum(len(json.dumps(part, ensure_ascii=False, separators=(",", ":")).encode()) for part in parts)


def request(record: Record) -> tuple[list[Arguments], list[Arguments]]:
    """The messages and tools for this turn's next step."""
    earlier = _earlier_turns(record.update)
    messages: list[Arguments] = [{"role": "system", "content": system_prompt()}]
    for turn in earlier:
        messages += _replay(turn, old=True)
    # A user message, since it holds names that people typed and some providers allow only one system message.
    messages += [{"role": "user", "content": record.update.briefing}, *_replay(record, old=False)]
    return messages, schemas(*_loaded_skills([*earlier, record]))


def briefing(member: Member, update: Update) -> str:
    """The shop as it stands. A message that waited out a power cut means its own "today"."""
    shop, now = member.shop, timezone.localtime(update.sent_at if update.is_late else None)
    lines = [f"[Shop state, not the owner's words. Now: {now:%a %Y-%m-%d %H:%M}]"]
    if not member.is_owner:
        lines.append("The writer is staff.")
    if not shop.name:
        lines.append("The shop has no name yet, and the owner has been asked for it.")
    lines += [f"Standing note: {note}" for note in _notes(shop)]
    lines += _open_bills(member) or ["No bill is open."]
    number = 0
    for question in pending(member, update):
        labels = [f"{at}={option['label']}" for at, option in enumerate(question.options, number + 1)]
        number += len(labels)
        lines.append(f"Pending: {question.text}" + (f" Options: {'; '.join(labels)}" if labels else ""))
    return "\n".join(lines)


def _open_bills(member: Member) -> list[str]:
    active = bill_in_hand(member)
    bills = [active] if active and active.is_open else []
    bills += _other_bills(member.shop, [bill.pk for bill in bills])
    described = []
    for bill in bills:
        goods = "; ".join(f"{name} x {quantity(milli, unit)}" for name, milli, unit in _goods(bill))
        labels = " ".join(filter(None, [str(bill.token), bill.name, "(current)" if bill == active else ""]))
        described.append(f"Open bill {labels}: {goods or 'empty'}")
    return described


@compiled
def _notes(shop: Shop) -> QuerySet[Note, str]:
    return Note.objects.filter(shop=shop).values_list("text", flat=True)


@compiled
def _other_bills(shop: Shop, listed: list[int]) -> QuerySet[Bill]:
    return open_bills(shop).exclude(pk__in=listed)[:BRIEFED_BILLS]


@compiled
def _goods(bill: Bill) -> QuerySet[BillLine, tuple[str, int, str]]:
    lines = BillLine.objects.filter(bill=bill)
    return lines.values_list("product__name", "quantity_milli", "product__unit")[:BRIEFED_LINES]


@compiled
def _latest(chat_id: int, member_id: int | None, before: int) -> QuerySet[Update]:
    # Unless the chat is a range, PostgreSQL may walk back through every chat's messages. SQLite would sort them all.
    in_chat = Q(chat=chat_id) if connection.vendor == "sqlite" else Q(chat__gte=chat_id, chat__lte=chat_id)
    earlier = Update.objects.filter(in_chat, member=member_id, pk__lt=before, part_of=None)
    return earlier.order_by("-chat_id", "-pk")[:REMEMBERED_TURNS]


def _earlier_turns(update: Update) -> list[Record]:
    """Whole turns only: a result without its call is refused by every provider."""
    turns = takewhile(lambda turn: not turn.starts_afresh, _latest(update.chat_id, update.member_id, update.pk))
    return read_records(list(turns)[::-1])


def _replay(record: Record, *, old: bool) -> list[Arguments]:
    update, steps, limit = record.update, record.steps, OLD_TEXT_LIMIT if old else None
    if direct := record.call_at(0, 0):
        did = f"tapped {update.text.partition(' ')[2]}" if update.kind == Update.Kind.TAP else f"sent {update.text}"
        return [{"role": "user", "content": f"[The owner {did[:limit]} and saw: {direct.result[:limit]}]"}]
    if old and not steps:
        # It was never acted on, and must not be taken for something still to do.
        return []
    words = "\n".join(filter(None, map(_words, update.with_parts)))[:limit]
    pictures = [] if old or not update.is_hearsay else _pictures(update)
    messages: list[Arguments] = [
        {"role": "user", "content": [{"type": "text", "text": words}, *pictures] if pictures else words}
    ]
    for step in steps:
        if requests := step.message.get("tool_calls"):
            messages.append(step.message | {"content": step.message["content"] or None, "model": step.model})
            for position, asked in enumerate(requests):
                call = record.call_at(step.number, position)
                result = (
                    (call.result if call.tool == "skill" else call.result[:limit]) if call else "Failed, nothing done."
                )
                messages.append({"role": "tool", "tool_call_id": asked["id"], "content": result})
        elif not old:
            # The turn went on after text, so the guard must have stopped it.
            figures = ", ".join(sorted(map(str, invented_figures(update, step))))
            correction = f"[Not sent: {figures} came from neither the owner nor a tool. Call a tool, or omit figures.]"
            messages += [step.message | {"model": step.model}, {"role": "user", "content": correction}]
        elif step == steps[-1] and step.message["content"] and not invented_figures(update, step):
            messages.append({"role": "assistant", "content": step.message["content"][:limit]})
    return messages


def _words(part: Update) -> str:
    marks = {
        "[Forwarded, not the owner's words]": part.forwarded,
        "[Voice note, perhaps misheard]": part.kind == Update.Kind.VOICE,
        "[Photo: a list is a bill, a supplier's invoice is receive]": part.kind == Update.Kind.PHOTO,
    }
    return " ".join(
        [*(mark for mark, applies in marks.items() if applies), part.text, "[End of forward]" * part.forwarded]
    ).strip()


def _pictures(update: Update) -> list[Arguments]:
    sent = Upload.objects.filter(update__in=update.with_parts, update__kind=Update.Kind.PHOTO).order_by("pk")
    return [
        {"type": "text", "text": f"[Barcode {each.barcode}]"}
        if each.barcode
        else {"type": "image_url", "image_url": {"url": photos.as_data_url(bytes(each.content))}}
        for each in sent
    ]


def _loaded_skills(turns: list[Record]) -> list[str]:
    """A skill's result starts with its name."""
    loads = [call for turn in turns for call in turn.calls if call.tool == "skill"]
    return sorted({call.result.partition("\n")[0] for call in loads if call.status == Call.Status.DONE})
