"""Lists of ids that grow with a shop."""

import json
from collections.abc import Collection

from django.db import connection
from django.db.models.expressions import RawSQL

MOST_LISTED = 100


def among(ids: Collection[int]) -> Collection[int] | RawSQL:
    """For an `__in` lookup. A long list goes to SQLite as one value: that is quicker, and has no limit."""
    if connection.vendor != "sqlite" or len(ids) <= MOST_LISTED:
        return ids
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
