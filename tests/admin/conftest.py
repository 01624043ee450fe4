from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.test import Client

from agentbot.models import Call, Chat, Reply, Step, Update
from billing.payments import Tender
from billing.services.bills import set_buyer, set_payment, start_bill
from billing.services.closing import close_day
from billing.services.lines import Wanted, add_line
from billing.services.sales import finish_bill
from khata.services.entries import give_credit
from khata.services.parties import open_khata
from store.services.prices import Prices
from store.services.products import add_product
from store.services.stock import Arrival, receive_stock
from store.signin import signin_link

# A kilo costs 37.13 and sells for 50. These are its stored costs and its margin, with and without GST.
COSTS = ("37.13", "371.30", "334.17", "35.36", "12.26")


def signed_in(actor):
    client = Client()
    assert client.post(signin_link(actor.member, "")).status_code == 302
    return client


def message(actor, text, *, reply="Done"):
    chat, _new = Chat.objects.get_or_create(channel="terminal", address=actor.member.pk)
    key = f"test:{Update.objects.count()}"
    update = Update.objects.create(key=key, chat=chat, kind="text", text=text, member=actor.member)
    call = {"id": "1", "type": "function", "function": {"name": "bill", "arguments": '{"then": "finish"}'}}
    Step.objects.create(update=update, number=1, message={"role": "assistant", "content": None, "tool_calls": [call]})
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
    product = add_product(actor, name=f"{word} Sugar", unit="kg", prices=Prices(50_00), rate_bp=500)
    receive_stock(actor, [Arrival(product, 10_000, cost_paise=371_30)])
    party = open_khata(actor, name=f"{word} Ramesh")
    give_credit(actor, party, 500_00)
    update = message(actor, f"{word} wants sugar")
    invoice = sell(replace(actor, update_id=update.pk), [product], party)
    close_day(actor, counted_paise=0)
    return SimpleNamespace(product=product, party=party, update=update, invoice=invoice)


@pytest.fixture
def day(owner):
    return trade(owner, "Kesar")
