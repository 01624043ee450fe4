"""Standing wishes that the model is reminded of. They ride on every request, so there are few."""

from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from agentbot.models import Note
from store.books import Actor, open_books
from store.checks import check_text
from store.errors import Refused

MAX_NOTES = 12


def add_note(actor: Actor, text: str) -> str:
    actor.must_own(_("leave a standing note"))
    with open_books(actor) as shop:
        note, new = Note.objects.get_or_create(shop=shop, text=check_text(text, _("The note"), 200, required=True))
        if new and shop.notes.count() > MAX_NOTES:
            raise Refused(_("I keep at most {limit} notes. Tell me which to forget.").format(limit=MAX_NOTES))
        return note.text


def forget_note(actor: Actor, words: str) -> str:
    actor.must_own(_("forget a standing note"))
    with open_books(actor) as shop:
        notes = dict(shop.notes.values_list("pk", "text"))
        best = process.extractOne(words, notes, scorer=fuzz.partial_ratio, processor=str.casefold, score_cutoff=85)
        if not best:
            raise Refused(_("No note says “{words}”.").format(words=words))
        shop.notes.filter(pk=best[2]).delete()
        return best[0]
