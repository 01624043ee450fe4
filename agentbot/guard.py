"""The model's own text cannot pass for the books."""

import re
from decimal import Decimal

from agentbot.cards import RECORDED
from agentbot.models import Step, Update
from store.spoken import figures_in

_LIST_NUMBER = re.compile(r"^\s*\d{1,2}[.)]\s", re.MULTILINE)
_TICKS = re.compile(f"[{RECORDED}✔☑✓🗸]")
_RECENT_MESSAGES = 3


def invented_figures(update: Update, step: Step) -> set[Decimal]:
    """Figures from neither the owner nor this turn's tools. An earlier turn's result is stale, so it does not count."""
    stated = figures_in(_LIST_NUMBER.sub("", step.message["content"]))
    if not stated:
        return stated
    typed = (
        update.chat.updates.filter(member=update.member, pk__lte=update.pk)
        .exclude(kind=Update.Kind.TAP)
        .order_by("-pk")
    )
    sources = [
        # Its first line is the date and time, whose numbers would vouch for "10 kg".
        update.briefing.partition("\n")[2],
        *(part.text for part in update.with_parts),
        *typed.values_list("text", flat=True)[:_RECENT_MESSAGES],
        *update.calls.filter(step__lt=step.number).values_list("result", flat=True),
    ]
    return stated.difference(*(figures_in(source) for source in sources))


def own_words(text: str) -> str:
    return _TICKS.sub("", text).strip()
