import uuid
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.test import Client
from lxml import html

from agentbot.models import Call, Chat, Reply, Step, Update, Upload
from agentbot.notes import add_note
from agentbot.scheduling import set_schedule
from billing.payments import Tender
from billing.services.bills import set_buyer, set_payment, start_bill
from billing.services.closing import close_day
from billing.services.lines import Wanted, add_line
from billing.services.purchases import Terms, take_delivery
from billing.services.sales import finish_bill
from khata.services.entries import give_credit, pay_out
from khata.services.parties import open_khata
from store.services.prices import Prices, set_prices
from store.services.products import add_product, set_alias
from store.services.stock import Arrival
from store.signin import signin_link

# A kilo costs 37.13 and sells for 50. These are its stored costs and its margin, with and without GST,
# and then what its supplier was paid and is still owed.
COSTS = ("37.13", "371.30", "334.17", "35.36", "12.26", "123.45", "247.85")


def signed_in(actor):
    client = Client()
    assert client.post(signin_link(actor.member, "")).status_code == 302
    return client


def submit(client, page, press=None, **typed):
    """Send a page's form as a browser would, with these fields typed in. `page` is an address or a response."""
    page = client.get(page) if isinstance(page, str) else page
    form = html.fromstring(page.text).xpath("//*[@id='content']//form[@method='post']")[0]
    sent = {}
    for name, value in form.form_values():
        sent.setdefault(name, []).append(value)
    sent |= typed
    if press:
        (sent[press],) = form.xpath(f".//button[@name='{press}']/@value")
    response = client.post(page.wsgi_request.get_full_path(), sent, follow=True)
    response.sent = sent
    return response


def say(client, text, *, kind="text", key=None):
    return client.post("/admin/counter/messages/", {"kind": kind, "text": text, "key": key or uuid.uuid4().hex})


def message(actor, text, *, reply="Done"):
    chat, _new = Chat.objects.get_or_create(channel="terminal", address=actor.member.pk)
    key = f"test:{Update.objects.count()}"
    update = Update.objects.create(key=key, chat=chat, kind="text", text=text, member=actor.member)
    call = {"id": "1", "type": "function", "function": {"name": "bill", "arguments": '{"then": "finish"}'}}
    response = {"role": "assistant", "content": None, "tool_calls": [call]}
    Step.objects.create(update=update, shop=actor.shop, number=1, message=response)
    Call.objects.create(update=update, step=1, position=0, tool="bill", status="done", result="Bill finished")
    Reply.objects.create(chat=chat, member=actor.member, update=update, html=reply, buttons=[{"label": "PDF"}])
    return update


def sell(actor, products, party=None):
    bill = start_bill(actor)
    for product in products:
        add_line(actor, bill, Wanted(product, 1000))
    if party:
        set_buyer(actor, bill, party=party)
        set_payment(actor, bill, [Tender("khata")])
    return finish_bill(actor, bill)


def trade(actor, word):
    """A day with something on every page. All its names hold `word`."""
    product = add_product(actor, name=f"{word} Sugar", unit="kg", prices=Prices(49_00), rate_bp=500)
    supplier = open_khata(actor, name=f"{word} Wholesale", kind="supplier")
    take_delivery(actor, [Arrival(product, 10_000, cost_paise=371_30)], Terms(supplier))
    payout = pay_out(actor, supplier, 123_45, mode="upi")
    set_prices(actor, product, Prices(50_00))
    set_alias(actor, f"{word} mithas", product)
    add_note(actor, f"{word} note")
    set_schedule(actor, "summary")
    Upload.objects.create(member=actor.member, name=f"{word}.csv", content=b"name,price\nTea,10\n")
    party = open_khata(actor, name=f"{word} Ramesh")
    give_credit(actor, party, 500_00)
    update = message(actor, f"{word} wants sugar")
    invoice = sell(replace(actor, update_id=update.pk), [product], party)
    say(signed_in(actor), f"/pdf {invoice.number}")
    close_day(actor, counted_paise=0)
    return SimpleNamespace(
        product=product, party=party, update=update, invoice=invoice, supplier=supplier, payout=payout
    )


@pytest.fixture
def day(owner):
    return trade(owner, "Kesar")


@pytest.fixture
def browser(owner):
    return signed_in(owner)
