"""The model loop. A resumed turn replays its saved responses: a model asked again would sell twice."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot import companions, model, prompt
from agentbot.answers import Unavailable
from agentbot.calls import Turn, run_call, skip_call
from agentbot.cards import Button, Card, said
from agentbot.guard import invented_figures, own_words
from agentbot.models import Call, Chat, Step, Update
from agentbot.telegram.client import show_typing

MAX_STEPS = 5
MAX_CALLS = 30


def converse(turn: Turn) -> list[Card]:
    update = turn.update
    update.briefing = update.briefing or prompt.briefing(turn.member, update)
    saved = {step.number: step for step in update.steps.all()}
    for number in range(1, MAX_STEPS + 1):
        try:
            step = saved.get(number) or _ask(turn, number)
        except Unavailable as trouble:
            return [stall(update, trouble)]
        if step.message.get("tool_calls"):
            if _run_in_order(turn, step):
                return []
        elif not invented_figures(update, step):
            return _closing_words(update, step.message["content"])
    apology = _("I could not work that out. Please say it another way.")
    return [said(f"⚠️ {apology} {what_was_recorded(update)}")]


def stall(update: Update, trouble: Unavailable) -> Card:
    update.stalled = True
    advice = _("/bill, /stock, /paid and the other commands in /help work without it.")
    return said(
        f"⚠️ {trouble} {what_was_recorded(update)} {advice}", Button(_("Retry"), "retry", {"message": update.pk})
    )


def what_was_recorded(update: Update) -> str:
    if update.calls.filter(changed=True).exists():
        return _("Only what is shown above was recorded.")
    return _("Nothing was recorded.")


def _ask(turn: Turn, number: int) -> Step:
    update = turn.update
    if Step.objects.filter(shop=turn.member.shop_id, day=timezone.localdate()).count() >= settings.KIRANA_DAILY_CALLS:
        raise Unavailable(_("This shop has used all of today's model calls (KIRANA_DAILY_CALLS)."))
    if update.chat.channel == Chat.Channel.TELEGRAM:
        show_typing(update.chat.address)
    answer = model.ask(*prompt.request(update))
    if number == 1 and companions.has_late_part(update):
        raise companions.MoreCame
    if len(answer.message.get("tool_calls", ())) > MAX_CALLS:
        raise Unavailable(_("That is more than {limit} things in one message.").format(limit=MAX_CALLS))
    with transaction.atomic():
        turn.lease.renew()
        update.save(update_fields=["briefing"])
        return Step.objects.create(update=update, shop=turn.member.shop, number=number, **answer._asdict())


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


def _closing_words(update: Update, text: str) -> list[Card]:
    lines = [f"💬 {words}"] if (words := own_words(text)) else []
    final = update.calls.last()
    unfinished = final is not None and final.status in (Call.Status.MALFORMED, Call.Status.SKIPPED)
    if unfinished or not update.calls.filter(changed=True).exists():
        if not lines and not update.calls.exclude(cards=[]).exists():
            lines.append(_("I did not understand that."))
        if lines or unfinished:
            lines.append(f"({what_was_recorded(update)})")
    return [said("\n".join(lines))] if lines else []
