"""Comparing a list of people with the khatas, and writing the difference."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from khata.importing.party_list import PartyList
from khata.importing.party_rows import Entry
from khata.models import Party, Transfer
from khata.selectors import balances
from khata.services.entries import open_balances
from khata.services.parties import PartyDetails, save_khatas
from store.books import Actor, open_books
from store.importing.report import ADDED, CHANGED, UNCHANGED, Report, shown
from store.models import Voucher
from store.money import rupees
from store.planner import analyse_written
from store.resolver import name_key
from store.services.rows import AT_ONCE


@dataclass(frozen=True)
class Step:
    """What is to be written for one person. `party` has no id if they are new."""

    party: Party
    details: PartyDetails
    nicknames: list[str]
    opening_paise: int

    @property
    def changes(self) -> list[PartyDetails]:
        said = [self.details, *(PartyDetails(nickname=nickname) for nickname in self.nicknames)]
        return [details for details in said if details != PartyDetails()]


@dataclass
class Plan:
    report: Report
    steps: list[Step] = field(default_factory=list)

    def summary(self) -> str:
        figures = [
            (_("{amount} to collect from {count:,}."), [step for step in self.steps if step.opening_paise > 0]),
            (_("{amount} to pay to {count:,}."), [step for step in self.steps if step.opening_paise < 0]),
        ]
        totals = [
            words.format(amount=rupees(sum(abs(step.opening_paise) for step in steps)), count=len(steps))
            for words, steps in figures
            if steps
        ]
        return " ".join([self.report.tally(), *totals])


def plan_parties(actor: Actor, people: PartyList) -> Plan:
    """A preview. It writes nothing."""
    actor.must_own(_("import khatas"))
    planner = _Planner(actor, people)
    for entry in people.entries:
        planner.take(entry)
    return planner.plan


def import_parties(
    actor: Actor, people: PartyList, *, track: Callable[[Sequence[list[Step]]], Iterable[list[Step]]] = iter
) -> Plan:
    """All or nothing. It plans afresh under the lock, since the books may have moved on from a preview."""
    with open_books(actor):
        plan = plan_parties(actor, people)
        for steps in track([plan.steps[at : at + AT_ONCE] for at in range(0, len(plan.steps), AT_ONCE)]):
            if described := [(step.party, step.changes) for step in steps if step.changes or not step.party.pk]:
                save_khatas(actor, described)
            if dues := [(step.party, step.opening_paise) for step in steps if step.opening_paise]:
                open_balances(actor, dues)
        analyse_written(only_outgrown=True)
        return plan


class _Planner:
    def __init__(self, actor: Actor, people: PartyList) -> None:
        self.today, self.ours = actor.today, people.ours
        self.plan = Plan(people.report.copy())
        self.everyone = actor.shop.parties.in_bulk()
        # A merged duplicate still answers to its name, unless someone else has taken it since.
        in_order = sorted(self.everyone.values(), key=lambda party: party.merged_into_id is None)
        self.named = {(party.kind, party.key): party for party in in_order}
        self.owed = balances(actor.shop)
        self.listed = {name_key(entry.name) for entry in people.entries}
        self.taken: set[tuple[str, str]] = set()
        self.openings: dict[int, int] = {}
        self.opened_with: dict[int, list[tuple[Party, str]]] = defaultdict(list)
        standing = Transfer.objects.filter(
            voucher__shop=actor.shop, voucher__kind=Voucher.Kind.OPENING, voucher__reversal=None, party__isnull=False
        )
        for pk, paise, owes, summary in standing.values_list(
            "party", "amount_paise", "target__party", "voucher__summary"
        ):
            self.openings[pk] = paise if owes else -paise
            self.opened_with[self.openings[pk]].append((self.everyone[pk], summary))

    def take(self, entry: Entry) -> None:
        report = self.plan.report
        if entry.details.promised_on and entry.details.promised_on < self.today:
            entry = replace(entry, details=replace(entry.details, promised_on=None))
        name, party = self._find(entry)
        if not party and (renamed := self._renamed(entry)):
            detail = f"{shown(entry.name)}: {shown(renamed.name)}"
            report.skip(_("this balance is already in the books, under another name"), entry.row, detail)
            return
        place = (party.kind if party else entry.kind, name_key(name))
        if place in self.taken:
            report.skip(_("an earlier row is for the same khata"), entry.row, entry.name)
            return
        self.taken.add(place)
        if party:
            step = self._update(entry, party)
            outcome = CHANGED if step.opening_paise or step.changes else UNCHANGED
        else:
            step, outcome = (
                Step(Party(name=name, kind=entry.kind), entry.details, entry.nicknames, entry.owed_paise),
                ADDED,
            )
            if name != entry.name:
                self._remark(_("Has a namesake with another phone, so the number is added to the name"), entry, name)
        report.used[entry.row] = (entry.name, outcome)
        if outcome != UNCHANGED:
            self.plan.steps.append(step)
            for cause, detail in entry.remarks:
                report.adjust(cause, entry.row, detail)
        if step.opening_paise:
            self._remark(_side(step), entry, rupees(abs(step.opening_paise)))

    def _remark(self, cause: str, entry: Entry, detail: str) -> None:
        self.plan.report.adjust(cause, entry.row, f"{shown(entry.name)}: {detail}")

    def _find(self, entry: Entry) -> tuple[str, Party | None]:
        """The name of their khata, and the khata if it is open."""
        phone, key = entry.details.phone, name_key(entry.name)
        numbered = f"{entry.name[:87]} ({phone})"
        for kind in [entry.kind] if entry.kind_said else [entry.kind, *Party.Kind.values]:
            if phone and (party := self.named.get((kind, name_key(numbered)))):
                return numbered, party
            party = self.named.get((kind, key))
            if party and (kind, key) not in self.taken and self._is_them(entry, party):
                return entry.name, party
        is_free = (entry.kind, key) not in self.named and (entry.kind, key) not in self.taken
        return (numbered if phone and not is_free else entry.name), None

    def _is_them(self, entry: Entry, party: Party) -> bool:
        phone = entry.details.phone
        if phone and party.phone and phone != party.phone:
            # The number may have been corrected since this same row came in.
            return not entry.has_namesake and self.openings.get(party.pk) == entry.owed_paise
        # Between kinds, a name alone is too little.
        is_sure = party.kind == entry.kind or party.phone == phone or party.pk in self.openings
        return is_sure or (entry.owed_paise < 0) == party.is_supplier

    def _renamed(self, entry: Entry) -> Party | None:
        """Someone that the list lacks, whose opening balance was entered as this very row."""
        for party, summary in self.opened_with.get(entry.owed_paise, ()):
            was_called_so = summary.endswith(f" {entry.name}") and not summary.endswith(party.name)
            if party.key not in self.listed and (was_called_so or party.phone == entry.details.phone):
                return party
        return None

    def _update(self, entry: Entry, named: Party) -> Step:
        """The books are newer than any list, so it only fills their blanks."""
        party = self.everyone[named.merged_into_id or named.pk]
        blanks = {name: value for name, value in vars(entry.details).items() if value and not getattr(party, name)}
        if blanks:
            self._remark(_("Details filled in"), entry, ", ".join(name.removesuffix("_paise") for name in blanks))
        owed, opening = self.owed[party.pk], entry.owed_paise
        if opening in (0, owed, self.openings.get(named.pk)):
            opening = 0
        elif {named.pk, party.pk} & self.openings.keys() or (self.ours and party.transfers.exists()):
            figures = _("{books} in the books, {file} in the file").format(books=rupees(owed), file=rupees(opening))
            self._remark(_("Balance left as it is, since the books already keep it"), entry, figures)
            opening = 0
        elif owed:
            figures = f"{rupees(owed)} → {rupees(owed + opening)}"
            self._remark(_("Added to what their khata already holds"), entry, figures)
        return Step(party, PartyDetails(**blanks), [] if party.nicknames else entry.nicknames, opening)


def _side(step: Step) -> str:
    if step.party.is_supplier:
        return _("Suppliers that the shop owes") if step.opening_paise < 0 else _("Suppliers who owe the shop")
    return _("Customers who owe the shop") if step.opening_paise > 0 else _("Customers with an advance")
