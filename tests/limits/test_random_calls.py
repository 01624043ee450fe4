"""Any call that fits a tool's schema gets a considered reply, and leaves books that agree with themselves."""

import json
from datetime import timedelta

from django.utils import timezone
from hypothesis import Phase, given
from hypothesis import strategies as st

import agentbot.tools  # noqa: F401
from agentbot.dispatch import read_call
from agentbot.toolbox import TOOLS
from billing.audit import audit
from tests.limits.fuzzing import FIGURES, MARKS, examples
from tests.trespass.street import Desk, open_shop, undone

ODD_TEXTS = [*FIGURES, *MARKS, "", " ", "x" * 300, "क" * 120, "ﷺ" * 90, "100%", "-5%", "99999 kg", "0 kg", "9 peti"]
ODD_NUMBERS = [0, -1, 0.01, 0.005, 100, 9_999_999, 10**7, 2**31, 2**63, 10**30, 1e308, -1e15]
ODD_DAYS = ["0001-01-01", "1980-01-01", "2099-12-31", "9999-12-31", "2028-02-29"]


def fitting_words(its):
    """By an argument's name, so that most calls get past the first check."""
    goods, people = ["sugar", "tea", "soap", "salt"], ["Ramesh", "Gopal", "Wholesale", "Nobody"]
    days = [str(timezone.localdate() + timedelta(days=by)) for by in (0, 0, -3, 40)] + ODD_DAYS
    kinds = {
        "item items codes source product": goods,
        "name into rename": goods + people + people,
        "customer": ["Ramesh", "Gopal", "Nobody"],
        "supplier": ["Wholesale", "Dairy"],
        "qty free made carton reorder_at": ["1", "2", "250 g", "1.5 kg"],
        "day start end since expiry gst_from": days,
        "bill": ["", "open", "1"],
        "number invoice entry entries": ["", "1", its.invoice.number, its.credit.reference, its.delivery.reference],
        "discount": ["1", "5%"],
        "at": ["09:00", "23:59:59+05:30"],
        "value": ["upi", "yes", "5", "regular", "composition", "unregistered", "Goa"],
        "gstin": ["27ABCDE1234F1Z0"],
        "state": ["Goa"],
        "phone": ["9876543210"],
        "hsn": ["0902"],
        "colour": ["maroon"],
    }
    return {name: words for names, words in kinds.items() for name in names.split()}


def made_up(random, schema, words, name=""):
    odd = random.random() < 0.12
    if "enum" in schema:
        return random.choice(schema["enum"])
    if schema["type"] == "object":
        inner, required = schema["properties"], schema.get("required", ())
        often = max(0.25, 2 / (len(inner) + 1))
        chosen = [
            key for key in inner if key in required or random.random() < (0.8 if "items" in inner[key] else often)
        ]
        return {key: made_up(random, inner[key], words, key) for key in chosen if key != "last"}
    if schema["type"] == "array":
        return [made_up(random, schema["items"], words, name) for _each in range(random.choice([0, 1, 1, 1, 2, 3]))]
    if schema["type"] == "boolean":
        return random.random() < 0.5
    if schema["type"] == "string":
        return random.choice(ODD_TEXTS if odd else words.get(name, ["fine"]))
    number = random.choice(ODD_NUMBERS if odd else [1, 5, 5, 18, 44.5, 500])
    return int(number) if schema["type"] == "integer" else number


def test_random_calls_of_every_tool_never_go_wrong(db, settings):
    settings.KIRANA_PUBLIC_URL = "https://shop.example"
    its, recorded, failed = open_shop("Kesar", 100), [], []
    desks, words = [Desk(its.boss), Desk(its.boss), Desk(its.helper)], fitting_words(its)
    names = [*sorted(TOOLS), *["bill", "bill", "receive", "khata", "take_back", "undo"] * 2]

    @examples(2, phases=[Phase.generate])  # a seed does not shrink
    @given(st.randoms(use_true_random=True))
    def a_day(random):
        with undone():
            for name in random.sample(names, len(names)):
                desk = random.choice(desks)
                arguments = made_up(random, TOOLS[name].schema["function"]["parameters"], words)
                # Read as the model's JSON is, whichever the tool, and then run without the cost of a model call.
                text = desk.press(name, read_call("stock", json.dumps(arguments))[0])
                text += desk.agree(desk.replies) + desk.agree(desk.replies)
                if "went wrong" in text:
                    failed.append(f"{name} {arguments}")
                recorded.append("✅" in text)
            its.shop.refresh_from_db()
            assert audit(its.shop) == []

    a_day()
    assert failed == []
    assert sum(recorded) > len(recorded) / 50  # about one in eight, so the calls do reach the books
