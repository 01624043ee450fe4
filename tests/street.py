"""Opens many small shops at once, for the soak and the benchmarks: python -m tests.street SHOPS MEMBERS"""

import os
import sys

GOODS = {"Aashirvaad Atta 5kg": 285, "Maggi 70g": 14, "Parle-G 90g": 10, "Tata Salt 1kg": 28, "Amul Butter 100g": 58}


def telegram_id(shop, member=0):
    return 10_000 + 100 * shop + member


def shop_name(shop):
    return f"Shop {shop:03}"


def open_shops(shops, members):
    # These need Django set up, and the two names above are used without it.
    from django.db import transaction

    from khata.services.parties import open_khata
    from store.books import Actor
    from store.management.base import migrate
    from store.models import Member
    from store.selectors.shops import keeper
    from store.services.shops import create_shop
    from tests.counter import stocked

    migrate()
    for number in range(shops):
        with transaction.atomic():
            owner = Actor(keeper(create_shop(name=shop_name(number), gstin="27ABCDE1234F1Z0")), via="command")
            stocked(owner, "Sugar", 50, cost=40, unit="kg", stock=90_000)
            for name, price in GOODS.items():
                stocked(owner, name, price, mrp=price, cost=price * 3 // 4, stock=50_000)
            open_khata(owner, name="Ramesh")
            Member.objects.bulk_create(
                Member(shop=owner.shop, name=f"Partner {each}", role="owner", telegram_id=telegram_id(number, each))
                for each in range(members)
            )


if __name__ == "__main__":
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
    django.setup()
    open_shops(*map(int, sys.argv[1:]))
