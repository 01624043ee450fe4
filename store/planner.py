"""Telling PostgreSQL's planner about a bulk write, before its transaction ends.

A vacuum that passes meanwhile sees none of the new rows, and can record a full table as empty. A day's report that is
planned for empty tables takes minutes. Analysing a table puts that right, and keeps vacuums off it until the commit.
"""

from django.db import connection

_WRITTEN = """
    SELECT relid::regclass::text FROM pg_stat_xact_user_tables JOIN pg_class ON oid = relid
    WHERE n_tup_ins > %s * GREATEST(reltuples, 0)
"""


def analyse_written(*, only_outgrown: bool = False) -> None:
    """`only_outgrown` leaves out a table that was known to be larger than what it gained, since that takes longest."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(_WRITTEN, [int(only_outgrown)])
        if tables := [name for (name,) in cursor.fetchall()]:
            # One shop's import must not wait for another's.
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
