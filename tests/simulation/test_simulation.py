"""A short run of random days, and every fault at every commit of each kind of turn."""

import ast
from itertools import count
from pathlib import Path

import pytest

from tests.simulation.days import Days
from tests.simulation.faults import FAULTS
from tests.simulation.world import SLOT, a_world

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def world():
    with a_world() as world:
        yield world
        print("\n".join(world.story))  # pytest shows it if the test has failed


def test_random_days_leave_the_books_that_the_naive_model_expects(world):
    Days(world, seed=1).run(64, slots_a_day=18)
    assert all(world.counts[fault] for fault in FAULTS)
    years = {entry.number.split("/")[1] for shop in world.shops for entry in shop.talk.books.entries if entry.number}
    assert years == {"2627", "2728"}


def test_the_naive_model_imports_nothing_of_the_product():
    for source in Path(__file__).with_name("naive").glob("*.py"):
        for node in ast.walk(ast.parse(source.read_text())):
            assert not isinstance(node, ast.Import)
            if isinstance(node, ast.ImportFrom) and not node.module.startswith("tests.simulation.naive."):
                assert node.module in ("collections", "dataclasses", "datetime", "itertools")


class Sweep:
    """Each kind of turn is a method. It gets ready, and returns the part that will be given a fault."""

    def __init__(self, world):
        self.world, self.shop, self.amounts = world, world.open_shop(), count(1)
        self.owner, _, self.staff, _ = self.shop.accounts

    def turn(self, person, what):
        self.world.send(self.shop, person, what)
        self.world.work(self.shop, person)

    def spend(self):
        return {"do": "expense", "amount": next(self.amounts)}

    def button(self, person, label):
        return next(each for each in reversed(self.shop.buttons) if (each.person, each.label) == (person, label))

    def later(self, person, what):
        self.world.send(self.shop, person, what)
        return lambda: self.world.work(self.shop, person)

    def storing(self):
        return lambda: self.world.send(self.shop, self.owner, self.world.command(self.spend()))

    def command(self):
        return self.later(self.owner, self.world.command(self.spend()))

    def tap(self):
        self.turn(self.owner, self.world.command({"do": "bill", "bill": "open", "items": [("add", "Sugar", 250)]}))
        return self.later(self.owner, self.world.tap(self.button(self.owner, "UPI")))

    def two_calls_and_a_second_step(self):
        return self.later(self.owner, self.world.words(lambda step: ([self.spend() for _ in range(2 - step)], step)))

    def approval_with_the_rest_of_its_message(self):
        calls = [{"do": "payout", "amount": next(self.amounts), "till": "cash"}, self.spend()]
        self.turn(self.staff, self.world.words(lambda step: (calls, True)))
        return self.later(self.owner, self.world.tap(self.button(self.owner, "Yes")))

    def expiry_of_a_question(self):
        calls = [{"do": "credit", "name": "Joseph", "amount": 100}, self.spend()]
        self.turn(self.owner, self.world.words(lambda step: (calls, True)))
        self.world.clock.go_to(self.world.clock.now + 23 * SLOT)
        return self.world.beat

    def has_boundary(self, kind, number, fault):
        world, crossed = self.world, count()
        world.clock.go_to(world.clock.now + SLOT)
        work = getattr(self, kind)()
        world.fault_at = lambda kind, boundary: fault if next(crossed) == number else None
        work()
        world.fault_at = lambda kind, boundary: None
        for _, person in list(world.waiting):
            world.work(self.shop, person)
        return next(crossed) > number


@pytest.mark.parametrize(
    "kind",
    [
        "storing",
        "command",
        pytest.param("tap", marks=pytest.mark.sqlite_only),
        pytest.param("two_calls_and_a_second_step", marks=pytest.mark.sqlite_only),
        pytest.param("approval_with_the_rest_of_its_message", marks=pytest.mark.sqlite_only),
        "expiry_of_a_question",
    ],
)
def test_no_fault_at_any_commit_loses_or_doubles_anything(world, kind):
    sweep, boundaries = Sweep(world), 0
    while all(sweep.has_boundary(kind, boundaries, fault) for fault in FAULTS):
        boundaries += 1
    assert boundaries
    assert [world.counts[fault] for fault in FAULTS] == [boundaries] * len(FAULTS)
    sweep.shop.check_day()
