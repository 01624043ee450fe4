from argparse import ArgumentParser
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from store.checks import check_text
from store.errors import Refused
from store.management.base import KiranaCommand
from store.models import Shop
from store.services.shops import create_shop


class Command(KiranaCommand):
    help = "Make an empty shop. Without a GSTIN it is unregistered, and its bills show no tax."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--gstin", default="", help="the shop's GST number")
        parser.add_argument("--composition", action="store_true", help="the shop is under the composition scheme")

    def handle(self, *args: Any, **options: Any) -> None:
        name = check_text(options["name"], _("The shop's name"), 100, required=True)
        with transaction.atomic():
            # Compared as --shop compares names; SQLite folds the case of ASCII letters only.
            if any(taken.casefold() == name.casefold() for taken in Shop.objects.values_list("name", flat=True)):
                raise Refused(_("There is already a shop called “{name}”.").format(name=name))
            shop = create_shop(name=name, gstin=options["gstin"], composition=options["composition"])
        made = _("Made shop {number}: {name} ({scheme}).")
        self.stdout.write(made.format(number=shop.pk, name=shop, scheme=shop.get_scheme_display()))
