"""GSTR-1 as the JSON that the offline tool hands to the portal. The tax in it is the tax on the invoices."""

import json
from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from billing.documents.pack.figures import HsnRow, Listed, Pack, Series
from billing.documents.pack.gstr1_codes import NATURES, SUPPLIES, UQC, to_two_decimals
from store.gst import Split

Json = dict[str, Any]

DESCRIPTION_LETTERS = 30
_REGULAR = {"rchrg": "N", "inv_typ": "R"}


def render_gstr1(pack: Pack) -> bytes | None:
    """None where no GSTR-1 is due."""
    gstr1 = pack.gstr1
    if gstr1 is None:
        return None
    state = gstr1.gstin[:2]

    def invoice(each: Listed) -> Json:
        return {"inum": each.number, "idt": f"{each.day:%d-%m-%Y}", **_amounts(each, state)}

    def note(each: Listed) -> Json:
        head = {"ntty": "C", "nt_num": each.number, "nt_dt": f"{each.day:%d-%m-%Y}", "pos": each.place}
        return head | _amounts(each, state)

    by_buyer, by_place = attrgetter("buyer_gstin"), attrgetter("place")
    exempt = [
        {"sply_ty": code, "expt_amt": _rupees(paise), "nil_amt": 0, "ngsup_amt": 0}
        for supply, (code, _words) in SUPPLIES.items()
        if (paise := gstr1.exemp.get(supply))
    ]
    sections = {
        "b2b": [
            {"ctin": buyer, "inv": [invoice(each) | {"pos": each.place} | _REGULAR for each in invoices]}
            for buyer, invoices in _grouped(gstr1.b2b, by_buyer)
        ],
        "b2cl": [{"pos": place, "inv": list(map(invoice, sales))} for place, sales in _grouped(gstr1.b2cl, by_place)],
        "b2cs": [
            {"sply_ty": "INTER" if interstate else "INTRA", "typ": "OE", "pos": place}
            | _tax(rate, split, interstate=interstate)
            for place, rate, interstate, split in gstr1.b2cs
        ],
        "cdnr": [
            {"ctin": buyer, "nt": [note(each) | _REGULAR for each in notes]}
            for buyer, notes in _grouped(gstr1.cdnr, by_buyer)
        ],
        "cdnur": [{"typ": "B2CL"} | note(each) for each in gstr1.cdnur],
        "nil": _filled({"inv": exempt}),
        "hsn": _filled({"hsn_b2b": _hsn(gstr1.hsn_b2b), "hsn_b2c": _hsn(gstr1.hsn_b2c)}),
        "doc_issue": _filled({"doc_det": _issued(gstr1.docs)}),
    }
    envelope = {"gstin": gstr1.gstin, "fp": f"{gstr1.month:%m%Y}", "version": "GST3.2.4", "hash": "hash"}
    return json.dumps(envelope | _filled(sections), separators=(",", ":")).encode()


def _rupees(paise: int) -> float:
    # Up to fifteen digits, the nearest float prints as exactly these digits.
    return paise / 100


def _filled(sections: Json) -> Json:
    return {name: section for name, section in sections.items() if section}


def _grouped(rows: list[Any], key: Callable[[Any], Any]) -> list[tuple[Any, list[Any]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return sorted(groups.items())


def _tax(rate_bp: int, split: Split, *, interstate: bool) -> Json:
    heads = {"iamt": split.igst} if interstate else {"camt": split.cgst, "samt": split.sgst}
    amounts = {"txval": split.taxable, **heads, "csamt": 0}
    return {"rt": rate_bp / 100} | {key: _rupees(paise) for key, paise in amounts.items()}


def _amounts(document: Listed, state: str) -> Json:
    items = [
        {"num": rate_bp + 1, "itm_det": _tax(rate_bp, split, interstate=document.place != state)}
        for rate_bp, split in sorted(document.by_rate.items())
    ]
    return {"val": _rupees(document.total_paise), "itms": items}


def _hsn(rows: list[HsnRow]) -> list[Json]:
    """A row with no code cannot be filed; the summary says how much that leaves out."""
    return [
        {
            "num": number,
            "hsn_sc": row.code,
            "desc": row.description[:DESCRIPTION_LETTERS],
            "uqc": UQC[row.unit].partition("-")[0],
            "qty": to_two_decimals(row.quantity_milli) / 1000,
            "iamt": _rupees(row.split.igst),
            **_tax(row.rate_bp, row.split, interstate=False),
        }
        for number, row in enumerate((row for row in rows if row.code), start=1)
    ]


def _issued(docs: list[Series]) -> list[Json]:
    return [
        {"doc_num": NATURES[is_credit_note][0], "docs": [_run(number, run) for number, run in enumerate(runs, start=1)]}
        for is_credit_note, runs in _grouped(docs, attrgetter("is_credit_note"))
    ]


def _run(number: int, run: Series) -> Json:
    counts = {"totnum": run.count, "cancel": run.cancelled, "net_issue": run.count - run.cancelled}
    return {"num": number, "from": run.first, "to": run.last} | counts
