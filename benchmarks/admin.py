"""The admin's pages, over HTTP and signed in."""

import re
import time
from contextlib import ExitStack
from functools import partial

import httpx

from benchmarks.site import Bench, Site, serving
from benchmarks.table import heading, in_turn, row

ROUNDS = 7
PAGES = {
    "Today": "",
    "Invoices": "billing/invoice/",
    "Bills": "billing/bill/",
    "Day closes": "billing/dayclose/",
    "Purchases": "billing/purchase/",
    "Products": "store/product/",
    "Products, searched": "store/product/?q=tea",
    "Batches": "store/batch/",
    "Stock movements": "store/movement/",
    "Vouchers": "store/voucher/",
    "Khata": "khata/party/",
    "Money journal": "khata/transfer/",
    "Conversations": "agentbot/update/",
}


def run(site: Site) -> None:
    benches = site.shops
    with serving(benches), ExitStack() as stack:
        browsers = {}
        for bench in benches:
            browser = httpx.Client(base_url=f"http://127.0.0.1:{bench.port}", trust_env=False, timeout=120)
            browsers[bench.name] = stack.enter_context(browser)
            link = re.findall(r"/signin/\S+", bench.machine.run("signin"))[0]
            browser.post(link, data={"csrfmiddlewaretoken": browser.get(link).cookies["csrftoken"]})

        def load(path: str, bench: Bench) -> float:
            began = time.perf_counter()
            browsers[bench.name].get(f"/admin/{path}").raise_for_status()
            return time.perf_counter() - began

        heading("Milliseconds", benches)
        for name, path in PAGES.items():
            row(name, in_turn(benches, ROUNDS, partial(load, path)), 0.001)
