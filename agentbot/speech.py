"""A voice note's words."""

import logging

from django.conf import settings
from django.utils.translation import gettext as _
lazy import openai

from agentbot import model
from agentbot.answers import Unavailable
from agentbot.inbox import MAX_TEXT
from agentbot.models import Update
from agentbot.uploads import download
from store.checks import printable
from store.errors import Refused

MAX_SECONDS = 120
MAX_MEGABYTES = 2

log = logging.getLogger(__name__)


def transcriber() -> model.Provider | None:
    """Its own provider or, with none set, the model's. A key is only ever sent to the address it was given with."""
    url, key = settings.KIRANA_SPEECH_URL, settings.KIRANA_SPEECH_KEY
    if not (url or key):
        url, key = settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY
    return model.Provider(url, key, settings.KIRANA_SPEECH_MODEL) if url or key else None


def transcribe(update: Update) -> str:
    voice, provider = update.file or {}, transcriber()
    if not provider:
        raise Refused(_("Voice notes need OPENAI_API_KEY or KIRANA_SPEECH_URL. Please type it."))
    if voice["seconds"] > MAX_SECONDS:
        raise Refused(_("That voice note is too long: the limit is two minutes."))
    # Telegram calls it .oga, which some providers refuse.
    file = ("voice.ogg", download(voice, MAX_MEGABYTES), "audio/ogg")
    try:
        heard = provider.client.audio.transcriptions.create(model=provider.model, file=file, timeout=model.patience())
    except (openai.OpenAIError, ValueError) as error:
        log.warning("Transcription failed: %s", str(error)[:500])
        raise Unavailable(_("I could not get that voice note transcribed.")) from error
    if not (words := printable(str(getattr(heard, "text", None) or "")).strip()[:MAX_TEXT]):
        raise Refused(_("I heard no words in that voice note."))
    return words
