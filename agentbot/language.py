"""Which language a member is answered in. It follows what they write, unless they have asked for one."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from store.errors import Refused
from store.models import Member

SCRIPTS = {"hi": re.compile("[\u0900-\u0963]+"), "ta": re.compile("[\u0b80-\u0be5]+")}
NAMES = {"hindi": "hi", "हिंदी": "hi", "tamil": "ta"} | {name.casefold(): code for code, name in settings.LANGUAGES}


def language_of(text: str) -> str | None:
    """None where it shows nothing, as in "2 maggi", so that a bare order changes nobody's language."""
    words = re.findall("[a-z]+", text.casefold().replace("'", ""))
    signs = Counter({code: len(script.findall(text)) for code, script in SCRIPTS.items()})
    signs.update(_marks()[word] for word in words if word in _marks())
    (first, most), (_second, next_most) = signs.most_common(2)
    return first if most > next_most else None


def follow_language(member: Member, text: str) -> None:
    language = None if member.language_is_fixed else language_of(text)
    if language and language != member.language:
        _speak(member, language, fixed=False)


def fix_language(member: Member, name: str) -> None:
    """With no name, follow what they write again."""
    if name and name.casefold() not in NAMES:
        raise Refused(_("I speak English, Hindi, Hinglish and Tamil."))
    _speak(member, NAMES[name.casefold()] if name else member.language, fixed=bool(name))


def _speak(member: Member, language: str, *, fixed: bool) -> None:
    member.language, member.language_is_fixed = language, fixed
    member.save(update_fields=["language", "language_is_fixed"])
    translation.activate(language)  # the turn's own override puts it back


@cache
def _marks() -> dict[str, str]:
    rows = files("agentbot").joinpath("data/language_marks.tsv").read_text(encoding="utf-8").splitlines()
    return {word: row.split()[0] for row in rows if not row.startswith("#") for word in row.split()[1:]}
