import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from store.resolver import People, Person

PERSONS = [
    Person(1, "Ramesh Kumar", "+91 98000 00001"),
    Person(2, "Sharma ji"),
    Person(3, "Sharma aunty"),
    Person(4, "Murugan", "9800000002"),
    Person(5, "Kamlesh Yadav", nicknames=("Pappu",)),
    Person(6, "Pinky ki mummy"),
    Person(7, "B-204"),
    Person(8, "सुनीता"),
    Person(9, "Ganesh Traders"),
    Person(10, "Chacha"),
    Person(11, "Lakshmi"),
    Person(12, "Balaji"),
    Person(13, "Mohammed Irfan"),
    Person(14, "Amit"),
    Person(15, "Senthil"),
]
KHATA = People(PERSONS)
MATCHES = {
    1: ["ramesh", "Rameshbhai", "रमेश", "ரமேஷ்", "ramesh ji ko", "rameshkumar", "kumar ramesh", "09800000001", "0001"],
    2: ["Sharma ji", "sharmaji", "शर्मा जी"],
    3: ["sharma auntie", "शर्मा आंटी"],
    4: ["Muruganukku", "முருகன்", "முருகனுக்கு", "murugan anna", "98000-00002", "Murugan 9800000002"],
    5: ["pappu", "पप्पू", "कमलेश", "pappu bhai"],
    6: ["pinki ki mummy", "पिंकी की मम्मी"],
    7: ["b 204", "B204"],
    8: ["Sunita", "suneeta didi", "sunitha"],
    9: ["ganesh", "கணேஷ்", "गणेश ट्रेडर्स"],
    10: ["chacha", "चाचा", "chacha ji", "chachaji"],
    11: ["laxmi", "लक्ष्मी"],
    12: ["balaji", "बालाजी", "பாலாஜி"],
    13: ["md irfan", "इरफ़ान"],
    15: ["செந்தில்", "sentil"],
}


@pytest.mark.parametrize(("query", "person"), [(query, one) for one, queries in MATCHES.items() for query in queries])
def test_finds_the_person(query, person):
    found = KHATA.find(query)
    assert (found.verdict, found.ids) == ("match", (person,))


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("sharma", {2, 3}),
        ("sharma uncle", {2, 3}),
        ("pinky", {6}),
        ("rmesh", {1}),
        ("Amita", {14}),
        ("Suresh 9800000002", {4}),
    ],
)
def test_asks_when_unsure(query, ids):
    found = KHATA.find(query)
    assert (found.verdict, set(found.ids)) == ("ask", ids)


@pytest.mark.parametrize("query", ["Rajesh", "Suresh", "राजेश", "Ramesh Gupta", "Ramesh ka beta"])
def test_another_name_is_only_a_suggestion(query):
    found = KHATA.find(query)
    assert found.verdict == "none"
    assert 1 in found.ids


@pytest.mark.parametrize("query", ["", "ji", "B-205", "9811111111", "Sumit", "x" * 300])
def test_finds_nobody(query):
    assert KHATA.find(query).verdict == "none"


def test_two_rameshes_get_a_question():
    khata = People([Person(1, "Ramesh"), Person(2, "Ramesh Kumar", "9800000001")])
    for query in ("Ramesh", "Rameshbhai", "रमेश"):
        assert (khata.find(query).verdict, khata.find(query).ids) == ("ask", (1, 2))
    for query in ("Ramesh Kumar", "ramesh kumar ji", "ramesh 9800000001"):
        assert (khata.find(query).verdict, khata.find(query).ids) == ("match", (2,))


def test_a_title_that_differs_is_never_taken_for_granted():
    assert People([Person(1, "Sharma ji")]).find("Sharma aunty").verdict == "ask"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=20), st.text(max_size=20))
def test_any_name_and_query_are_safe(name, query):
    assert People([*PERSONS, Person(99, name, name, (query,))]).find(query).verdict in ("match", "ask", "none")
