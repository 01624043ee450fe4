"""Stock that leaves or changes without a sale: write-offs, counts and repacking."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from store.books import Actor, just_posted, open_books, write_voucher
from store.checks import check_quantity
from store.errors import Incomplete, Refused
from store.models import Movement, Product, Voucher
from store.money import divide, worth
from store.resolver import pack_size
from store.selectors.shelves import on_shelf, sellable
from store.services.movements import cost_taken, moving
from store.services.prices import Prices, Repricing, reprice
from store.services.rows import refresh_rows
from store.units import ONE, quantity

Reason = Movement.Reason
Goods = Sequence[tuple[Product, int]]


def listed(goods: Goods) -> str:
    if not goods:
        raise Refused(_("Say which goods."))
    return ", ".join(f"{quantity(milli, product.unit)} {product.name}" for product, milli in goods)


def question_repeat(actor: Actor, kind: Voucher.Kind, reason: str, goods: Goods) -> None:
    wanted: Counter[int] = Counter()
    for product, milli in goods:
        wanted[product.pk] += milli
    recent = just_posted(actor, kind).filter(movements__reason=reason)
    moved: dict[int, Counter[int]] = defaultdict(Counter)
    for earlier, product_id, milli in recent.values_list("pk", "movements__product", "movements__quantity_milli"):
        moved[earlier][product_id] += abs(milli)
    if same := [earlier for earlier, theirs in moved.items() if theirs == wanted]:
        actor.must_confirm_repeat(Voucher.objects.get(pk=same[0]))


def take_off_shelf(voucher: Voucher, product: Product, milli: int, reason: str) -> list[Movement]:
    """Nearest expiry first. Expired packs go too, unless the goods are to be used."""
    check_quantity(milli, product.unit, product.name)
    if reason in (Reason.TAKEN_HOME, Reason.REPACKED):
        batches = sellable([product], voucher.day)[product.pk]
    else:
        batches = list(on_shelf([product]))
    if milli > (most := sum(batch.quantity_milli for batch in batches)):
        raise Refused(_("There is only {most} of {name}.").format(most=quantity(most, product.unit), name=product.name))
    with moving(voucher) as moves:
        return moves.take(batches, reason, milli)


def write_off(actor: Actor, goods: Goods, reason: str, *, note: str = "") -> Voucher:
    """The goods leave at cost. It is not a sale, so no money or tax moves."""
    if reason not in (Reason.DAMAGED, Reason.EXPIRED, Reason.TAKEN_HOME):
        raise Refused(_("Goods are written off as damaged, expired or taken home."))
    with open_books(actor):
        summary = f"{Reason(reason).label}: {listed(goods)}"
        question_repeat(actor, Voucher.Kind.WRITE_OFF, reason, goods)
        actor.staff_must_ask(f"write-off:{reason}:{listed(goods)}", f"{summary}?")
        voucher = write_voucher(actor, Voucher.Kind.WRITE_OFF, summary, note=note)
        for product, milli in goods:
            take_off_shelf(voucher, product, milli, reason)
        return voucher


def mark_counted(products: Sequence[Product]) -> None:
    Product.objects.filter(pk__in=[product.pk for product in products], needs_count=True).update(needs_count=False)


def count_shelf(actor: Actor, counts: Goods) -> Voucher | None:
    """Post the difference between the shelf and the books. None where they agree."""
    with open_books(actor):
        summary = _("Counted {goods}").format(goods=listed(counts))
        if len({product for product, _milli in counts}) < len(counts):
            raise Refused(_("Give each product's count once, added up."))
        gaps = []
        refresh_rows(Product, [product for product, _milli in counts])
        for product, milli in counts:
            if gap := check_quantity(milli, product.unit, product.name, zero=True) - product.stock_milli:
                gaps.append((product, gap))
        concern = f"count:{[(product.pk, gap) for product, gap in gaps]}"
        if any(granted.startswith("count:") for granted in actor.granted - {concern}):
            raise Refused(_("That stock has changed since it was counted. Count it again."))
        mark_counted([product for product, _milli in counts])
        if not gaps:
            return None
        question = _("{counted}. Change the books by {gaps}?").format(counted=summary, gaps=listed(gaps))
        actor.staff_must_ask(concern, question)
        voucher = write_voucher(actor, Voucher.Kind.COUNT, summary)
        with moving(voucher) as moves:
            for product, gap in gaps:
                if gap > 0:
                    moves.shelve(product, Reason.COUNTED, gap, worth(product.cost_paise, gap))
                else:
                    take_off_shelf(voucher, product, -gap, Reason.COUNTED)
        return voucher


def repack(actor: Actor, source: Product, milli: int, target: Product, made_milli: int | None = None) -> Voucher:
    """Open a sack to sell loose, or pack loose goods. All of the cost and the nearest expiry go with them."""
    if source == target:
        raise Refused(_("Repacking turns one product into another."))
    with open_books(actor):
        target.refresh_from_db()
        expected = _yield(source, milli, target)
        if made_milli is None and (expected is None or (not target.is_loose and expected % ONE)):
            raise Incomplete(_("How much {name} did that make?").format(name=target.name))
        made = check_quantity(expected or 0 if made_milli is None else made_milli, target.unit, target.name)
        summary = _("Repacked {source} as {target}").format(
            source=listed([(source, milli)]), target=listed([(target, made)])
        )
        if expected is not None and made > expected:
            actor.must_confirm(
                f"more:{milli}:{made}", _("{summary}? That is more than went in.").format(summary=summary)
            )
        if made != expected:
            actor.staff_must_ask(f"repack:{source.pk}:{milli}:{target.pk}:{made}", f"{summary}?")
        voucher = write_voucher(actor, Voucher.Kind.REPACK, summary)
        out = take_off_shelf(voucher, source, milli, Reason.REPACKED)
        cost = cost_taken(out)
        with moving(voucher) as moves:
            moves.shelve(target, Reason.REPACKED, made, cost, expires_on=out[0].batch.expires_on)
        if cost and target.cost_paise is None:
            reprice(voucher, [Repricing(target, replace(Prices.of(target), cost_paise=divide(cost * ONE, made) or 1))])
        return voucher


def _yield(source: Product, milli: int, target: Product) -> int | None:
    """What that much comes to in the target's unit, where both weights are known."""
    each, wanted = (
        (ONE, product.unit) if product.is_loose else pack_size(product.name) for product in (source, target)
    )
    return milli * each[0] // wanted[0] if each and wanted and each[1] == wanted[1] else None
