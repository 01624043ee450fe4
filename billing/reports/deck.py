"""The sales deck's figures and words, read from the books. `billing.documents.deck` draws them."""

from django.utils import timezone
from django.utils.translation import gettext as _

from billing.documents.figures import DeckFigures
from billing.documents.letterhead import look_of
from billing.reports.periods import Period
from billing.reports.sales import sales_in
from billing.reports.slides import standing, trade
from billing.reports.slides.actions import actions_for, actions_slide
from billing.reports.slides.trend import trend_slide
from billing.reports.slides.wording import about
from store.models import Shop
from store.snapshot import snapshot

__all__ = ["DeckFigures", "deck_figures"]


@snapshot()
def deck_figures(shop: Shop, period: Period) -> DeckFigures:
    today = timezone.localdate()
    sales, now = sales_in(shop, period), standing.standing_of(shop, today)
    actions = actions_for(sales, now)
    trend, best_sellers = trend_slide(shop, period, sales, today), trade.best_sellers_slide(sales)
    margin, khata, health = (
        trade.margin_slide(shop, period, sales),
        standing.khata_slide(now),
        standing.health_slide(now),
    )
    last = actions_slide(actions)
    slides = [
        trend,
        best_sellers,
        margin,
        trade.payments_slide(sales),
        trade.hours_slide(shop, period),
        trade.bill_sizes_slide(shop, period, sales),
        trade.gst_slide(shop, period),
        khata,
        health,
        standing.reorder_slide(now),
        standing.expiry_slide(now),
        last,
    ]
    findings = [f"{slide.title}." for slide in (trend, margin, khata, best_sellers, health) if slide][:3]
    if actions:
        findings.append(
            _("{action}: {amount} at stake.").format(action=actions[0].what, amount=about(actions[0].paise))
        )
    else:
        findings.append(f"{last.title}.")
    return DeckFigures(
        title=str(shop),
        subtitle=_("Sales review") + f"\n{period}",
        footer=f"{shop} · {period}",
        slides=[slide for slide in slides if slide],
        findings=findings,
        look=look_of(shop),
    )
