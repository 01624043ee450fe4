"""What the columns of a list of people are called, and which of them make the balance."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from khata.importing.party_words import kind_in, kind_in_title
from store.importing.cells import read_figure
from store.importing.doubts import UnclearColumn
from store.importing.report import shown
from store.importing.sheets import TOP_ROWS, Sheet
from store.importing.tables import Table
from store.importing.vocabulary import IGNORE, Fields, Vocabulary, headings_of

OUR_COLUMNS = ("name", "kind", "phone", "balance")
AMOUNTS = ("balance", "receivable", "payable", "debit", "credit")

# What was run up, from which payments may still have to come off.
_GROSS = (
    "amount, amt, total, total amount, udhaar, udhar, rakam, rupaye, opening balance, op bal, "
    "उधार, रकम, राशि, கடன், தொகை"
)

FIELDS: Fields = {
    "name": [
        "party name, customer name, supplier name, vendor name, display name, ledger name, account name, "
        "name of party, name of customer, name of supplier, ग्राहक का नाम",
        "name, party, customer, supplier, vendor, distributor, ledger, particulars, contact name, full name, naam, "
        "grahak, नाम, ग्राहक, पार्टी, பெயர், வாடிக்கையாளர்",
        "company name, firm name, firm, account, customers, suppliers, parties",
    ],
    "kind": [
        "kind, party type, contact type, customer supplier, customer or supplier",
        "type, group, under, party group, category",
    ],
    "phone": [
        "mobile, mobile no, mobile number, mobile phone, mob, mob no, मोबाइल, मोबाइल नंबर, கைபேசி",
        "phone, phone no, phone number, party phone no, ph, ph no, फोन, फ़ोन, தொலைபேசி",
        "contact, contact no, contact number, whatsapp, whatsapp no, number, telephone, tel, billing phone",
    ],
    "balance": [
        "closing balance, current balance, net balance, closing bal, cl bal",
        "balance, bal, balance amount, balance due, due, dues, amount due, due amount, total due, outstanding, "
        "outstanding amount, outstanding balance, pending, pending amount, khata, khata balance, owes, baki, baaki, "
        "bakaya, बाकी, बाक़ी, बकाया, शेष, பாக்கி, நிலுவை",
        _GROSS,
    ],
    "receivable": [
        "receivable, receivables, receivable balance, receivable amount, outstanding receivable amount, to receive, "
        "to collect, you will get, you ll get, will get, lena, lena hai, lene hain, लेना, लेना है, लेने हैं"
    ],
    "payable": [
        "payable, payables, payable balance, payable amount, outstanding payable amount, to pay, you will give, "
        "you ll give, will give, advance, dena, dena hai, dene hain, देना, देना है, देने हैं"
    ],
    "debit": ["debit, dr, debit balance, debit amount, dr amount, you gave, नामे"],
    "credit": ["credit, cr, credit balance, credit amount, cr amount, you got, jama, paid, received, जमा, வரவு"],
    "side": ["dr cr, cr dr, debit credit, balance type, opening balance type, to pay to receive, get give"],
    "gstin": ["gstin, gst no, gst number, gstin uin, gstin no, gst identification number gstin"],
    "address": ["address, billing address, pata, पता, முகவரி"],
    "state": ["state, state name, billing state"],
    "credit_limit": ["credit limit, limit"],
    "nicknames": ["nicknames, nickname, alias"],
    "language": ["language"],
    "promised_on": ["promised on"],
}


def is_our_export(table: Table) -> bool:
    return set(OUR_COLUMNS) <= {heading.text for heading in table.headings}


def kind_of_list(table: Table) -> str | None:
    """Whose list it is, by the heading of its names, its title or the sheet's name."""
    titles = [" ".join(row) for row in table.sheet.rows[: table.header_row - 1]]
    return kind_in(table.columns["name"].text) or next(
        filter(None, map(kind_in_title, [*reversed(titles), table.sheet.name])), None
    )


