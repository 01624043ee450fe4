"""Reports that arrive by themselves."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentbot import appointments
from agentbot.models import Reply, Schedule
from agentbot.scheduling import latest_due, next_due, period_covered
from khata.services.parties import open_khata
from store.models import Member
from tests.chat.conftest import Phone, tick
from tests.fakes.model import call, last

INDIA = ZoneInfo("Asia/Kolkata")


def moment(day, hour, minute=0):
    """In January 2027, whose 4th is a Monday."""
    return datetime(2027, 1, 1, hour, minute, tzinfo=INDIA) + timedelta(days=day - 1)


@pytest.fixture(autouse=True)
def saturday(time_machine):
    time_machine.move_to(moment(2, 12))


@pytest.fixture
def at(phone, time_machine):
    def wake(*when):
        time_machine.move_to(moment(*when))
        return phone.after(tick)

    phone.say("/bill 2 maggi")
    phone.say("/done")
    return wake


def test_a_new_shop_gets_its_weekly_deck_once_with_no_model_call(phone, model, at):
    assert at(4, 8, 59) == ""
    assert "Sales analysis · 28 Dec 2026 – 3 Jan 2027\n• " in at(4, 9)
    assert [reply.file_name.rpartition(".")[2] for reply in phone.replies] == ["pptx", "png"]
    assert (at(4, 9, 1), model.requests) == ("", [])


def test_two_beats_that_both_find_it_due_send_it_once(phone, at, time_machine):
    at(3, 9)
    time_machine.move_to(moment(4, 9))
    for seen in [Schedule.objects.get(report="deck") for _beat in range(2)]:
        appointments._keep(seen, moment(4, 9))
    assert Reply.objects.filter(status="waiting").count() == 2


def test_after_downtime_only_the_latest_missed_one_is_sent(phone, at):
    phone.say(
        "daily summary at 9 pm",
        call("skill", name="schedules"),
        last("schedule", do="set", report="summary", at="21:00"),
    )
    phone.say("no deck", last("schedule", do="cancel", report="deck"))
    assert at(4, 10).startswith("3 Jan 2027\nNo sales.\nBefore (2 Jan 2027): ₹28")
    assert (len(phone.replies), at(4, 11)) == (1, "")


def test_it_can_be_moved_paused_listed_and_run_now(phone, at):
    assert "Every Tuesday at 7:30 a.m." in phone.say(
        "mangal", last("schedule", do="set", report="deck", weekday="tue", at="07:30")
    )
    phone.say("pause", last("schedule", do="pause", report="deck"))
    assert at(5, 8) == ""
    assert "Sales deck · paused" in phone.say("/schedules")
    assert "Sales analysis" in phone.say("now", last("schedule", do="run", report="deck"))
    assert "Next: Tue 12 Jan" in phone.say("resume", last("schedule", do="set", report="deck"))


def test_an_alert_with_nothing_to_say_is_not_sent(phone, at):
    phone.say(
        "alerts",
        [call("schedule", do="set", report="low_stock"), last("schedule", do="set", report="expiry", every="day")],
    )
    assert at(3, 11) == ""
    phone.say("/damaged 18 maggi")
    assert "Maggi 70g · out" in at(4, 8)


def test_khata_reminders_wait_a_week_and_respect_a_promise(phone, owner, at):
    open_khata(owner, name="Meena")
    for command in ("/credit Ramesh 500", "/credit Meena 70"):
        phone.say(command)
    phone.say(
        "no deck",
        [call("schedule", do="cancel", report="deck"), last("khata", name="Meena", do="promise", day="2027-01-15")],
    )
    assert at(3, 10) == ""
    assert at(10, 10) == "Khata reminders · ₹500 is due\nRamesh · ₹500 · 8 days"
    assert "₹570 is due" in at(17, 10)


def email_the_pack(phone):
    assert "ca@example.com from now on?" in phone.say(
        "mail", last("schedule", do="set", report="pack", email="ca@example.com", chat=False)
    )
    phone.tap("Yes")
    phone.say("no deck", last("schedule", do="cancel", report="deck"))


def test_the_monthly_pack_goes_by_email_after_a_retry(phone, at, mailbox):
    email_the_pack(phone)
    mailbox.refusals = 1
    assert (at(33, 9), mailbox.letters) == ("", [])
    at(33, 9, 2)
    (letter,) = mailbox.letters
    assert (letter["To"], letter["Subject"].strip()) == (
        "ca@example.com",
        "Test Stores: Accountant's pack · 1 Jan – 31 Jan 2027",
    )
    assert all("portal" in letter.get_body([part]).get_content() for part in ("plain", "html"))
    assert [file.get_filename().rpartition(".")[2] for file in letter.iter_attachments()] == ["xlsx", "json"]


def test_the_owner_hears_of_an_email_that_keeps_failing(phone, at, mailbox):
    email_the_pack(phone)
    mailbox.refusals = 99
    heard = "".join(at(33, hour) for hour in range(9, 17))
    assert heard.count("I could not email") == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"email": "a@example.com"}, "Email is off"), ({"chat": False}, "address"), ({"day_of_month": 40}, "no such day")],
)
def test_a_schedule_that_cannot_work_is_refused(phone, change, cause):
    assert cause in phone.say("set", last("schedule", do="set", report="deck", **change), "")


def test_a_customer_who_opts_in_sees_their_own_khata_and_nothing_else(phone, model, owner, telegram, at):
    open_khata(owner, name="Meena")
    for command in ("/credit Ramesh 500", "/credit Meena 70"):
        phone.say(command)
    start = "/start " + phone.say("link", last("khata_link", name="Ramesh"))[-38:]
    assert "still unused" in phone.say(start)
    customer, asked = Phone(telegram, 777), len(model.requests)
    assert "your khata is ₹500" in customer.say(start)
    assert "opened Ramesh's link" in phone.after(tick)
    assert "used" in Phone(telegram, 778).say(start)
    seen = [customer.say(text) for text in ("/khata Meena", "/today", "what does Meena owe?", "/statement")]
    assert customer.replies[0].file.startswith(b"%PDF")
    assert (any("Meena" in text or "70" in text for text in seen), len(model.requests)) == (False, asked)
    at(10, 10)
    assert "your khata stands at ₹500" in telegram.to(777)[-1].text
    customer.say("/stop")
    at(17, 10)
    assert "Stopped" in telegram.to(777)[-1].text


@given(st.sampled_from(["day", "week", "month"]), st.integers(1, 31), st.integers(0, 23), st.integers(0, 800))
def test_successive_reports_cover_every_day_once(every, day, hour, days_on):
    schedule = Schedule(every=every, day=day if every == "month" else day % 7 + 1, at=time(hour))
    now = moment(days_on, 13)
    last_due, due = latest_due(schedule, now), next_due(schedule, now)
    assert last_due <= now < due
    assert period_covered(schedule, last_due).last + timedelta(days=1) == period_covered(schedule, due).first


def test_each_owner_gets_a_report_in_their_own_language(phone, owner, telegram, at):
    Member.objects.create(shop=owner.shop, name="Partner", role="owner", telegram_id=112, language="hi")
    Phone(telegram, 112).say("/start")
    assert "Sales analysis" in at(4, 9)
    assert "बिक्री" in telegram.to(112)[-2].text
