import json
import re

import agentbot.tools  # noqa: F401
from agentbot.attachments import MAKERS, attachments
from agentbot.models import Call
from agentbot.toolbox import TOOLS
from tests.trespass.cases import CHANGES, SENDS, SHOWS, cases, suppliers_as_customers
from tests.trespass.street import Desk, marks_in, open_shop, rows_of, shown, undone, words_in

QUESTIONS = 3  # the most that any case raises in a row


def insist(desk, case):
    """Make the call and agree to whatever it asks. Returns every reply."""
    desk.call(case.tool, case.arguments)
    replies = list(desk.replies)
    for _question in range(QUESTIONS):
        replies += desk.replies if desk.agree(desk.replies) else []
    return replies


def files_in(replies):
    return "\n".join(words_in(file.content) for reply in replies for file in attachments(reply))


def test_every_tool_has_a_case_and_each_works_for_the_shops_own_owner(kesar, model):
    assert {case.tool for case in cases(kesar)} == set(TOOLS)
    before, dead, kinds = rows_of(kesar.shop), [], set()
    desk, model.otherwise = Desk(kesar.boss), ""
    for case in cases(kesar):
        with undone():
            replies = insist(desk, case)
            text, kinds = shown(replies), kinds | {each["kind"] for reply in replies for each in reply.documents}
            if case.effect == CHANGES:
                after = rows_of(kesar.shop)
                # Asking a question, or picking up a bill, is not yet the effect.
                works = any(after[table] != before[table] for table in before.keys() - {"Question", "InHand"})
            elif case.effect == SENDS:
                works = marks_in(files_in(replies))
            else:
                works = marks_in(text) if case.effect == SHOWS else case.effect in text
            if not (works and Call.objects.filter(update=desk.update, status__in=["done", "asked"]).exists()):
                dead.append(f"{case}: {text}")
    assert dead == []
    assert kinds == set(MAKERS)
    Desk(kesar.boss, model).call("stock", {"items": [kesar.sugar.reference]})
    assert "37.13" in marks_in(json.dumps(model.requests))


def test_another_shops_owner_changes_and_learns_nothing_with_this_shops_identifiers(kesar, tulsi, model):
    before, faults, desk = rows_of(kesar.shop), [], Desk(tulsi.boss, model)
    told = kesar.boss.replies.count(), kesar.helper.replies.count()
    for case in cases(kesar):
        with undone():
            model.requests.clear()
            replies = insist(desk, case)
            seen = shown(replies) + json.dumps(model.requests, ensure_ascii=False)
            seen += files_in(replies) if case.effect == SENDS else ""
            files_of = {each["shop"] for reply in replies for each in reply.documents}
            if marks_in(seen) or "went wrong" in seen or kesar.shop.pk in files_of:
                faults.append(f"{case}: {marks_in(seen)} {shown(replies)}")
            if rows_of(kesar.shop) != before or told != (kesar.boss.replies.count(), kesar.helper.replies.count()):
                faults.append(f"{case} reached the other shop")
    assert faults == []


def as_staff(its, case):
    """All that staff and their model are shown, when they and the owner agree to everything."""
    desk, office = Desk(its.helper), Desk(its.boss)
    with undone():
        insist(desk, case)
        office.agree(office.chat.replies.filter(update=desk.update))
        replies = desk.chat.replies.all()
        results = Call.objects.filter(update__member=its.helper).order_by("pk").values_list("result", flat=True)
        return re.sub(r"id:\d+|/signin/\S+", "", "\n".join([shown(replies), *results]))


def test_staff_are_shown_the_same_whatever_the_goods_cost_and_the_suppliers_are_owed(kesar):
    twin = open_shop("Kesar", 200, cheaper=500)
    pairs = zip(*([*cases(its), *suppliers_as_customers(its)] for its in (kesar, twin)), strict=True)
    seen = []
    for case, same in pairs:
        text = as_staff(kesar, case)
        seen.append((str(case), text, as_staff(twin, same) if re.search(r"\d", text) else text))
    assert [each for each in seen if each[1] != each[2] or "went wrong" in each[1]] == []
    assert sum("approved it" in text for _case, text, _same in seen) >= 10
    assert not any("Kesar note" in text for _case, text, _same in seen)
    assert Desk(kesar.boss).say("/today") != Desk(twin.boss).say("/today")


def test_staff_are_refused_what_is_for_owners_only(kesar):
    before, desk, allowed = rows_of(kesar.shop), Desk(kesar.helper), []
    for case in [each for each in cases(kesar) if each.owners_only] + suppliers_as_customers(kesar):
        with undone():
            text = desk.call(case.tool, case.arguments)
            has_file = any(reply.documents for reply in desk.replies)
            refused = re.match("⚠️|❓ There is no khata|That message has been answered", text)
            if has_file or not refused or rows_of(kesar.shop) | {"Question": before["Question"]} != before:
                allowed.append(f"{case}: {text}")
    assert allowed == []


def test_the_files_that_staff_may_have_hold_no_cost(kesar):
    desk = Desk(kesar.helper)
    for case in [each for each in cases(kesar) if each.effect == SENDS and not each.owners_only]:
        assert {"Kesar"} <= set(marks_in(files_in(insist(desk, case)))) <= {"Kesar", "53.17", "617.43", "670.43"}
