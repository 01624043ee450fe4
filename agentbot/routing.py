"""What each kind of message leads to. Plain language, typed or spoken, always goes to the model."""

from django.conf import settings
from django.utils.translation import gettext as _

from agentbot import companions, model, outbox, slash, speech, uploads
from agentbot.answers import Unavailable
from agentbot.calls import Turn, run_call
from agentbot.cards import Arguments, Card, refusal, said
from agentbot.inbox import MAX_TEXT
from agentbot.language import follow_language
from agentbot.loop import converse, stall
from agentbot.models import Update
from store.errors import Refused

Kind = Update.Kind


def answer(turn: Turn) -> list[Card]:
    """Run the message's calls. Returns only the closing words, since the calls keep their own cards."""
    update = turn.update
    if update.kind == Kind.OTHER:
        return [
            said(_("I can read text, voice notes, photos and lists in a file, but not that. Nothing was recorded."))
        ]
    if update.kind == Kind.FLOOD:
        words = _(
            "That is over {limit} messages in a minute. Nothing was recorded from “{message}” to that minute's end."
        )
        return [said("⚠️ " + words.format(limit=int(settings.KIRANA_MESSAGES_A_MINUTE), message=update.text[:60]))]
    if len(update.text) > MAX_TEXT:
        return [refusal(_("That message is too long: the limit is {limit} letters.").format(limit=MAX_TEXT))]
    if turn.record.call_at(0, 0):
        return []
    try:
        if not turn.record.steps:
            companions.gather(update, turn.lease)
            _read_files(turn)
        direct = _direct_call(turn)
    except Refused as problem:
        return [refusal(str(problem))]
    except Unavailable as trouble:
        return [stall(turn.record, trouble)]
    if direct:
        run_call(turn, 0, 0, *direct)
        return []
    follow_language(turn.member, " ".join(part.text for part in update.with_parts if not part.forwarded))
    if model.is_set_up() or turn.record.steps:
        return converse(turn)
    return [said(_("To use plain words, set OPENAI_API_KEY and restart; until then, /help lists what works."))]


def _read_files(turn: Turn) -> None:
    for part in turn.update.with_parts:
        if part.kind == Kind.VOICE and not part.text:
            part.text = speech.transcribe(part)
            turn.lease.save(part, "text")
        elif part.kind in (Kind.PHOTO, Kind.FILE):
            uploads.fetch(part, turn.member, turn.lease)


def _direct_call(turn: Turn) -> tuple[str, Arguments] | None:
    update, parts = turn.update, turn.update.with_parts
    if update.kind == Kind.TAP:
        return outbox.pressed(update)
    if update.kind == Kind.EDIT:
        return "offer_correction", {}
    if update.kind == Kind.FILE:
        return "import_file", {"upload": update.upload.pk, "caption": update.text[:300]}
    if update.forwarded:
        return None
    if update.text.startswith("/") and update.kind != Kind.VOICE:
        return slash.read(turn.member, "\n".join(part.text for part in parts if not part.forwarded))
    if all(part.kind == Kind.PHOTO and part.upload.barcode and not part.text for part in parts):
        return "scan", {"codes": [part.upload.barcode for part in parts]}
    if update.kind == Kind.TEXT and not turn.member.shop.name and not model.is_set_up():
        # A new owner has just been asked the shop's name, and there is no model to read the answer.
        return "remember", {"what": "shop_name", "value": update.text}
    return None
