from argparse import ArgumentParser
from typing import Any

from agentbot.telegram.client import invite_link, learn_name
from store.management.base import ShopCommand
from store.models import Member
from store.services.members import INVITE_LIFE, invite


class Command(ShopCommand):
    help = "Prints a one-time code that lets one person into the shop on Telegram."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--role", choices=Member.Role.values, default=Member.Role.OWNER)

    def handle(self, **options: Any) -> None:
        actor = self.actor(options)
        code = invite(actor, role=options["role"])
        self.stdout.write(f"To join {actor.shop} as {options['role']} within {INVITE_LIFE.days} days, send the bot:")
        self.stdout.write(f"/start {code}")
        learn_name()
        if link := invite_link(code):
            self.stdout.write(f"or open {link}")
        else:
            self.stdout.write(f"or open https://t.me/YOUR_BOT?start={code} (with your bot's name for YOUR_BOT)")
