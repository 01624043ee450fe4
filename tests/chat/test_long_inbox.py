"""A turn costs the same however many messages came before it, in its own chat or in others."""

from datetime import timedelta

from django.db import connection
from django.utils import timezone

from agentbot.models import Question, Reply, Update
from store.planner import analyse_written
from tests.fakes.model import last

ROWS = 5000


def rows_read():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relname LIKE 'agentbot%'"
        )
        return cursor.fetchone()[0]


def work_of(person):
    """PostgreSQL counts the rows that it reads, and SQLite the steps of its machine, of which a row takes several."""
    steps, is_sqlite = [], connection.vendor == "sqlite"
    before = 0 if is_sqlite else rows_read()
    if is_sqlite:
        connection.connection.set_progress_handler(lambda: steps.append(1), 5)
    try:
        assert "Sugar" in person.say("any sugar?")
    finally:
        if is_sqlite:
            connection.connection.set_progress_handler(None, 0)
    return len(steps) if is_sqlite else rows_read() - before


def test_a_message_reads_little_of_a_long_inbox(phone, model, helper):
    first, then = Update.objects.get(), timezone.now() - timedelta(days=1)
    whose = {"chat": first.chat, "member": first.member}
    Update.objects.bulk_create(Update(key=str(at), kind="text", done_at=then, **whose) for at in range(ROWS))
    Reply.objects.bulk_create(Reply(status="sent", **whose) for _ in range(ROWS))
    Question.objects.bulk_create(
        Question(member=first.member, update=first, options=[], asked_at=then - timedelta(hours=at))
        for at in range(ROWS)
    )
    analyse_written()
    model.otherwise = last("stock", items=["sugar"])
    # PostgreSQL settles on its plans during the busy chat's turns, and keeps them for the quiet one's.
    work = [work_of(person) for person in [phone] * 10 + [helper]]
    assert 0 < min(work) <= max(work) < ROWS / 4
