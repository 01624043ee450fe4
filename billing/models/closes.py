from django.db import models

from store.models import Posted, Voucher


class DayClose(Posted):
    """Ends its voucher's shift. `figures` is the drawer report as it stood."""

    voucher = models.OneToOneField(Voucher, models.CASCADE, related_name="day_close")
    expected_paise = models.BigIntegerField()
    counted_paise = models.PositiveBigIntegerField(null=True)
    figures = models.JSONField()

    @property
    def difference_paise(self) -> int:
        """Negative when the drawer is short."""
        return 0 if self.counted_paise is None else self.counted_paise - self.expected_paise
