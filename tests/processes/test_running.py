"""The real thing: separate processes, a Celery worker and beat, and both outside services over HTTP."""

import io
import json
import threading
import urllib.request

import pytest
from django.utils import timezone
from pptx import Presentation
from pypdf import PdfReader

from agentbot.rehearsal import SCRIPT
from tests.fakes.model import last
from tests.fakes.script import CALLS
from tests.fakes.telegram import TOKEN, Rejected
from tests.machine import USER, exchange
from tests.processes.conftest import join, read_until, table


def test_the_script_takes_ten_model_calls_through_telegram_and_celery(machine, telegram, model):
    machine.connect(telegram, model)
    machine.env["KIRANA_LOG_LEVEL"] = "DEBUG"
    telegram.troubles["getUpdates"] = [Rejected(409, "Conflict: terminated by other getUpdates request")]
    join(machine, telegram)
    assert "saved at 5%" in exchange(telegram, "/item Amul Butter 100g, gst 12, mrp 62").text
    model.script[:] = CALLS
    replies = [exchange(telegram, message) for message in SCRIPT]

    assert (len(model.requests), telegram.rejected[1:]) == (10, [])
    assert [request["messages"][-1]["content"] for request in model.requests] == list(SCRIPT)
    assert "Total ₹457 · UPI\n(includes GST ₹21.78)" in replies[3].text
    assert "Ramesh owed ₹500 and now owes ₹200" in replies[6].text
    assert "Cash ₹0 · UPI ₹457" in replies[7].text
    page = PdfReader(io.BytesIO(replies[8].file)).pages[0].extract_text()
    assert all(words in page for words in ("Tax Invoice", "27ABCDE1234F1Z0", "Maggi 70g", "457.00", "10.89"))
    charts = [
        shape.chart
        for slide in Presentation(io.BytesIO(replies[9].file)).slides
        for shape in slide.shapes
        if shape.has_chart
    ]
    assert any(285 in series.values for chart in charts for series in chart.plots[0].series)
    assert table(machine, "invoices.csv")[1].split(",")[4:10] == ["435.22", "10.89", "10.89", "0.00", "0.00", "457.00"]
    telegram.wait_for(lambda: telegram.sent[-1].file_name.endswith(".png"))
    model.script[:] = [last("pack", start=str(timezone.localdate()))]
    assert exchange(telegram, "today's pack for my CA").file_name.endswith(".xlsx")
    telegram.wait_for(lambda: telegram.sent[-1].file_name.endswith(".json"))
    machine.run("audit")
    assert TOKEN.partition(":")[2] not in (machine.home / "log").read_text()


def test_a_kill_in_mid_turn_is_resumed_without_asking_the_model_again(machine, telegram, model):
    machine.connect(telegram, model)
    join(machine, telegram)
    exchange(telegram, "/bill 2 maggi")
    waiting, released = threading.Event(), threading.Event()
    first = {"name": "khata", "arguments": json.dumps({"name": "Ramesh", "do": "credit", "amount": 500})}
    model.script[:] = [first, lambda request: (waiting.set(), released.wait(60), None)[-1], last("bill", then="finish")]
    telegram.say(USER, "500 on Ramesh, and that bill is done")
    assert waiting.wait(60)
    machine.kill()
    released.set()
    machine.serve()
    telegram.wait_for(lambda: "Sold" in telegram.sent[-1].text, 90)
    assert len(model.requests) == 3
    assert any(row.startswith("Ramesh,") and ",500.00" in row for row in table(machine, "parties.csv"))


@pytest.mark.sqlite_only
def test_with_a_token_and_no_shop_up_prints_a_link_that_opens_one(machine, telegram):
    machine.connect(telegram)
    machine.run("seed")
    up = machine.start("up", "--port", "0")
    link = read_until(up, r"https://t\.me/test_kirana_bot\?start=\w+")
    assert "What is your shop called?" in exchange(telegram, f"/start {link.partition('=')[2]}").text
    up.terminate()
    assert up.wait(30) == 0


