"""What every command shares: tables that exist, a chosen shop, and failures with no traceback."""

from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from store.books import Actor
from store.errors import Refused
from store.selectors.shops import choose_shop, keeper


def migrate() -> None:
    with FileLock(settings.KIRANA_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


class KiranaCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            migrate()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None


class ShopCommand(KiranaCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--shop", help="its name or number, or 'demo'; needed only with several real shops")

    def actor(self, options: dict[str, Any]) -> Actor:
        return Actor(keeper(choose_shop(options["shop"])), via="command")
