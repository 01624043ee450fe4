"""The translations, and answering each member in their own language."""

import ast
import gettext
import io
import re
import runpy
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.utils import timezone, translation

from agentbot.language import language_of
from store.models import Member
from tests.chat.conftest import tick
from tests.fakes.model import last

ROOT = Path(__file__).parents[2]
SCRIPT = runpy.run_path(str(ROOT / "bin/lib/catalogues.py"))
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%\(\w+\)s|%%")
KEPT = re.compile(r"(?<![\w}])/[a-z]+|[A-Z]+_[A-Z_]+|GSTIN|GST|MRP|HSN|UPI|PDF|\d+")


@pytest.fixture(params=["hi", "hin_Latn", "ta"])
def po(request):
    return ROOT / "agentbot/locale" / request.param / "LC_MESSAGES/django.po"


def entries(text):
    return [message for message in read_po(io.StringIO(text)) if message.id]


def pairs(po):
    """Each English string with its translation, plural forms included."""
    for message in entries(po.read_text("utf-8")):
        yield from (
            zip(message.id, message.string, strict=True) if message.pluralizable else [(message.id, message.string)]
        )


@pytest.fixture(scope="module")
def in_scope():
    if not shutil.which("xgettext"):
        pytest.skip("xgettext is not installed; it comes with gettext")
    return {message.id for message in entries(SCRIPT["extract"]())}


def test_the_catalogue_holds_exactly_the_strings_that_reach_the_chat(po, in_scope):
    assert {message.id for message in entries(po.read_text("utf-8"))} == in_scope, "run bin/translate"


def test_no_string_hides_from_xgettext_inside_an_f_string():
    hidden = [
        f"{path}:{node.lineno}"
        for path, text in SCRIPT["sources"]().items()
        if path.suffix == ".py"
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FormattedValue) and re.search(r"\b_\(", ast.unparse(node.value))
    ]
    assert hidden == []


def test_no_translation_is_empty_or_fuzzy(po):
    assert [english for english, ours in pairs(po) if not ours.strip()] == []
    assert [message.id for message in entries(po.read_text("utf-8")) if message.fuzzy] == []


def test_a_translation_keeps_its_placeholders_commands_and_figures(po):
    for english, ours in pairs(po):
        assert sorted(PLACEHOLDER.findall(ours)) == sorted(PLACEHOLDER.findall(english)), english
        assert set(KEPT.findall(ours)) >= set(KEPT.findall(english)), english


def test_a_question_stays_a_question_and_nothing_passes_for_markup_or_a_record(po):
    for english, ours in pairs(po):
        assert ours.endswith("?") == english.endswith("?"), english
        assert not re.search("[<>&✅०-९௦-௯]", ours), english


def test_the_compiled_catalogue_matches_its_source(po):
    compiled = gettext.GNUTranslations(io.BytesIO(po.with_suffix(".mo").read_bytes()))
    for message in entries(po.read_text("utf-8")):
        if message.pluralizable:
            assert tuple(compiled.ngettext(*message.id, count) for count in (1, 2)) == message.string
        else:
            assert compiled.gettext(message.id) == message.string, "run bin/translate"


MESSAGES = {
    "en": [
        "put 500 on Ramesh's khata",
        "sold 2kg atta, 1 ghee and 250g jeera",
        "how much toor daal is left?",
        "Sharma ji paid 300, rest udhaar",
        "Ramesh took 200 udhaar",
        "send Murugan anna his hisaab",
        "how much चीनी is left?",
    ],
    "hin-latn": [
        "Ramesh ne 500 diye",
        "Ramesh se 500 mile",
        "Ramesh ko 500 udhaar diya",
        "Ramesh ke 500 jama",
        "300 diye, baaki likh lo",
        "do Maggi dedo",
        "500 kal dega",
        "hisaab saaf",
        "is bill mein 2 Close Up daalo",
        "Ramesh ne 200 diye the",
    ],
    "hi": ["2 किलो चीनी 56 रुपए किलो", "Maggi का stock कितना है?"],
    "ta": ["Murugan 500 kuduthaar", "Muruganukku 500 kuduthen", "kanakkula ezhudhu", "அரை கிலோ sugar"],
    None: [
        "2 maggi",
        "२ maggi",
        "20 ka jeera",
        "3 Parle-G 10 wala",
        "1kg toor daal",
        "1 Close Up",
        "2 Head and Shoulders",
        "Ramesh khata",
        "Ramesh udhaar 500",
        "740 phone pe",
        "done",
    ],
}


@pytest.mark.parametrize(("language", "text"), [(code, text) for code, texts in MESSAGES.items() for text in texts])
def test_a_short_message_shows_its_language_or_none(language, text):
    assert language_of(text) == language


