"""Voice notes, photos, edits, and messages that arrive in pieces."""

from io import BytesIO

import pytest
import zxingcpp
from django.db import connection
from PIL import Image
from telegram import Update as TelegramUpdate

from agentbot import companions, inbox
from agentbot.models import Update
from agentbot.telegram import reading
from billing.models import Bill
from khata.models import Party, Transfer
from khata.selectors import balance
from store.services.products import Details, describe_product
from tests.counter import stock_of
from tests.fakes.model import last

CREDIT = last("khata", name="Ramesh", do="credit", amount=500)
FORWARDED = {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}}


@pytest.fixture(autouse=True)
def short_window(monkeypatch):
    monkeypatch.setattr(companions, "WINDOW", companions.WINDOW / 3)


def photo(barcode=None):
    picture, file = Image.new("RGB", (900, 600), "#d8d0c0"), BytesIO()
    if barcode:
        bars = zxingcpp.create_barcode(barcode, zxingcpp.BarcodeFormat.EAN13).to_image(scale=4)
        picture.paste(Image.fromarray(bars), (200, 150))
    else:
        picture.paste("navy", (300, 200, 600, 400))
    picture.rotate(4).save(file, "JPEG")
    return file.getvalue()


def test_a_voice_note_is_read_back_with_undo_in_reach(phone, model):
    reply = phone.send("voice", b"put 500 on Ramesh <b>", CREDIT)
    assert reply.startswith("🎤 “put 500 on Ramesh <b>”\n\n✅ ₹500")
    assert (phone.buttons, len(model.requests)) == (["Undo"], 1)


def test_a_voice_note_that_cannot_be_used_says_why(phone):
    assert "two minutes" in phone.send("voice", b"words", seconds=500)
    assert "no words" in phone.send("voice", b" ")
    assert "Nothing was recorded" in phone.send("voice", b"noise")
    assert phone.buttons == ["Retry"]


def test_a_barcode_is_read_here_and_an_unknown_one_can_be_attached(phone, model, owner, shelf):
    describe_product(owner, shelf["maggi"], Details(barcode="8901058000290"))
    assert "Maggi 70g · 20 left" in phone.send("photo", photo("8901058000290"))
    phone.tap("Put it on a bill")
    assert "Maggi 70g × 2" in phone.send("photo", photo("8901058000290"))
    assert "8901234567890" in phone.send("photo", photo("8901234567890"))
    assert model.requests == []
    phone.say("that is the 10 rupee parle", last("product", name="parle 10 wala", barcode="8901234567890"))
    assert "8901234567890" in model.requests[0]["messages"][-2]["content"]
    assert "Parle-G 90g × 1" in phone.send("photo", photo("8901234567890"))


def test_a_photo_becomes_a_draft_and_never_a_posting(phone, model, shelf):
    draft = phone.send("photo", photo(), last("receive", items=[{"item": "maggi", "qty": "96"}]))
    assert "Maggi 70g +96" in draft
    assert model.requests[0]["messages"][-1]["content"][1]["image_url"]["url"].startswith("data:image/jpeg;base64,")
    phone.send("photo", photo(), last("answer", option=1), "No.", caption="yes")
    assert stock_of(shelf["maggi"]) == 20
    assert str(model.requests[-1]).count("base64") == 1
    phone.tap("Yes")
    assert stock_of(shelf["maggi"]) == 116


def test_something_that_is_no_picture_is_refused(phone):
    assert "cannot read that as a picture" in phone.send("photo", b"not a picture")


def test_a_logo_is_set_from_a_photo_with_a_preview(keypad, owner):
    keypad.send("photo", photo(), caption="/logo")
    assert (keypad.replies[0].file_name, bytes(owner.shop.branding.logo[1:4])) == ("sample-invoice.pdf", b"PNG")


def read(update):
    return reading.read(TelegramUpdate.de_json(update))


def arrive_together(phone, *updates):
    """All are stored before the first turn starts, as with a worker that is a moment behind."""
    return phone.after(lambda: [inbox.accept(read(update())) for update in updates])


def test_an_album_is_one_turn(phone, model, telegram):
    model.script[:] = ["Which supplier is this from?"]
    pages = [
        lambda caption=caption: telegram.send_file(phone.user, "photo", photo(), media_group_id="7", **caption)
        for caption in ({}, {"caption": "today's invoice"}, {})
    ]
    arrive_together(phone, *pages)
    assert (len(model.requests), len(phone.replies), str(model.requests).count("base64")) == (1, 1, 3)


@pytest.mark.parametrize("comment_first", [True, False])
def test_a_forward_and_its_comment_are_one_turn_in_either_order(phone, model, telegram, comment_first):
    model.script[:] = [last("bill", items=[{"item": "maggi", "qty": "2"}])]
    parts = [lambda: telegram.say(phone.user, "bill this"), lambda: telegram.say(phone.user, "2 maggi", **FORWARDED)]
    assert "It would do this" in arrive_together(phone, *parts[:: 1 if comment_first else -1])
    assert (len(model.requests), Bill.objects.count()) == (1, 0)
    assert all(words in model.requests[0]["messages"][-1]["content"] for words in ("bill this", "words] 2 maggi"))
    assert "Maggi 70g × 2" in phone.tap("Yes")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("first", ["bill this", "x" * 4096])
def test_a_part_that_comes_while_the_model_is_busy_joins_the_turn(phone, model, telegram, first):
    def second_part_arrives(request):
        inbox.accept(read(telegram.say(phone.user, "the rest", **(FORWARDED if first == "bill this" else {}))))
        connection.close()
        return CREDIT

    assert phone.say(first, second_part_arrives, "Whose is it?").count("💬") == 1
    assert "the rest" in model.requests[1]["messages"][-1]["content"]
    assert not Transfer.objects.exists()


def test_two_ordinary_messages_stay_two_turns(phone, model, telegram):
    model.script[:] = [CREDIT, last("stock", items=["sugar"])]
    arrive_together(
        phone, lambda: telegram.say(phone.user, "500 on Ramesh"), lambda: telegram.say(phone.user, "sugar?")
    )
    assert (len(model.requests), Update.objects.exclude(part_of=None).count()) == (2, 0)


def test_an_edit_never_posts_but_offers_to_correct_the_entry(phone, model, telegram):
    model.script[:] = [CREDIT, last("khata", name="Ramesh", do="credit", amount=50)]
    sent = telegram.say(phone.user, "500 on Ramesh")
    assert phone.after(lambda: telegram.edit(sent, "500 on Ramesh")).count("\n\n") == 0
    assert "Undo “₹500 on Ramesh's khata” and enter “50 on Ramesh”" in phone.after(
        lambda: telegram.edit(sent, "50 on Ramesh")
    )
    assert balance(Party.objects.get()) == 500_00
    assert "Ramesh owes ₹50 now" in phone.tap("Yes")
    phone.tap("Yes")
    assert (balance(Party.objects.get()), len(model.requests)) == (50_00, 2)
