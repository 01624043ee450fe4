"""Running low reads day by day only the goods that need it, and only counts most of those that never sell."""

from agentbot.tools import stock_cards
from billing.reports import running_low as report
from billing.reports.slides.standing import health_slide, standing_of
from tests.admin.conftest import signed_in
from tests.counter import sell, stocked
from tests.documents.counter import ago


def test_goods_that_never_sell_are_all_counted_though_few_are_read(owner):
    for number in range(10, 40):
        stocked(owner, f"Spare {number}", 10, stock=0)
    sell(owner, (stocked(owner, "Tea", 50, stock=2), 2))
    rows, unlisted = report.running_low(owner.shop, owner.today)
    assert ([row.product.name for row in rows], unlisted) == (["Tea", *(f"Spare {at}" for at in range(10, 30))], 10)
    assert "11 more" in stock_cards.low(owner).text
    assert "31 items have run out" in health_slide(standing_of(owner.shop, owner.today)).title
    browser = signed_in(owner)
    assert "and 25 more" in browser.get("/admin/").text
    assert "Spare 39" in browser.get("/admin/?low=all").text


def test_goods_that_cannot_have_run_out_are_not_followed_day_by_day(owner, monkeypatch):
    steady, fresh = stocked(ago(owner, 40), "Steady", 10, stock=60), stocked(ago(owner, 3), "Fresh", 10, stock=31)
    sell(ago(owner, 2), (steady, 56), (fresh, 28))
    followed, walk_back = [], report._walk_back
    monkeypatch.setattr(report, "_walk_back", lambda stock, *rest: followed.append(stock) or walk_back(stock, *rest))
    rows = report.running_low(owner.shop, owner.today).rows
    assert [(row.product.name, row.daily_milli) for row in rows] == [("Fresh", 7000), ("Steady", 2000)]
    assert set(followed) == {3000}