def test_no_word_marks_two_languages():
    rows = (ROOT / "agentbot/data/language_marks.tsv").read_text("utf-8").splitlines()
    words = [word for row in rows if not row.startswith("#") for word in row.split()[1:]]
    assert len(words) == len(set(words))


@pytest.fixture
def phone(phone):
    """Following what its owner writes, as a real one does."""
    Member.objects.update(language_is_fixed=False)
    return phone


TWO_MAGGI = last("bill", items=[{"item": "maggi", "qty": "2"}])


@pytest.mark.parametrize(
    ("text", "total", "buttons"),
    [
        ("दो मैगी का बिल बनाओ", "कुल ₹28 · नकद", ["पूरा करें: नकद", "UPI", "खाता", "कैंसल"]),
        ("do maggi ka bill banao", "Bill · khula", ["Done: Cash", "UPI", "Khata", "Cancel"]),
        ("ரெண்டு மேகி பில் போடு", "மொத்தம் ₹28 · ரொக்கம்", ["பில் முடி: ரொக்கம்", "UPI", "கணக்கு", "ரத்து"]),
    ],
)
def test_a_card_and_its_buttons_come_in_the_messages_language_with_one_model_call(phone, model, text, total, buttons):
    assert total in phone.say(text, TWO_MAGGI)
    assert (phone.buttons, len(model.requests)) == (buttons, 1)
    assert translation.get_language() == "en"


@pytest.mark.parametrize(
    ("text", "owes", "refused"),
    [
        ("रमेश ने 200 दिए", "Ramesh से पहले ₹500 लेने थे, अब ₹300 लेने हैं।", "यह दर्ज नहीं हुआ।"),
        ("Ramesh ne 200 diye", "Ramesh se pehle ₹500 lene the, ab ₹300 lene hain.", "Iski entry nahi hui."),
        ("Ramesh 200 kuduthaar", "Ramesh தர வேண்டிய பாக்கி முன்பு ₹500, இப்போது ₹300.", "இது பதிவாகவில்லை."),
    ],
)
def test_a_payment_and_a_refusal_come_in_that_language(phone, text, owes, refused):
    phone.say("/credit Ramesh 500")
    assert owes in phone.say(text, last("khata", name="Ramesh", do="got", amount=200))
    assert phone.say("/credit Ramesh 0").endswith(refused)


def test_a_bare_order_a_command_and_a_tap_leave_the_language_alone(phone):
    phone.say("दो मैगी", TWO_MAGGI)
    assert "बिल 2 · खुला" in phone.say("2 maggi", TWO_MAGGI)
    assert "बिक्री हुई" in phone.tap("UPI")
    assert "खर्च हुए" in phone.say("/expense 180 tea for the staff")
    assert "Total ₹28" in phone.say("make a bill for 2 maggi", TWO_MAGGI)


def test_a_language_that_was_asked_for_stays_until_it_is_freed(phone):
    assert "இனி தமிழில்" in phone.say("/language tamil")
    assert "மொத்தம் ₹28" in phone.say("दो मैगी", TWO_MAGGI)
    phone.say("/language auto")
    assert "बिल 2 · खुला" in phone.say("दो मैगी और", TWO_MAGGI)


def test_two_members_of_one_shop_each_get_their_own(phone, helper):
    helper.say("/language auto")
    phone.say("दो मैगी", TWO_MAGGI)
    helper.say("ரெண்டு மேகி", TWO_MAGGI)
    assert "कुल ₹28" in phone.say("/done")
    assert "மொத்தம் ₹28" in helper.say("/done")


def test_reminders_come_in_the_owners_language(phone, time_machine):
    time_machine.move_to("2027-01-02 06:30Z")
    for command in ("/language hindi", "/credit Ramesh 500", "/bill 2 maggi", "/schedules"):
        phone.say(command)
    time_machine.move_to(timezone.now() + timedelta(days=8))
    heard = phone.after(tick)
    assert "उधार की याद · ₹500 लेने हैं\nRamesh · ₹500 · 8 दिन" in heard
    assert "यह बिल अभी खुला है।" in heard


@pytest.mark.parametrize(
    ("language", "when", "next_one"),
    [("hindi", "हर सोमवार 9:00 pm", "सोम 6 सितंबर"), ("tamil", "ஒவ்வொரு திங்கள் 9:00 pm", "திங்கள் 6 செப்")],
)
def test_dates_are_translated_and_evening_is_told_from_morning(phone, time_machine, language, when, next_one):
    time_machine.move_to("2027-09-01 06:30Z")
    phone.say(f"/language {language}")
    card = phone.say("deck", last("schedule", do="set", report="deck", weekday="mon", at="21:00"))
    assert when in card and next_one in card
