"""A khata's balance, and an entry's effect on it, in words."""

from django.utils.translation import gettext as _

from khata.models import Party
from khata.selectors import balance, net_on_khata, transfers_in
from store.models import Member, Voucher
from store.money import rupees


def standing(party: Party, paise: int) -> str:
    if paise > 0:
        words = _("{name} owes {amount}")
    elif paise == 0:
        words = _("Nothing is owed to {name}") if party.is_supplier else _("{name} owes nothing")
    else:
        words = _("You owe {name} {amount}") if party.is_supplier else _("{name} has {amount} in advance")
    return words.format(name=party.name, amount=rupees(abs(paise)))


def effect_on_khata(voucher: Voucher, reader: Member | None = None) -> str:
    """For an entry that has just been posted; empty if it touched no khata. Only owners read a supplier's."""
    party = next((posted.party.survivor for posted in transfers_in(voucher) if posted.party), None)
    change = net_on_khata(voucher, party) if party else 0
    if not party or not change or (party.is_supplier and not (reader and reader.is_owner)):
        return ""
    after = balance(party)
    before = after - change
    facts = {"name": party.name, "before": rupees(abs(before)), "after": rupees(abs(after))}
    if before > 0 and after > 0:
        return _("{name} owed {before} and now owes {after}.").format(**facts)
    if before < 0 and after < 0 and party.is_supplier:
        return _("You owed {name} {before} and now owe {after}.").format(**facts)
    now = _("{standing} now.").format(standing=standing(party, after))
    return f"{now} " + _("Before: {standing}.").format(standing=standing(party, before)) if before else now
