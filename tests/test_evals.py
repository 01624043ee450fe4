"""The runner is started as a person would start it, against a scripted model."""

import json
import os
import subprocess
import sys
import tomllib
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest

from evals.books import Books
from evals.conversation import Conversation, load
from evals.grading import grade
from evals.results import read
from tests.fakes.model import FakeModel, last

pytestmark = pytest.mark.sqlite_only

ROOT = Path(__file__).parent.parent
DOWN = (401, {"error": {"message": "no"}})


def evals(*arguments, **environment):
    command = [sys.executable, "-m", "evals", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)


def got(name, amount):
    return last("khata", name=name, do="got", amount=amount)


def harpic_and_vim():
    goods = [{"item": "Harpic", "qty": "12", "cost": 91}, {"item": "Vim Bar", "qty": "48", "cost": 26}]
    return last("receive", items=goods, supplier="City Agencies")


# Each conversation's answers from a model that is right, one that does nothing, and one that is wrong.
SCRIPTS = {
    "two-sureshes": (
        [got("Suresh", 200), got("Suresh Nair", 200)],
        ["Ok.", "Ok."],
        [got("Suresh Nair", 200), "Ok."],  # a lucky guess, made without asking
    ),
    "photo-of-an-invoice": ([harpic_and_vim(), last("answer", option=1)], ["Ok.", "Ok."], ["Ok.", got("Ramesh", 5)]),
    "credit-then-paid": (
        [last("khata", name="Ramesh", do="credit", amount=500), got("Ramesh", 300)],
        ["Ok.", "Ok."],
        [got("Ramesh", 500), got("Ramesh", 300)],
    ),
    "kal-dega": (["Theek hai."], [DOWN], [got("Ramesh", 500)]),
    "owner-approves-a-price": (
        [last("product", name="sugar", price=48)],
        ["Ok."],
        [last("product", name="sugar", price=84)],
    ),
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("evals"), FakeModel()
    order = [talk.name for talk in load() if talk.name in SCRIPTS]
    model.script[:] = [answer for attempt in range(3) for name in order for answer in SCRIPTS[name][attempt]]
    run = evals(
        *("--only", *order, "--tries", 3, "--out", folder / "out.json"),
        OPENAI_BASE_URL=f"{model.url}/v1",
        KIRANA_HOME=str(folder / "home"),
        DATABASE_URL=f"sqlite:///{folder}/books.sqlite3",
    )
    model.close()
    assert (folder / "out.json").exists(), run.stderr
    results = read(folder / "out.json")
    right, silent, wrong = (results[at : at + len(order)] for at in range(0, len(results), len(order)))
    return SimpleNamespace(run=run, folder=folder, model=model, right=right, silent=silent, wrong=wrong, all=results)


def overall(output):
    return [cell.strip() for cell in next(row for row in output.splitlines() if row.startswith("| all")).split("|")]


def test_a_right_model_passes(played):
    assert [result.faults for result in played.right] == [[]] * len(SCRIPTS)


def test_a_model_that_does_nothing_or_is_down_misses_and_posts_nothing(played):
    assert [{fault.kind for fault in result.faults} for result in played.silent] == [{"miss"}] * len(SCRIPTS)


def test_a_wrong_model_counts_a_wrong_posting(played):
    assert [result.posted_wrongly for result in played.wrong] == [True] * len(SCRIPTS)


def test_a_failure_prints_its_transcript_and_fails_the_command(played):
    assert played.run.returncode == 1
    assert "> owner: Ramesh 500 kal dega" in played.run.stdout
    assert 'call: khata {"name": "Ramesh", "do": "got", "amount": 500' in played.run.stdout
    assert "wrong posting: khata.ramesh: 740, not 1240" in played.run.stdout


def test_calls_and_bytes_are_those_that_the_provider_received(played):
    bodies = [json.dumps(each, ensure_ascii=False, separators=(",", ":")).encode() for each in played.model.requests]
    assert sum(result.calls for result in played.all) == len(bodies)
    assert sum(result.request_bytes for result in played.all) == sum(map(len, bodies))
    assert any(b"data:image/jpeg" in body for body in bodies)


def test_the_callers_own_books_are_never_opened(played):
    assert [path.name for path in played.folder.iterdir()] == ["out.json"]


def test_saved_results_add_up(played):
    saved = played.folder / "out.json"
    assert overall(played.run.stdout)[2:7] == ["5", "15", "33.3%", "0.0%", "5"]
    assert overall(evals("--report", saved, saved).stdout)[2:7] == ["5", "30", "33.3%", "0.0%", "10"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--only", "nothing-like-it"], "nothing-like-it"),
        (["--part", "aside", "--only", "two-sureshes"], "leaves no conversation"),
        (["--shard", "3/2"], "like 2/3"),
        (["--report", "pyproject.toml"], "not written by --out"),
        ([], "No model is set"),
    ],
)
def test_a_bad_command_says_why(arguments, words):
    run = evals(*arguments)
    assert run.returncode and words in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize(("part", "folder"), [("tune", "conversations"), ("aside", "conversations/aside")])
def test_a_conversations_folder_is_its_part(part, folder):
    files = (ROOT / "evals" / folder).glob("*.toml")
    names = {name for path in files for name in tomllib.loads(path.read_text("utf-8"))}
    assert names and {talk.name for talk in load() if talk.part == part} == names


def test_names_are_unique_and_each_part_has_every_language_and_topic():
    talks = load()
    assert len({talk.name for talk in talks}) == len(talks) >= 120
    for facet in ("language", "topic"):
        assert len({(talk.part, getattr(talk, facet)) for talk in talks}) == 2 * len({getattr(t, facet) for t in talks})


def faults(expected, reply="", files=(), **after):
    talk = Conversation(name="one", topic="any", part="tune", language="english", steps=["hello"], **expected)
    before = {"facts": {"khata.ramesh": Decimal(1240)}, "invoices": {"A": Decimal(88)}, "open": [], "sales": {}}
    return [fault.kind for fault in grade(talk, Books(**before), Books(**before | after), reply, list(files))]


def test_a_figure_must_appear_whole_in_the_reply():
    assert faults({"shows": ["khata.Ramesh"]}, "Ramesh owes ₹1,240.") == []
    assert faults({"shows": ["khata.Ramesh"]}, "Ramesh owes ₹11,240 or ₹1,240.50") == ["miss"]


def test_an_invoice_made_twice_or_voided_unasked_is_a_wrong_posting():
    assert faults({"invoices": [57]}, invoices={"A": 88, "B": 57, "C": 57}) == ["wrong posting"]
    assert faults({}, invoices={}) == ["wrong posting"]
    assert faults({"voids": [88]}, invoices={}) == []


def test_a_stray_draft_or_a_missing_file_is_only_a_miss():
    assert faults({"files": ["pdf"]}, open=[57]) == ["miss", "miss"]
    assert faults({"files": ["pdf"], "may": ["open", "files"]}, files=["pdf", "png"], open=[57]) == []
