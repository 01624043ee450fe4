"""The model loop. A resumed turn replays its saved responses: a model asked again would sell twice."""

from contextlib import nullcontext
from datetime import date

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot import companions, model, prompt
from agentbot.answers import Unavailable
from agentbot.calls import Turn, run_call, skip_call
from agentbot.cards import Button, Card, said
from agentbot.guard import invented_figures, own_words
from agentbot.models import Call, Chat, Step
from agentbot.records import Record, TakeAgain
from agentbot.telegram.client import typing
from store.compiled import compiled
from store.services.rows import save_fields

MAX_STEPS = 5
MAX_CALLS = 30


def converse(turn: Turn) -> list[Card]:
    update = turn.update
    update.briefing = update.briefing or prompt.briefing(turn.member, update)
    saved = {step.number: step for step in turn.record.steps}
    for number in range(1, MAX_STEPS + 1):
        try:
            step = saved.get(number) or _ask(turn, number)
        except Unavailable as trouble:
            return [stall(turn.record, trouble)]
        if step.message.get("tool_calls"):
            if _run_in_order(turn, step):
                return []
        elif not invented_figures(update, step):
            return _closing_words(turn.record, step.message["content"])
    apology = _("I could not work that out. Please say it another way.")
    return [said(f"⚠️ {apology} {what_was_recorded(turn.record)}")]


def stall(record: Record, trouble: Unavailable) -> Card:
    record.update.stalled = True
    advice = _("/bill, /stock, /paid and the other commands in /help work without it.")
    return said(
        f"⚠️ {trouble} {what_was_recorded(record)} {advice}", Button(_("Retry"), "retry", {"message": record.update.pk})
    )


def what_was_recorded(record: Record) -> str:
    if record.changed:
        return _("Only what is shown above was recorded.")
    return _("Nothing was recorded.")


def _ask(turn: Turn, number: int) -> Step:
    update = turn.update
    if sum(_calls_made(turn.member.shop_id, timezone.localdate())) >= settings.KIRANA_DAILY_CALLS:
        raise Unavailable(_("This shop has used all of today's model calls (KIRANA_DAILY_CALLS)."))
    with typing(update.chat.address) if update.chat.channel == Chat.Channel.TELEGRAM else nullcontext():
        answer = model.ask(*prompt.request(turn.record))
    if number == 1 and companions.has_late_part(update):
        raise TakeAgain  # this answer is to half a message, so it is dropped unsaved
    if len(answer.message.get("tool_calls", ())) > MAX_CALLS:
        raise Unavailable(_("That is more than {limit} things in one message.").format(limit=MAX_CALLS))
    with turn.lease.writing():
        save_fields(update, "briefing")
        step = Step.objects.create(update=update, shop=turn.member.shop, number=number, **answer._asdict())
    turn.record.steps.append(step)
    return step


@compiled
def _calls_made(shop_id: int, day: date) -> QuerySet[Step, int]:
    that_day = Step.objects.filter(shop=shop_id, day=day).order_by().values("day")
    return that_day.annotate(count=Count("*")).values_list("count", flat=True)


def _run_in_order(turn: Turn, step: Step) -> bool:
    """Returns whether the turn is over. A call that does not finish stops the rest, so none half happens unnoticed."""
    requests = [request["function"] for request in step.message["tool_calls"]]
    for position, request in enumerate(requests):
        rest = requests[position + 1 :]
        call = run_call(turn, step.number, position, request["name"], request["arguments"], rest=rest)
        if call.status not in (Call.Status.DONE, Call.Status.REPEATED):
            for later, skipped in enumerate(rest, position + 1):
                skip_call(turn, later, skipped["name"], call)
            break
    if call.status == Call.Status.WAITING or (call.status == Call.Status.REPEATED and len(requests) == 1):
        return True
    # A question with its buttons is a whole reply too: another call would only reword it.
    answered = call.status in (Call.Status.DONE, Call.Status.ASKED) and bool(call.cards)
    return call.last and not rest and (answered or call.status == Call.Status.REPEATED)


def _closing_words(record: Record, text: str) -> list[Card]:
    lines = [f"💬 {words}"] if (words := own_words(text)) else []
    final = record.calls[-1] if record.calls else None
    unfinished = final is not None and final.status in (Call.Status.MALFORMED, Call.Status.SKIPPED)
    if unfinished or not record.changed:
        if not lines and not any(call.cards for call in record.calls):
            lines.append(_("I did not understand that."))
        if lines or unfinished:
            lines.append(f"({what_was_recorded(record)})")
    return [said("\n".join(lines))] if lines else []
