"""A process that can be stopped at any commit. A boundary is named by the tables that its commit writes."""

import re
from collections import Counter
from contextlib import ExitStack, suppress
from unittest import mock

from django.db import OperationalError, connections

BEFORE, AFTER = "crash before a commit", "crash after a commit"
DROPPED, PAUSED = "connection lost after a commit", "lease expired during a pause"
FAULTS = (BEFORE, AFTER, DROPPED, PAUSED)

_WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')


class Crash(BaseException):
    """Like kill -9, no handler can stop it."""


class Process:
    """`choose` names the fault for a boundary, if any. `pause` is what others do while this process sleeps."""

    def __init__(self, choose, pause, tick=lambda: None):
        self.choose, self.pause, self.tick = choose, pause, tick
        self.connection = connections["default"]
        self.dead = self.dropped = self.wrote = False
        self.tables, self.passed, self.commit_fault = set(), Counter(), None

    def run(self, work):
        """Whether it got to the end."""
        connection = self.connection
        commit, set_autocommit = connection.commit, connection.set_autocommit

        def leave_transaction(autocommit, **options):
            """Django calls this on each side of a transaction. Only after it can the process go on to anything else."""
            set_autocommit(autocommit, **options)
            fault, self.commit_fault, self.tables = self.commit_fault, None, set()
            self.after(fault)

        def commit_or_crash():
            self.commit_fault = self.cross(commit)[0]

        with ExitStack() as stack:
            stack.enter_context(connection.execute_wrapper(self.execute))
            stack.enter_context(mock.patch.object(connection, "commit", commit_or_crash))
            stack.enter_context(mock.patch.object(connection, "set_autocommit", leave_transaction))
            try:
                with suppress(Crash):
                    work()
            except OperationalError:
                if not self.dropped:
                    raise
        if self.dead:
            connection.close()
        return not (self.dead or self.dropped)

    def execute(self, run, sql, params, many, context):
        if self.dead:
            raise Crash
        if not (write := _WRITE.match(sql)):
            return run(sql, params, many, context)
        app, _, table = write[1].partition("_")
        self.tables.add(table if app == "agentbot" else "books")
        if self.connection.in_atomic_block:
            return run(sql, params, many, context)
        had_written = self.wrote
        fault, result = self.cross(lambda: run(sql, params, many, context))
        self.wrote = had_written or context["cursor"].rowcount != 0  # a claim that failed has taken nothing
        self.after(fault)
        return result

    def cross(self, commit):
        written, self.tables = "+".join(sorted(self.tables)), set()
        if not written:
            return None, commit()
        self.passed[written] += 1
        fault = self.choose(written if self.passed[written] == 1 else f"{written}, again")
        if fault == BEFORE:
            self.connection.connection.rollback()
            self.after(AFTER)
        result = commit()
        self.wrote = True
        self.tick()
        return fault, result

    def after(self, fault):
        if fault == AFTER:
            self.dead = True
            raise Crash
        if fault == DROPPED:
            self.dropped = True
            raise OperationalError("The connection was lost.")
        if fault == PAUSED:
            self.pause()


class Coverage:
    """Which boundaries each kind of turn has, and the faults that each has had."""

    def __init__(self):
        self.hits = {}

    def at(self, kind, boundary):
        return self.hits.setdefault((kind, boundary), Counter())

    def missed(self):
        return [(*place, fault) for place, hits in self.hits.items() for fault in FAULTS if not hits[fault]]

    def table(self):
        heading = f"{'Kind of turn':20}{'Commit that writes':42}" + "".join(
            f"{word:>8}" for word in ("before", "after", "lost", "paused")
        )
        rows = (
            f"{kind:20}{boundary:42}" + "".join(f"{hits[fault]:8}" for fault in FAULTS)
            for (kind, boundary), hits in sorted(self.hits.items())
        )
        return "\n".join([heading, *rows])
