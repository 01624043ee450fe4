"""The model loop. A resumed turn replays its saved responses: a model asked again would sell twice."""

from django.db import transaction
from django.utils.translation import gettext as _

from agentbot import model, prompt
from agentbot.calls import Turn, run_call
from agentbot.cards import Card, said
from agentbot.guard import invented_figures, own_words
from agentbot.models import Call, Chat, Step, Update
from agentbot.telegram.client import show_typing

MAX_STEPS = 5
MAX_CALLS = 30


def converse(turn: Turn) -> list[Card]:
    update = turn.update
    update.briefing = update.briefing or prompt.briefing(turn.member, update)
    saved = {step.number: step for step in update.steps.all()}
    calls: list[Call] = []
    for number in range(1, MAX_STEPS + 1):
        try:
            step = saved.get(number) or _ask(turn, number)
        except model.Unavailable as trouble:
            advice = _("The commands in /help work without it.")
            return [said(f"⚠️ {trouble} {what_was_recorded(update)} {advice}")]
        if step.message.get("tool_calls"):
            calls = _run_in_order(turn, step)
            if _ends_turn(calls):
                return []
        elif not invented_figures(update, step):
            return _closing_words(update, step.message["content"], calls)
    return [said(f"⚠️ {_('I could not work that out. Please say it another way.')} {what_was_recorded(update)}")]


def what_was_recorded(update: Update) -> str:
    if update.calls.filter(changed=True).exists():
        return _("Only what is shown above was recorded.")
    return _("Nothing was recorded.")


def _ask(turn: Turn, number: int) -> Step:
    update = turn.update
    if update.chat.channel == Chat.Channel.TELEGRAM:
        show_typing(update.chat.address)
    answer = model.ask(*prompt.request(update))
    if len(answer.message.get("tool_calls", ())) > MAX_CALLS:
        raise model.Unavailable(_("That is more than {limit} things in one message.").format(limit=MAX_CALLS))
    with transaction.atomic():
        turn.lease.renew()
        update.save(update_fields=["briefing"])
        return Step.objects.create(update=update, number=number, **answer._asdict())


def _run_in_order(turn: Turn, step: Step) -> list[Call]:
    """A call that does not finish stops the rest: "undo, then charge 50" must not half happen unnoticed."""
    calls: list[Call] = []
    for position, request in enumerate(step.message["tool_calls"]):
        stopped = bool(calls) and calls[-1].status != Call.Status.DONE
        function = request["function"]
        calls.append(run_call(turn, step.number, position, function["name"], function["arguments"], skip=stopped))
    return calls


def _ends_turn(calls: list[Call]) -> bool:
    """A question with its buttons is a whole reply too: another call would only reword it."""
    final = calls[-1]
    return final.last and bool(final.cards) and final.status in (Call.Status.DONE, Call.Status.ASKED)


def _closing_words(update: Update, text: str, calls: list[Call]) -> list[Card]:
    lines = [f"💬 {words}"] if (words := own_words(text)) else []
    unfinished = any(call.status in (Call.Status.MALFORMED, Call.Status.SKIPPED) for call in calls)
    if unfinished or not update.calls.filter(changed=True).exists():
        if not lines and not update.calls.exclude(cards=[]).exists():
            lines.append(_("I did not understand that."))
        if lines or unfinished:
            lines.append(f"({what_was_recorded(update)})")
    return [said("\n".join(lines))] if lines else []