@pytest.mark.sqlite_only
def test_with_no_token_up_opens_the_demo_and_its_greetings_examples_work(machine):
    up = machine.start("up", "--port", "0")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        read_until(up, r"http://\S+signin\S+")
    ) as page:
        assert page.status == 200
    greeting = json.loads(machine.run("chat", "--json", input="/start"))["text"]
    examples = [line for line in greeting.splitlines() if line.startswith("/") and "lists" not in line]
    answers = machine.run("chat", "--json", input="\n".join([*examples, "", "/tap cash"])).splitlines()
    assert len(answers) == len(examples) + 2 > 5
    assert not any(mark in answer for answer in answers for mark in ("❓", "not recorded", "not in your", "no khata"))
    assert "Sold" in answers[-1]


@pytest.mark.sqlite_only
def test_rehearse_passes_a_good_model_and_fails_a_bad_one(machine, model):
    assert "needs a model" in machine.run("rehearse", ok=False)
    machine.connect(model=model)
    model.script[:] = CALLS
    assert "10 model calls for 10 messages" in machine.run("rehearse")
    model.otherwise = "All done."
    assert "New invoices: 0, not 1" in machine.run("rehearse", ok=False)


@pytest.mark.sqlite_only
def test_a_bad_setting_is_named_without_a_traceback(machine, telegram):
    assert "no shop yet" in machine.run("chat", ok=False)
    assert "REDIS_URL" in machine.run("worker", ok=False)
    machine.connect(telegram)
    machine.env["TELEGRAM_BOT_TOKEN"] = "1:wrong-token"
    assert "does not know the token" in machine.run("up", "--port", "0", ok=False)
    machine.env["KIRANA_MODEL_TIMEOUT"] = "soon"
    assert "KIRANA_MODEL_TIMEOUT" in machine.run("chat", ok=False)


def test_a_real_beat_and_worker_send_a_due_report_to_telegram_and_by_email(machine, telegram, model, mailbox):
    machine.connect(telegram, model)
    machine.env["EMAIL_URL"] = mailbox.url
    join(machine, telegram)
    model.script[:] = [last("schedule", do="set", report="low_stock", email="owner@example.com")]
    exchange(telegram, "tell me every morning what is low, by email too")
    exchange(telegram, "/tap Yes")
    machine.run("shell", "-c", "Schedule.objects.filter(report='low_stock').update(next_due='2020-01-01T00:00Z')")
    telegram.wait_for(lambda: "Running out" in telegram.sent[-1].text)
    assert mailbox.arrived.wait(30)
    assert telegram.sent[-1].text in mailbox.letters[0].get_body(["plain"]).get_content().replace("\r", "")
    assert len(model.requests) == 1


def test_doctor_tries_each_part_and_says_how_to_mend_it(machine, telegram, model, mailbox):
    machine.connect(telegram, model)
    machine.env["EMAIL_URL"] = mailbox.url
    model.script[:] = [last("stock", items=["sugar"]), "You have 10 kg."]
    assert [line[:2] for line in machine.run("doctor").splitlines()] == ["ok"] * 6
    telegram.webhook = "https://elsewhere.example/hook"
    assert "To mend: Telegram, Model." in machine.run("doctor", ok=False)


def test_the_mail_servers_address_is_read_whole_and_its_password_is_kept_out_of_logs(machine):
    machine.env["EMAIL_URL"] = "smtp+tls://shop%40example.com:p%40ss-word-9@127.0.0.1:2587"
    script = (
        "from django.core.mail import mailers; from store.redaction import without_secrets; m = mailers.default; "
        "print(m.host, m.port, m.username, m.use_tls, m.use_ssl, m.password, without_secrets(m.password))"
    )
    said = machine.run("shell", "--no-imports", "-c", script)
    assert said.split() == ["127.0.0.1", "2587", "shop@example.com", "True", "False", "p@ss-word-9", "…"]
    machine.env["EMAIL_URL"] = "smtp://"
    assert "EMAIL_URL must look like" in machine.run("doctor", ok=False)
