"""A compiled query, and a plain update, give just what Django's own would."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import DatabaseError, connection, connections
from django.db.models import Value
from django.utils import timezone

from billing.models import Bill
from billing.services.bills import start_bill
from store.books import write_voucher
from store.compiled import compiled
from store.models import Member
from store.services.rows import change_rows, save_fields

NAMES = ["", "Ramesh", "50% off", "%s", "it's", '"; DROP TABLE billing_bill; --', "रमेश"]


@pytest.fixture
def bills(owner, outsider):
    dice, made = random.Random(1), [start_bill(actor) for actor in (owner, outsider) for _ in range(15)]
    for bill in made:
        bill.name, bill.tenders = dice.choice(NAMES), [{"mode": dice.choice(NAMES)}]
        bill.touched_at += timedelta(hours=dice.randint(-30, 30), microseconds=dice.randint(0, 2))
        bill.save()
    return made


def matching(shop, names, since, party, but):
    found = Bill.objects.filter(shop=shop, name__in=names, touched_at__gte=since, party=party, status="open")
    return found.exclude(pk__in=but).select_related("member").order_by("pk")


def whole(bill):
    return [getattr(bill, field.attname) for field in Bill._meta.concrete_fields], bill.member.name


def test_it_finds_the_same_rows_whatever_it_is_given(bills):
    dice, quick, found = random.Random(2), compiled(matching), 0
    for _ in range(150):
        given = (
            dice.choice(bills).shop,
            set(dice.sample(NAMES, dice.randint(0, 5))),
            dice.choice(bills).touched_at.astimezone(timezone.get_current_timezone()),
            dice.choice([None, None, None, 1]),
            dice.sample(bills, dice.randint(0, 3)),
        )
        expected = list(map(whole, matching(*given[:4], [bill.pk for bill in given[4]])))
        assert list(map(whole, quick(*given))) == expected
        found += len(expected)
    assert found > 100


def test_a_constant_keeps_its_quotes_and_percent_signs(bills):
    def named(shop):
        found = Bill.objects.filter(shop=shop, name__contains="0% o").annotate(word=Value("it's %s"))
        return found.order_by("pk").values_list("pk", "word")

    assert compiled(named)(bills[0].shop) == list(named(bills[0].shop)) != []


def test_its_sql_is_built_once_and_its_rows_are_always_fresh(owner):
    built = []

    @compiled
    def members(shop):
        built.append(shop)
        return Member.objects.filter(shop=shop.pk).order_by("-pk")

    assert members.first(owner.shop).shop is owner.shop
    Member.objects.create(shop=owner.shop, name="New", role="staff")
    assert (members.first(owner.shop).name, len(built)) == ("New", 1)


@pytest.mark.django_db(transaction=True)
def test_threads_that_share_it_each_get_their_own_answer(bills):
    numbered = compiled(lambda pk: Bill.objects.filter(pk=pk).values_list("pk", flat=True))

    def ask(bill):
        with closing(connections["default"]):
            return {pk for _ in range(40) for pk in numbered(bill.pk)}

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(ask, bills[:12])) == [{bill.pk} for bill in bills[:12]]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps its own statements")
def test_postgres_prepares_it_and_no_other_query(owner):
    named = compiled(lambda name: Member.objects.filter(name=name).values_list("language", flat=True))
    for _ in range(8):
        named("Owner"), list(Member.objects.filter(name="Owner").values_list("language_is_fixed"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT split_part(statement, ' AS ', 1) FROM pg_prepared_statements")
        known = {statement for (statement,) in cursor}
    assert 'SELECT "store_member"."language"' in known
    assert 'SELECT "store_member"."language_is_fixed"' not in known


def test_saving_fields_writes_those_of_that_row_alone(bills):
    before, bill = list(map(whole, Bill.objects.order_by("pk"))), bills[0]
    for name in NAMES:
        bill.name, bill.tenders, bill.touched_at, bill.note = name, [{"ref": name}], timezone.localtime(), "unsaved"
        save_fields(bill, "name", "tenders", "touched_at")
        bill.note = ""
        assert list(map(whole, Bill.objects.order_by("pk"))) == [whole(bill), *before[1:]]


def test_saving_a_row_that_is_gone_fails(bills):
    Bill.objects.all().delete()
    with pytest.raises(DatabaseError, match="is gone"):
        save_fields(bills[0])


def test_a_posted_entry_cannot_be_saved_over(owner):
    with pytest.raises(TypeError, match="cannot be changed"):
        save_fields(write_voucher(owner, "cash", "Tea"), "summary")


def test_changing_rows_takes_none_as_null(bills, owner):
    assert change_rows(Bill, {"shop": owner.shop.pk, "party": None}, {"reminded": True}) == 15
    assert set(Bill.objects.filter(reminded=True)) == set(bills[:15])
