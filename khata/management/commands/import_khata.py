from argparse import ArgumentParser
from typing import Any, BinaryIO

from khata.importing.parties import import_parties, plan_parties
from khata.importing.party_list import read_parties
from khata.models import Party
from store.books import Actor
from store.importing.command import ImportCommand
from store.importing.report import Report
from store.importing.vocabulary import parse_mapping


class Command(ImportCommand):
    help = "Import customers, suppliers and their balances from a CSV, XLSX or XLS file, or a plain list."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        who = parser.add_mutually_exclusive_group()
        for kind in Party.Kind.values:
            about = f"everyone is a {kind}, unless their row says otherwise"
            who.add_argument(f"--{kind}s", dest="kind", action="store_const", const=kind, help=about)

    def bring(self, actor: Actor, file: BinaryIO, options: dict[str, Any]) -> tuple[Report, str]:
        people = read_parties(
            actor, file, mapping=parse_mapping(options["map"]), kind=options["kind"], sheet_name=options["sheet"]
        )
        plan = plan_parties(actor, people) if options["dry_run"] else import_parties(actor, people, track=self.track)
        return plan.report, plan.summary()
