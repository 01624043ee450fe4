import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from io import TextIOWrapper
from typing import Any

from store.management.base import ShopCommand
from store.selectors.catalogue import products_of, resolve
from store.selectors.shops import choose_shop


class Command(ShopCommand):
    help = "Show which product each query means on a bill, as a line of JSON. It changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("queries", nargs="*", metavar="QUERY", help="with none, each line of input is one")

    def handle(self, *args: Any, **options: Any) -> None:
        shop = choose_shop(options["shop"])
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        for query in options["queries"] or _input_lines():
            # A product added while this waits for input counts, as it would on a bill.
            shop.refresh_from_db(fields=["catalogue_edition"])
            resolution = resolve(shop, query)
            names = [product.name for product in products_of(shop, resolution)]
            answer = {"query": query, "verdict": resolution.verdict, "products": names}
            self.stdout.write(json.dumps(answer, ensure_ascii=False))
            self.stdout.flush()


def _input_lines() -> Iterator[str]:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    for line in sys.stdin:
        yield line.rstrip("\r\n")
