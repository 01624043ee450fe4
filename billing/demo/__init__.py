"""The demo shop: a stocked kirana to try things on, with as much trading behind it as is asked for."""

from billing.demo.seeding import MAX_DAYS, demo_shop, has_traded, seed_demo

__all__ = ["MAX_DAYS", "demo_shop", "has_traded", "seed_demo"]
