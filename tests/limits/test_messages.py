import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from django.utils import timezone

import kirana.settings
from agentbot.models import Call
from tests.admin.conftest import say, signed_in
from tests.fakes.model import call
from tests.limits.table import STATED
from tests.trespass.street import Account


def test_every_figure_on_the_page_has_a_test():
    tests = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert len(STATED) > 30
    assert [name for name in STATED if f'"{name}"' not in tests] == []


def test_a_long_message_is_refused_at_the_counter_and_in_the_terminal(owner, sugar, monkeypatch, capsys):
    most = STATED["Letters in a message"]
    lines = ["/stock" + "sugar".rjust(length - 6) for length in (most, most + 1)]
    browser = signed_in(owner)
    assert ["too long: the limit is 8192" in say(browser, line).text for line in lines] == [False, True]
    monkeypatch.setattr("sys.stdin", StringIO("\n".join(lines)))
    call_command("chat", "--json")
    taken, refused = (json.loads(line)["text"] for line in capsys.readouterr().out.splitlines())
    assert "1000 kg" in taken
    assert "too long" in refused


def test_a_long_argument_is_refused_with_its_limit(desk):
    most = STATED["Letters in one argument"]
    assert "There is no khata" in desk.say(f"/khata {'x' * most}")
    assert f"at most {most} characters" in desk.say(f"/khata {'x' * (most + 1)}")


@pytest.mark.parametrize("command", ["bill", "drop", "count", "damaged", "return", "receive"])
def test_a_command_with_too_long_a_list_is_refused_before_any_look_up(desk, command):
    most = STATED["Items in one list"]
    assert f"the limit is {most} items" in desk.say(f"/{command} " + "1 sugar;" * (most + 1))
    assert not Call.objects.exists()


def test_a_call_with_too_long_a_list_is_refused(desk):
    most, price = STATED["Items in one list"], {"item": "sugar", "price": 45}
    assert f"the limit is {most} items" in desk.call("prices", {"items": [price] * (most + 1)})
    assert "✅" in desk.call("prices", {"items": [price] * most})


def nested(depth):
    return {"items": json.loads("[" * (depth - 1) + "]" * (depth - 1))}


@pytest.mark.parametrize(
    ("limit", "arguments", "words"),
    [
        ("Products in one stock look-up", lambda count: {"items": ["salt"] * count}, "at most {} items"),
        ("Depth of a call's JSON", nested, "more than {} deep"),
        ("Letters in a call's JSON", lambda count: {"show": "x" * (count - 12)}, "over {} characters"),
    ],
)
def test_an_outsize_call_goes_back_to_the_model(desk, model, limit, arguments, words):
    desk.model, told = model, []
    for size in (STATED[limit], STATED[limit] + 1):
        desk.call("stock", arguments(size))
        told.append(words.format(STATED[limit]) in model.requests[-1]["messages"][-1]["content"])
    assert told == [False, True]


def test_a_response_with_too_many_calls_runs_none(desk, model):
    most = STATED["Calls in one model response"]
    model.script[:] = [[call("stock")] * (most + 1), [call("stock")] * most, ""]
    assert f"more than {most} things" in desk.say("everything")
    assert not Call.objects.exists()
    desk.say("a little less")
    assert Call.objects.filter(status="done").count() == most


def test_a_model_that_never_finishes_is_stopped(desk, model):
    model.otherwise = call("stock")
    assert "could not work that out" in desk.say("go on")
    assert len(model.requests) == STATED["Model responses to one message"]


def test_a_stranger_is_answered_only_so_often_under_the_usual_rate_limit(db, settings, time_machine):
    most = STATED["Messages a minute"]
    assert most == kirana.settings.KIRANA_MESSAGES_A_MINUTE  # tests/chat/test_taking_in.py goes past a smaller one
    settings.KIRANA_MESSAGES_A_MINUTE, most = most, STATED["Answers a minute to a stranger"]
    time_machine.move_to(timezone.now(), tick=False)
    stranger = Account(987_654)
    assert [bool(stranger.say("hello")) for _message in range(most + 1)] == [True] * most + [False]
