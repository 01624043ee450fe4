"""Deciding a pending question. Only a person's tap, or their very next message, can."""

from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from agentbot.cards import Arguments, Button, Card, Option, escape, refusal, said
from agentbot.dispatch import HEARSAY, Malformed, read_call, ready
from agentbot.in_hand import bill_in_hand
from agentbot.models import Question
from agentbot.questions import QUESTION_LIFE, hold_back, not_done, pending, unanswered
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from store.books import open_books
from store.errors import Refused
from store.resolver import name_key
from store.selectors.catalogue import resolve
from store.services.products import set_alias


@tool()
def answer(ctx: Context, option: int) -> list[Card]:
    """The owner just chose this pending option."""
    if ctx.hearsay:
        raise Refused(_("A forward or a photo cannot answer a question."))
    questions = pending(ctx.actor.member, ctx.update)
    choices = [(question, at) for question in questions for at in range(len(question.options))]
    if not 1 <= option <= len(choices):
        raise Refused(
            _("No question is waiting for that answer. Only the owner can answer, by a tap or a new message.")
        )
    question, number = choices[option - 1]
    if question.answered_at and not question.answered_by:
        # An earlier answer in this message has moved it to a newer card.
        moved = unanswered(ctx.actor.member).filter(update=ctx.update, topic=question.topic, text=question.text)
        question = moved.first() or question
    return _decide(ctx, question, number)


@tool(BUTTONS_ONLY)
def choose(ctx: Context, question: int, option: int) -> list[Card]:
    member = ctx.actor.member
    asked = Question.objects.filter(pk=question, member__shop=member.shop_id).first()
    is_theirs = asked and (member.is_owner if asked.owners_only else asked.member == member)
    if not (asked and is_theirs and option in range(len(asked.options))):
        raise Refused(_("That is not yours to answer."))
    return _decide(ctx, asked, option)


def _decide(ctx: Context, question: Question, number: int) -> list[Card]:
    actor = ctx.actor
    with open_books(actor):
        question.refresh_from_db()
        if question.asked_at <= timezone.now() - QUESTION_LIFE and not question.answered_by:
            raise Refused(_("That question has expired. Say it again."))
        if question.answered_at:
            return [said(_("That is already settled, so nothing more was recorded."))]
        if not question.member.active:
            problem = _("{name} is no longer a member, so nothing was recorded.")
            raise Refused(problem.format(name=question.member.name))
        # The questions that one message raised about a bill share its rest, and the last to be answered runs it.
        others = unanswered(question.member).filter(update=question.update_id, topic=question.topic).exclude(options=[])
        holder = (question.topic and not question.rest and others.exclude(rest=[]).first()) or question
        moved_on = bool(holder.rest) and _has_moved_on(holder)
        question.answered_at, question.answered_by = timezone.now(), ctx.update.pk
        question.save(update_fields=["answered_at", "answered_by"])
        option = Option(**question.options[number])
        # It runs as whoever asked, so the entry is theirs and its card shows only what they may see.
        asker = replace(actor, member=question.member, granted=frozenset(option.grants))
        lesson = _learn(ctx, question, option)
        if option.tool:
            hearsay = question.hearsay and HEARSAY not in option.grants
            cards = ready(
                replace(ctx, actor=asker, answering=question, hearsay=hearsay), option.tool, option.arguments
            )()
        else:
            cards = [said(_("All right. Nothing was recorded."))]
        stopped = option.declines or not option.tool
        if holder.rest and (stopped or not others.exclude(rest=[]).exists()):
            others.update(rest=[])
            later = replace(ctx, actor=replace(asker, granted=frozenset()), hearsay=question.hearsay)
            _go_on(later, cards, holder.rest, stopped=stopped, moved_on=moved_on)
        if question.member == actor.member:
            cards[0].html = "\n".join(filter(None, [cards[0].html, lesson.html]))
            cards[0].buttons += lesson.buttons
            return cards
        verdict = _("{name} approved it.") if option.grants else _("{name} said no.")
        cards[0].html = f"{escape(verdict.format(name=actor.member.name))}\n{cards[0].html}".strip()
        told = said(_("Told {name}: {answer}.").format(name=question.member.name, answer=option.label))
        return [told, *(replace(card, to=card.to or question.member_id) for card in cards)]


def _has_moved_on(question: Question) -> bool:
    """Whether the bill in hand is no longer the one, or as it was, when the rest of the message was put off."""
    held, waiting = bill_in_hand(question.member), question.rest[0]
    if waiting.get("moved_on") or waiting.get("in_hand") != (held and held.pk):
        return True
    return held is not None and held.touched_at > question.asked_at


def _go_on(ctx: Context, cards: list[Card], rest: list[Arguments], *, stopped: bool, moved_on: bool) -> None:
    """Run the calls that waited for the answer, adding their cards, until one asks or is refused."""
    for position, request in enumerate(rest):
        if not stopped and hold_back(cards, [each | {"moved_on": moved_on} for each in rest[position:]]):
            for card in cards:
                card.hearsay = ctx.hearsay
            return
        if stopped or any(card.asks for card in cards):
            cards.append(not_done(request["of"]))
            return
        try:
            name = request["name"]
            arguments, _last = read_call(name, request["arguments"])
            if _is_out_of_date(name, arguments, moved_on=moved_on):
                cards.append(not_done(request["of"]))
                return
            cards += ready(ctx, name, arguments)()
            if name == "bill":
                moved_on = ctx.actor.member != ctx.update.member  # an owner's answer puts no bill in the staff's hand
        except (Refused, Malformed) as problem:
            cards.append(refusal(str(problem) if isinstance(problem, Refused) else _("I misread the next part.")))
            stopped = True


def _is_out_of_date(name: str, arguments: Arguments, *, moved_on: bool) -> bool:
    """A "yes", an "undo" or a "done" meant the question, entry or bill of its own moment."""
    if name == "bill":
        items = arguments.get("items")
        only_adds = isinstance(items, list) and all(
            isinstance(item, dict) and str(item.get("op") or "add").lower() == "add" for item in items
        )
        return moved_on and not (items and only_adds and not arguments.get("bill"))
    return name == "answer" or (name == "undo" and not arguments.get("entry"))


def _learn(ctx: Context, question: Question, option: Option) -> Card:
    """A spelling that fits only one product is remembered. Another choice may be for today alone, so it is offered."""
    if not (option.product and ctx.actor.member.is_owner and question.member == ctx.actor.member):
        return Card()
    product = ctx.shop.products.get(pk=option.product)
    found = resolve(ctx.shop, option.said)
    if len(option.said) > 100 or found.verdict == "match" or name_key(option.said) == product.key:
        return Card()
    remember = {"what": "default", "value": option.said}
    facts = {"word": option.said, "name": product.name}
    if found.verdict == "ask" and len(found.ids) == 1:
        set_alias(ctx.actor, option.said, product)
        forget = Button(_("Forget “{word}”").format(**facts), "remember", remember | {"forget": True})
        return said(_("From now on “{word}” means {name}.").format(**facts), forget)
    always = _("Always: {word} = {name}").format(**facts)
    return Card(buttons=[Button(always, "remember", remember | {"product": product.reference})])