def with_one_header(sheet: Sheet, vocabulary: Vocabulary) -> Sheet:
    """Tally heads a group summary over several rows, the last holding only Debit and Credit. Its last pair closes."""
    top = sheet.rows[:TOP_ROWS]
    below = next((at for at, row in enumerate(top) if _is_debit_and_credit(row)), 0)
    for above in reversed(range(below)):
        for heading, (field, _rank) in vocabulary.meanings(top[above]).items():
            if field == "name":
                kept = {each.at: each.text for each in (heading, *headings_of(top[below])[-2:])}
                header = [kept.get(at, "") for at in range(max(len(top[below]), heading.at + 1))]
                titles = [[" ".join(cell for cell in row if kind_in_title(cell))] for row in top[above:below]]
                return replace(sheet, rows=[*top[:above], *titles, header, *sheet.rows[below + 1 :]])
    return sheet


def _is_debit_and_credit(row: list[str]) -> bool:
    keys = [heading.key for heading in headings_of(row)]
    return keys[-2:] in (["debit", "credit"], ["dr", "cr"]) and set(keys) <= {*keys[-2:], "balance"}


def settle_columns(table: Table) -> None:
    """Leave only the amounts that add up to the balance, or stop and ask."""
    columns = table.columns
    _find_side(table)
    filled = {field: columns[field] for field in AMOUNTS if field in columns and table.values(columns[field])}
    guessed = {field for field, heading in filled.items() if heading not in table.mapped}
    balance = filled.get("balance")
    is_gross = balance and balance.key in _GROSS.replace(" ", "").split(",")
    if balance and "balance" in guessed and {"receivable", "payable"} <= set(columns) and len(filled) > 1:
        if is_gross or guessed >= {"receivable"} or guessed >= {"payable"}:
            del columns["balance"]
    elif balance and is_gross and (others := sorted(guessed - {"balance"})):
        column = shown(filled[others[0]].text)
        problem = _("Does “{column}” still have to be counted with “{balance}”?")
        field = "receivable" if others[0] in ("receivable", "debit") else "payable"
        raise UnclearColumn(
            problem.format(column=column, balance=shown(balance.text)), (column, field), (column, IGNORE)
        )
    elif balance:
        for field in guessed - {"balance"}:
            del columns[field]
    elif guessed == {"credit"} and "debit" not in columns and len(filled) == 1:
        # To an accountant it is what the shop owes; at the counter, "credit" is what the customer does.
        column = shown(filled["credit"].text)
        problem = _("“{column}” could be what they owe the shop, or what the shop owes them.").format(column=column)
        raise UnclearColumn(problem, (column, "receivable"), (column, "payable"))
    elif not filled:
        _question_missing_balance(table)
    if "balance" not in columns and filled.keys() & {"receivable", "payable"}:
        for field in guessed & {"debit", "credit"}:
            columns.pop(field)  # the turnover behind those balances


def _find_side(table: Table) -> None:
    """Dr and Cr often stand in a column with no heading, beside the amount."""
    if (balance := table.columns.get("balance")) and "side" not in table.columns:
        beside = next(
            (each for each in table.headings if each.at == balance.at + 1), replace(balance, at=balance.at + 1, text="")
        )
        values = table.values(beside)
        if values and beside not in table.mapped and all(re.fullmatch(r"[dc]r\.?", text, re.I) for text in values):
            table.columns = {field: each for field, each in table.columns.items() if each != beside}
            table.columns["side"] = beside if beside.text else replace(beside, text="Dr/Cr")
            table.headings = [*(each for each in table.headings if each != beside), table.columns["side"]]


def _question_missing_balance(table: Table) -> None:
    for heading in table.unread:
        figures = [figure for text in table.values(heading)[:20] if (figure := read_figure(text))]
        is_code = heading.is_numbering or re.search(r"(?:id|code|pin|zip|terms)$", heading.key)
        if not is_code and any(0 < abs(figure.number) < 10**8 for figure in figures):
            column = shown(heading.text)
            problem = _("No column holds balances, unless “{column}” does.").format(column=column)
            raise UnclearColumn(problem, (column, "balance"), (column, IGNORE))
