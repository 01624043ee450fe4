from store.admin import members, products, vouchers

__all__ = ["members", "products", "vouchers"]
