"""Money, quantities and rates in templates."""

from django import template

from store import gst, money, units

register = template.Library()
register.filter("rupees", money.rupees)
register.filter("figure", money.figure)
register.filter("quantity", units.quantity)
register.filter("per", units.per)
register.filter("percent", gst.percent)
register.filter("abs", lambda number: abs(number))
register.filter("get", lambda mapping, key: mapping.get(key))
register.filter("signed", money.signed)
