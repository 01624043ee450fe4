"""What the columns of a product list are called, and what the vague ones mean."""

from collections import Counter
from dataclasses import replace
from statistics import median

from django.utils.translation import gettext as _

from store import units
from store.importing.cells import is_blank, read_figure
from store.importing.doubts import MayBePaise, UnclearColumn
from store.importing.headings import Heading
from store.importing.product_units import GRAM, ML, kind_of
from store.importing.report import Report, shown
from store.importing.tables import Table, two_columns
from store.importing.vocabulary import IGNORE, Fields

OUR_COLUMNS = ("name", "unit", "price", "mrp", "cost", "gst_rate", "hsn", "barcode", "stock")
AMOUNTS = ("price", "mrp", "cost")

_OFFER = "discounted price, discounted selling price, offer price, our price"
_VAGUE_PRICE = ("price", "rate", "unitprice", "priceperunit", "rateperunit", "priceunit", "rateunit")

FIELDS: Fields = {
    "name": [
        "item name, product name, name of item, name of product, name of the item, सामान का नाम",
        "name, item, items, product, products, particulars, goods, stock item, naam, saman, samaan, maal, "
        "नाम, सामान, वस्तु, பொருள், பெயர்",
        "description, item description, product description, description of goods, title",
    ],
    "brand": ["brand, brand name"],
    "size": ["size, pack size, packing, pack, net weight, net wt, net qty, net quantity", "weight, wt, volume"],
    "unit": [
        "unit, units, uom, base unit, base unit x, usage unit, unit of measure, primary unit, इकाई, அலகு",
        "uqc, per",
    ],
    "price": [
        _OFFER,
        "sale price, sales price, selling price, sell price, retail price, sale rate, sales rate, selling rate, "
        "retail rate, sp, s price, s rate, बिक्री मूल्य, விற்பனை விலை",
        ", ".join(_VAGUE_PRICE) + ", bhav, daam, kimat, keemat, भाव, दाम, कीमत, मूल्य, रेट, दर, விலை",
    ],
    "price_without_tax": ["taxable price, taxable rate, basic price, basic rate"],
    "mrp": ["mrp, default mrp, maximum retail price, max retail price, printed price, एमआरपी", "list price"],
    "cost": [
        "cost, cost price, unit cost, purchase price, purchase rate, purchase cost, buying price, buy price, "
        "buying rate, buy rate, landing cost, cp, p price, p rate, purchase, kharid, खरीद, खरीद मूल्य, लागत",
        "initial stock rate, opening stock rate",
    ],
    "cost_without_tax": [],
    "price_includes_tax": ["inclusive, inclusive of tax, tax inclusive, sales tax inclusive, tax included"],
    "cost_includes_tax": ["purchase tax inclusive"],
    "gst_rate": [
        "gst rate, gst, tax rate, gst tax rate, gst percent, gst percentage, gst slab, tax percent, tax slab, "
        "intra state tax rate, जीएसटी",
        "tax, tax percentage, igst, igst rate, inter state tax rate",
    ],
    "cgst": ["cgst, cgst rate"],
    "taxability": ["taxability type, taxability"],
    "hsn": ["hsn, hsn code, hsn sac, hsn sac code, hsn no, hsn number"],
    "barcode": ["barcode, barcode no, barcode number, ean, ean code, ean 13, upc, gtin, बारकोड"],
    "item_code": ["item code", "product code", "sku", "code"],
    "stock": [
        "stock, current stock, current stock quantity, stock on hand, stock quantity, stock qty, closing stock, "
        "available quantity, available qty, available stock, stock hand, on hand, quantity on hand, qty on hand, "
        "qty stock, quantity stock, balance qty, closing qty, inventory, स्टॉक, இருப்பு",
        "opening stock, opening stock quantity, opening qty, opening quantity, initial stock",
    ],
    "quantity": ["quantity, qty, qnty, matra, मात्रा, அளவு"],
    "reorder_level": [
        "reorder level, reorder point, reorder, minimum stock quantity, minimum stock, min stock, "
        "low stock alert quantity"
    ],
    "carton_size": ["carton size"],
    "conversion": ["conversion rate, conversion rate n x ny"],
    "taxed_on_mrp": ["taxed on mrp"],
    "status": ["status"],
}


