from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import Field

from agentbot import model
from agentbot.cards import Card, said, shown
from agentbot.toolbox import BUTTONS_ONLY, Context, tool
from billing.selectors.bills import open_bills
from khata.models import Party
from khata.reminders import MAX_LINK
from khata.selectors import parties
from store import units
from store.models import Member


def greeting(member: Member) -> Card:
    """Its examples name this shop's own goods, and use plain words only where a model will read them."""
    shop = member.shop
    if not shop.name:
        return said(_("Welcome to Kirana. What is your shop called?"))
    stocked = shop.products.filter(archived=False, price_paise__isnull=False, stock_milli__gte=10 * units.ONE)
    stocked = stocked.order_by("pk") if not shop.charges_gst else stocked.exclude(rates=None).order_by("pk")
    return shown(
        "greeting",
        shop=shop,
        member=member,
        plain_words=model.is_set_up(),
        loose=stocked.filter(unit=units.KG).first(),
        packet=stocked.filter(unit=units.PIECE).first(),
        customer=parties(shop, Party.Kind.CUSTOMER).order_by("pk").first(),
    )


@tool(BUTTONS_ONLY)
def start(ctx: Context) -> Card:
    return greeting(ctx.actor.member)


@tool(BUTTONS_ONLY)
def commands(ctx: Context) -> Card:
    return shown("help", plain_words=model.is_set_up(), owner=ctx.actor.member.is_owner)


@tool(BUTTONS_ONLY)
def start_afresh(ctx: Context) -> Card:
    ctx.update.starts_afresh = True
    ctx.update.save(update_fields=["starts_afresh"])
    return shown("afresh", bills=open_bills(ctx.shop)[:10])


@tool(BUTTONS_ONLY)
def show_link(ctx: Context, url: Annotated[str, Field(max_length=MAX_LINK)]) -> Card:
    return said(url)
