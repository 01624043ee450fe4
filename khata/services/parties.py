"""Opening, describing and merging khatas."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.utils.translation import gettext as _

from khata.models import Account, Party
from khata.selectors import balance, parties, the_party
from store.books import Actor, open_books
from store.checks import check_amount, check_gstin, check_phone, check_state, check_text
from store.errors import NotFound, Refused
from store.models import Shop
from store.money import rupees
from store.resolver import name_key
from store.selectors.catalogue import referenced_id
from store.services.rows import save_rows

MAX_NICKNAMES = 10


@dataclass(frozen=True)
class PartyDetails:
    """None leaves a detail as it is; an empty text, or a limit of zero, clears it."""

    name: str | None = None
    nickname: str | None = None
    phone: str | None = None
    gstin: str | None = None
    address: str | None = None
    state: str | None = None
    credit_limit_paise: int | None = None
    language: str | None = None
    promised_on: date | None = None


_DESCRIBED = ["key", "nicknames", *(detail for detail in vars(PartyDetails()) if detail != "nickname")]


def open_khata(
    actor: Actor, *, name: str, kind: str = Party.Kind.CUSTOMER, details: PartyDetails = PartyDetails()
) -> Party:
    party = Party(name=name, kind=kind)
    save_khatas(actor, [(party, [details])])
    return party


def find_or_open_khata(actor: Actor, said: str, kind: str = Party.Kind.CUSTOMER) -> Party:
    """An unknown name is as often a slip as a new person, so someone must agree to it."""
    with open_books(actor) as shop:
        try:
            return the_party(shop, said, kind)
        except NotFound as unknown:
            if referenced_id(said) is not None:
                raise
            question = _("There is no khata for “{name}”. Open a new one?")
            if kind == Party.Kind.SUPPLIER:
                question = _("“{name}” is not among your suppliers. Add them?")
            actor.must_confirm(f"open:{kind}:{name_key(said)}", question.format(name=said), instead=unknown)
        return open_khata(actor, name=said, kind=kind)


def describe_party(actor: Actor, party: Party, details: PartyDetails) -> None:
    with open_books(actor):
        party.refresh_from_db()
        save_khatas(actor, [(party, [details])])


def save_khatas(actor: Actor, described: Sequence[tuple[Party, Sequence[PartyDetails]]]) -> None:
    """Open those that have no id. The others must have been read under the lock."""
    with open_books(actor) as shop:
        for party, changes in described:
            if not party.pk:
                party.shop = shop
                _name(party, party.name)
            for details in changes:
                _describe(actor, party, details)
        people = list({id(party): party for party, _changes in described}.values())
        _refuse_namesakes(shop, people)
        new = [party for party in people if not party.pk]
        save_rows(Party, people, _DESCRIBED)
        Account.objects.bulk_create(Account(shop=shop, kind=Account.Kind.PARTY, party=party) for party in new)
        _reissue_people(shop)


def merge_parties(actor: Actor, *, duplicate: Party, into: Party) -> None:
    actor.must_own(_("merge khatas"))
    with open_books(actor) as shop:
        duplicate.refresh_from_db()
        into.refresh_from_db()
        if duplicate == into or duplicate.kind != into.kind or duplicate.merged_into_id or into.merged_into_id:
            raise Refused(_("Merging needs two different khatas of the same kind."))
        question = _("Merge {duplicate} ({first}) into {into} ({second})? This cannot be undone.").format(
            duplicate=duplicate, first=rupees(balance(duplicate)), into=into, second=rupees(balance(into))
        )
        actor.must_confirm(f"merge:{duplicate.pk}:{into.pk}", question)
        duplicate.duplicates.update(merged_into=into)
        duplicate.merged_into = into
        duplicate.save(update_fields=["merged_into"])
        into.nicknames = [*into.nicknames, *duplicate.nicknames, duplicate.name][-MAX_NICKNAMES:]
        for detail in ("phone", "gstin", "address", "state", "credit_limit_paise"):
            setattr(into, detail, getattr(into, detail) or getattr(duplicate, detail))
        into.save()
        _reissue_people(shop)


def _describe(actor: Actor, party: Party, details: PartyDetails) -> None:
    if details.name is not None:
        actor.must_own(_("rename a khata"))
        _name(party, details.name)
    if details.nickname is not None:
        nickname = check_text(details.nickname, _("The nickname"), 100)
        party.nicknames = [*party.nicknames, nickname][-MAX_NICKNAMES:] if nickname else []
    if details.phone is not None:
        party.phone = details.phone and check_phone(details.phone)
    if details.gstin is not None:
        party.gstin = details.gstin and check_gstin(details.gstin)
    if details.address is not None:
        party.address = check_text(details.address, _("The address"), 250)
    if details.state is not None:
        party.state = details.state and check_state(details.state)
    if details.credit_limit_paise is not None:
        actor.must_own(_("set a credit limit"))
        party.credit_limit_paise = check_amount(details.credit_limit_paise, _("The limit"), zero=True) or None
    if details.language is not None:
        party.language = Party.Language(details.language)
    if details.promised_on is not None:
        if details.promised_on < actor.today:
            raise Refused(_("A promise to pay is for today or later."))
        party.promised_on = details.promised_on


def _refuse_namesakes(shop: Shop, people: Sequence[Party]) -> None:
    present = parties(shop).filter(key__in=[party.key for party in people], kind__in={party.kind for party in people})
    named = {(party.kind, party.key): party for party in present}
    for party in people:
        if (twin := named.setdefault((party.kind, party.key), party)) != party:
            problem = _("{name} already has a khata. Add a surname or a street to tell them apart.")
            raise Refused(problem.format(name=twin))


def _name(party: Party, name: str) -> None:
    party.name = check_text(name, _("The name"), 100, required=True)
    party.key = name_key(party.name)


def _reissue_people(shop: Shop) -> None:
    shop.people_edition = uuid.uuid4()
    shop.save(update_fields=["people_edition"])