def is_our_export(table: Table) -> bool:
    return set(OUR_COLUMNS) <= {heading.text for heading in table.headings}


def settle_columns(table: Table, report: Report) -> None:
    """Decide what headings alone cannot, or stop and ask."""
    columns = table.columns
    for field in ("price", "cost"):
        if (heading := columns.pop(f"{field}_without_tax", None)) and (heading in table.mapped or field not in columns):
            columns[field] = replace(heading, without_tax=True)
            table.mapped.add(heading)
    if "gst_rate" in columns:
        columns.pop("cgst", None)
    _settle_price(table, report)
    if heading := columns.pop("quantity", None):
        _settle_quantity(table, heading, report)
    if "price" not in columns and "mrp" not in columns:
        _question_missing_price(table)


def question_paise(table: Table) -> None:
    """No grocer's prices are nearly all whole hundreds of rupees."""
    headings = [heading for field in AMOUNTS if (heading := table.columns.get(field)) and not heading.in_paise]
    figures = (read_figure(text) for heading in headings for text in table.values(heading)[:500])
    amounts = [figure.number for figure in figures if figure and 0 < figure.number < 10**12]
    hundreds = sum(amount % 100 == 0 for amount in amounts)
    if len(set(amounts)) >= 6 and hundreds >= 0.9 * len(amounts) and median(amounts) >= 1000:
        raise MayBePaise(shown(headings[0].text))


def _settle_price(table: Table, report: Report) -> None:
    price = table.columns.get("price")
    if not price or price in table.mapped or price.without_tax:
        return
    keys = {heading.key for heading in table.headings}
    vague = next((each for each in table.unread if each.key in _VAGUE_PRICE and table.values(each)), None)
    if price.key in _OFFER.replace(" ", "").split(","):
        if vague and "mrp" not in table.columns:
            table.columns["mrp"] = vague  # a shop's list price, beside what it sells for
    elif vague and price.key not in _VAGUE_PRICE and not {"mrp", "cost"} <= set(table.columns):
        raise two_columns(price, vague, "price")
    elif price.key == "rate" and {"particulars", "value"} <= keys and "cost" not in table.columns:
        column = shown(price.text)
        problem = _("In a stock summary, “{column}” is often the cost.").format(column=column)
        raise UnclearColumn(problem, (column, "cost"), (column, "price"))
    elif "intrastatetaxrate" in keys:
        note = _("Zoho does not say if “{column}” includes GST; it is taken to. If not, map “{column}={field}”.")
        report.notes.append(note.format(column=shown(price.text), field="price_without_tax"))


def _settle_quantity(table: Table, heading: Heading, report: Report) -> None:
    """`Quantity` is the stock in a shop's own sheet and the pack size in an online catalogue."""
    figures = [read_figure(text) for text in table.values(heading) if not is_blank(text)]
    kinds = Counter((kind_of(each.word) if each.word else "bare") if each else None for each in figures)
    sizes = kinds[GRAM] + kinds[ML] + kinds[None]
    weights = kinds[units.KG] + kinds[units.LITRE]
    if "stock" in table.columns:
        field = "size" if sizes + weights > len(figures) / 2 else ""
    elif "size" in table.columns or "unit" in table.columns or kinds["bare"] >= len(figures) / 2:
        field = "stock"
    elif sizes > len(figures) / 2:
        field = "size"
    elif not sizes and weights < len(figures):
        field = "stock"
    else:
        column = shown(heading.text)
        problem = _("“{column}” could be the stock or the pack size.").format(column=column)
        raise UnclearColumn(problem, (column, "stock"), (column, "size"))
    if field and table.columns.setdefault(field, heading) == heading and field == "size":
        note = _("“{column}” is read as the pack size. If it is the stock, map “{column}=stock”.")
        report.notes.append(note.format(column=shown(heading.text)))


def _question_missing_price(table: Table) -> None:
    has_figures = "stock" in table.columns or "cost" in table.columns
    for heading in table.unread:
        if heading.is_numbering:
            continue
        priced = any(word in heading.key for word in ("price", "rate", "amount", "mrp"))
        if (priced or not has_figures) and any(map(read_figure, table.values(heading)[:20])):
            column = shown(heading.text)
            problem = _("No column holds prices, unless “{column}” does.").format(column=column)
            raise UnclearColumn(problem, (column, "price"), (column, IGNORE))
