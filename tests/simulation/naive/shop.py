"""The shop that every run starts from. Money is in paise, and quantities in thousandths."""

from dataclasses import dataclass, field

SUGAR, GHEE = "Sugar", "Gowardhan Ghee 200ml"
ATTAS = ("Aashirvaad Atta 5kg", "Pillsbury Atta 1kg")  # "atta" could be either
PRICE = {"Maggi 70g": 14_00, "Lifebuoy Soap": 36_00, ATTAS[0]: 285_00, ATTAS[1]: 58_00, SUGAR: 45_00, GHEE: 100_00}
COST = {"Maggi 70g": 12_00, "Lifebuoy Soap": 30_00, ATTAS[0]: 250_00, ATTAS[1]: 50_00, SUGAR: 40_00, GHEE: 120_00}
GHEE_MRP = 140_00  # it always goes for less than its cost, so an owner must agree
OPENING_STOCK = 12_000

CUSTOMERS, STRANGERS, SUPPLIER = ("Ramesh", "Lakshmi", "Farooq"), ("Gurpreet", "Joseph"), "Agarwal Traders"
OPENING_DUES = 200_00
LIMITS = {"Farooq": 600_00}


@dataclass(eq=False)
class Person:
    name: str
    is_owner: bool
    bill: object = None  # the one in hand
    last_message: object = None
    changes: list = field(default_factory=list)  # (message, what it did), for each call that changed something


@dataclass(frozen=True)
class Act:
    """Whose a call is, which message runs it, the time it is entered for, and what has been agreed to."""

    person: Person
    message: object
    at: object
    agreed: frozenset = frozenset()

    def needs(self, concern, *, owner=False):
        if concern not in self.agreed:
            raise Doubt(concern, for_owner=owner and not self.person.is_owner)


class Doubt(Exception):
    """Nothing happens until someone agrees."""

    def __init__(self, concern, *, for_owner=False):
        self.concern, self.for_owner = concern, for_owner


class No(Exception):
    """Nothing happens."""
