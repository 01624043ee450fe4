"""Shops with one of everything, and ways to see what reached whom."""

import gzip
import uuid
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pypdfium2
from django.db import connection, transaction
from django.utils import timezone
from PIL import Image

from agentbot import outbox
from agentbot.backup.contents import kept_models, way_to_shop
from agentbot.cards import Button, plain, said
from agentbot.inbox import Incoming, accept, chat_at
from agentbot.models import Chat, Question, Subscription, Update, Upload
from agentbot.notes import add_note
from agentbot.scheduling import set_schedule
from agentbot.terminal import Seat
from agentbot.toolbox import BUTTONS_ONLY, TOOLS
from billing.services.purchases import Terms, take_delivery
from khata.services.entries import give_credit, open_balance, pay_out
from khata.services.parties import PartyDetails, open_khata
from store.books import Actor
from store.models import Invite, Member
from store.services.prices import Prices
from store.services.products import Details, add_product, set_alias
from store.services.shops import create_shop
from store.services.stock import Arrival
from tests.counter import open_bill, sell
from tests.fakes.model import call

# Every name in Kesar's books holds that word, and no other shop has these prices, costs or balances.
MARKS = ("Kesar", "53.17", "37.13", "371.30", "17.39", "617.43", "670.43", "123.45", "77.77")


def picture(size=(40, 40), kind="PNG"):
    image, file = Image.new("RGB", size, "white"), BytesIO()
    image.paste("maroon", (2, 2, 30, 30))
    image.save(file, kind)
    return file.getvalue()


def open_shop(word, phone, *, dearer=0, cheaper=0):
    """`phone` is the owner's Telegram id. What it sells is `dearer`, and what it buys `cheaper`, by so many paise."""
    shop = create_shop(name=f"{word} Stores", gstin="27ABCDE1234F1Z0")
    boss, helper = (
        Member.objects.create(shop=shop, name=f"{word} {role}", role=role, telegram_id=at, language_is_fixed=True)
        for role, at in (("owner", phone), ("staff", phone + 1))
    )
    its, owner = SimpleNamespace(shop=shop, boss=boss, helper=helper), Actor(boss, via="admin")
    its.owner, its.barcode, its.mobile = owner, f"8901{dearer:09}", f"98{dearer:08}"
    its.sugar = add_product(owner, name=f"{word} Sugar", unit="kg", prices=Prices(53_17 + dearer), rate_bp=500)
    its.tea = add_product(
        owner, name=f"{word} Tea 250g", prices=Prices(25_00), rate_bp=500, details=Details(barcode=its.barcode)
    )
    its.soap = add_product(owner, name=f"{word} Soap", prices=Prices(30_00))
    set_alias(owner, "mithas", its.sugar)
    its.supplier, its.paid_ahead = (
        open_khata(owner, name=f"{word} {name}", kind="supplier") for name in ("Wholesale", "Dairy")
    )
    arrivals = [
        Arrival(its.sugar, 10_000, cost_paise=10 * (37_13 - cheaper)),
        Arrival(its.tea, 20_000, cost_paise=20 * (17_39 - cheaper), expires_on=timezone.localdate()),
        Arrival(its.soap, 5_000, cost_paise=5 * (21_00 - cheaper)),
    ]
    its.delivery = take_delivery(owner, arrivals, Terms(its.supplier, "771"))
    its.payout = pay_out(owner, its.supplier, 123_45 - cheaper, mode="upi")
    open_balance(owner, its.paid_ahead, 77_77 - cheaper)
    its.party = open_khata(owner, name=f"{word} Ramesh", details=PartyDetails(phone=its.mobile))
    its.twin = open_khata(owner, name=f"{word} Gopal")
    its.credit = give_credit(owner, its.party, 617_43 + dearer)
    its.invoice = sell(owner, (its.sugar, 1), party=its.party, pay=["khata"])
    its.bill = open_bill(owner, (its.sugar, 2))
    add_note(owner, f"{word} note")
    set_schedule(owner, "summary")

    desk = Desk(boss)
    its.stalled = desk.left(f"{word} wants sugar", stalled=True)
    its.edit = desk.left("/stock", kind="edit")
    Upload.objects.create(member=boss, update=desk.left("", kind="photo"), content=picture())
    its.upload = Upload.objects.create(member=boss, name="list.csv", content=f"name,price\n{word} Salt,10\n".encode())
    desk.say("/credit Zoravar 5")
    its.question = boss.questions.get()
    return its


