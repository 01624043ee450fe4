"""What a running bot does as it starts."""

import gc
from contextlib import suppress

from django.db import Error, connection
from django.template.loader import get_template

from agentbot import model, prompt, tasks
from agentbot.telegram import client
from store.models import Shop
from store.selectors.indexes import warm_catalogues
from store.services.members import invite_first_owner


def announce_way_in() -> None:
    real_shops = Shop.objects.filter(is_demo=False)
    if not real_shops.exists():
        code, prize = invite_first_owner(), "a new shop"
    elif real_shops.count() == 1 and not real_shops.filter(members__telegram_id__isnull=False).exists():
        shop = real_shops.get()
        code, prize = invite_first_owner(shop), str(shop)
    else:
        return
    client.learn_name()
    print(f"Whoever opens this first owns {prize}, so keep it to yourself:")
    print(client.invite_link(code) or f"/start {code}   (send this to the bot)", flush=True)


def warm_up() -> None:
    """So that the first message is as quick as the rest."""
    for provider in model.providers():
        provider.client.with_options()
    prompt.schemas()
    get_template("cards/bill.html")
    named = client.learn_name()
    with suppress(Error):
        warm_catalogues()
    connection.close()
    gc.freeze()  # or every full collection would walk the libraries again, with a customer waiting
    while not named and not tasks.stopping.wait(30):
        named = client.learn_name()
