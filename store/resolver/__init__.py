"""Finds the product or person that a few typed words mean, or says that it cannot tell."""

from store.resolver.catalogue import Catalogue
from store.resolver.label import goods_words
from store.resolver.people import People, Person
from store.resolver.phrase import name_key, pack_size
from store.resolver.resolution import Resolution
from store.resolver.shelving import Entry

__all__ = ["Catalogue", "Entry", "People", "Person", "Resolution", "goods_words", "name_key", "pack_size"]
