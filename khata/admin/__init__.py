from khata.admin import books, payments

__all__ = ["books", "payments"]
