import gc
from typing import Any

from django.utils.translation import gettext as _

from billing.audit import audit
from store.errors import Refused
from store.management.base import ShopCommand
from store.progress import on_terminal
from store.selectors.shops import choose_shop


class Command(ShopCommand):
    help = "Recompute a shop's books from its journals, and list whatever disagrees. It changes nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        shop = choose_shop(options["shop"])
        gc.freeze()  # or each of many full collections would walk all of Django
        with on_terminal(_("Auditing")) as progress:
            problems = audit(shop, progress)
        for problem in problems:
            self.stdout.write(problem)
        if problems:
            raise Refused(_("The books of {shop} do not agree with themselves.").format(shop=shop))
        self.stdout.write(_("The books of {shop} agree.").format(shop=shop))
