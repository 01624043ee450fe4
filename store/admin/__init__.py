from store.admin import log, members, product_forms, products, rates, shelves, vouchers

__all__ = ["log", "members", "product_forms", "products", "rates", "shelves", "vouchers"]
