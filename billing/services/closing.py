"""Closing the day: counting the drawer and starting its next shift."""

from dataclasses import asdict

from django.utils.translation import gettext as _

from billing.models import DayClose
from billing.reports.drawer import drawer_report
from khata.models import Account
from khata.services.transfers import transfer_either_way
from store.books import Actor, open_books, write_voucher
from store.checks import check_amount
from store.models import Shop, Voucher
from store.selectors.vouchers import stands


def last_close(shop: Shop) -> DayClose | None:
    return DayClose.objects.filter(stands(), voucher__shop=shop, voucher__shift=shop.shift - 1).first()


def close_day(actor: Actor, *, counted_paise: int | None = None) -> DayClose:
    """Closing again with nothing entered since, and no new count, returns the last close and changes nothing."""
    if counted_paise is not None:
        check_amount(counted_paise, _("The counted cash"), zero=True)
    with open_books(actor) as shop:
        report = drawer_report(shop)
        last = last_close(shop)
        idle = not shop.vouchers.filter(shift=shop.shift).exists()
        if last and idle and counted_paise in (None, report.expected_paise):
            return last
        gap = 0 if counted_paise is None else counted_paise - report.expected_paise
        voucher = write_voucher(actor, Voucher.Kind.CLOSE, _("Day close"))
        if gap:
            transfer_either_way(voucher, Account.Kind.DIFFERENCE, Account.Kind.CASH, gap)
        shop.shift += 1
        shop.save(update_fields=["shift"])
        return DayClose.objects.create(
            voucher=voucher, expected_paise=report.expected_paise, counted_paise=counted_paise, figures=asdict(report)
        )
