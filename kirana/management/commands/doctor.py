from typing import Any

from django.core.management import BaseCommand, CommandError

from kirana.checkups import CHECKUPS, Off, Unwell


class Command(BaseCommand):
    help = "Checks the database, the broker, the bot, the model, the fonts and email, and says how to mend each."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        unwell = []
        for name, checkup in CHECKUPS.items():
            try:
                self.stdout.write(f"ok    {name}: {checkup()}")
            except Off as hint:
                self.stdout.write(f"off   {name}: {hint}")
            except Unwell as problem:
                self.stdout.write(f"FAIL  {name}: {problem}")
                unwell.append(name)
        if unwell:
            raise CommandError(f"To mend: {', '.join(unwell)}.")
