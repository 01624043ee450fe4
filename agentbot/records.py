"""What a message's turn has saved so far."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet

from agentbot.models import Call, Step, Update
from store.compiled import compiled


class TakeAgain(Exception):
    """Something changed under the turn. Its message is still waiting, so it is resumed from what it has saved."""


@dataclass(frozen=True)
class Record:
    """A running turn adds each row once it is committed, and so never reads its own work back."""

    update: Update
    steps: list[Step] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)

    def call_at(self, step: int, position: int) -> Call | None:
        return next((call for call in self.calls if (call.step, call.position) == (step, position)), None)

    @property
    def changed(self) -> bool:
        return any(call.changed for call in self.calls)


def read_records(updates: Sequence[Update]) -> list[Record]:
    """Three queries for any number, which also bring each message's parts."""
    records = {update.pk: Record(update) for update in updates}
    for update in updates:
        update.with_parts = [update]
    for part in _parts(records):
        records[part.part_of_id or 0].update.with_parts.append(part)
    for step in _steps(records):
        records[step.update_id].steps.append(step)
    for call in _calls(records):
        records[call.update_id].calls.append(call)
    return list(records.values())


def record_so_far(update: Update) -> Record:
    """A first attempt can have saved nothing, since attempts are counted before anything else is written."""
    if update.attempts > 1:
        return read_records([update])[0]
    update.with_parts = [update]
    return Record(update)


@compiled
def _parts(update_ids: Collection[int]) -> QuerySet[Update]:
    return Update.objects.filter(part_of__in=update_ids).order_by("pk")


@compiled
def _steps(update_ids: Collection[int]) -> QuerySet[Step]:
    return Step.objects.filter(update__in=update_ids)


@compiled
def _calls(update_ids: Collection[int]) -> QuerySet[Call]:
    return Call.objects.filter(update__in=update_ids)