class Desk(Seat):
    """A member at the counter page. Each action returns the replies, with their buttons' labels, as one text."""

    def __init__(self, member, model=None):
        super().__init__(member, Chat.Channel.COUNTER)
        self.model, self.replies = model, []

    def left(self, text, *, kind="text", **facts):
        """A message that has had its turn."""
        facts |= {"member": self.member, "done_at": timezone.now()}
        return Update.objects.create(key=uuid.uuid4().hex, chat=self.chat, kind=kind, text=text, **facts)

    def say(self, text, kind="text"):
        self.update = self.put(kind, text, uuid.uuid4())
        self.answer()
        self.replies = list(self.chat.replies.filter(update=self.update))
        return shown(self.replies)

    def press(self, tool, arguments):
        return self.say(button(self.chat, self.member, tool, arguments), "tap")

    def call(self, tool, arguments):
        """As the model would, which then reads the result. A tool that it is not offered gets a button."""
        if TOOLS[tool].skill == BUTTONS_ONLY or not self.model:
            return self.press(tool, arguments)
        self.model.script[:] = [call(tool, **arguments), ""]
        return self.say("do it")

    def agree(self, replies):
        """Take the first answer to the first question among these. Nothing, if they ask none."""
        for reply in replies:
            for at, each in enumerate(reply.buttons):
                if each["tool"] == "choose":
                    return self.say(outbox.button_data(reply, at), "tap")
        return ""


class Account(Desk):
    """Whoever holds a Telegram account, member or not. Its replies stay in the outbox."""

    def __init__(self, telegram_id):
        self.chat = chat_at(Chat.Channel.TELEGRAM, telegram_id)

    def put(self, kind, text, key):
        chat = self.chat
        return accept(Incoming(key.hex, chat.channel, chat.address, kind, text, chat.address, "Someone"))


def button(chat, member, tool, arguments):
    """The data of a real button for this call, on a card that the member has had."""
    outbox.queue(chat, member, said("Tap", Button("Go", tool, arguments)).stored())
    reply = chat.replies.latest("pk")
    chat.replies.filter(pk=reply.pk).update(status="sent")
    return outbox.button_data(reply, 0)


def shown(replies):
    return "\n".join(
        line for reply in replies for line in (plain(reply.html), *(each["label"] for each in reply.buttons))
    )


def rows_of(shop):
    """Its books, and whatever else of its own that a call could change."""
    with connection.cursor() as cursor:
        return {table: cursor.execute(*query).fetchall() for table, query in _queries(shop.pk).items()}


@cache  # building them takes ten times as long as running them
def _queries(shop_id):
    tables = [model.objects.filter(**{way_to_shop(model): shop_id}) for model in kept_models()]
    tables += [
        Invite.objects.filter(shop=shop_id),
        Subscription.objects.filter(party__shop=shop_id),
        Question.objects.filter(member__shop=shop_id),
        Update.objects.filter(member__shop=shop_id, stalled=True),
    ]
    return {rows.model.__name__: rows.order_by("pk").query.sql_with_params() for rows in tables}


@contextmanager
def undone():
    """So that one pair of shops serves many cases."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def words_in(content):
    """All that can be read from a PDF, a deck, a workbook, a zip or a backup."""
    if content.startswith(b"%PDF"):
        return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
    if content.startswith(b"PK"):
        with ZipFile(BytesIO(content)) as archive:
            return "\n".join(words_in(archive.read(name)) for name in archive.namelist())
    if content.startswith(b"\x1f\x8b"):
        return words_in(gzip.decompress(content))
    return "" if content.startswith((b"\x89PNG", b"\xff\xd8")) else content.decode(errors="replace")


def marks_in(text):
    return [mark for mark in MARKS if mark in text]
