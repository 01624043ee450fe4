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


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("Lakshmi Iyer", "லட்சுமிக்கு"),
        ("Meenakshi", "meenatchi"),
        ("காமாட்சி", "kamakshi"),
        ("सुनीता वर्मा", "sunita verma"),
        ("Priya Nair", "பிரியா நாயர்"),
        ("Annapurna Mills", "annapoorna mill"),
        ("Rahul", "ராகுல்"),
        ("Rajendran", "ராஜேந்திரனுக்கு"),
        ("Bala Krishnan", "பாலகிருஷ்ணன்"),
        ("Selvam", "செல்வத்துக்கு"),
        ("Mohammed Irfan", "முகமதுக்கு"),
        ("Mandi Wholesale", "मंडी होलसेल"),
        ("Mandi Wholesale", "மண்டி ஹோல்சேல்"),
        ("Gokul Dairy", "गोकुल डेयरी"),
        ("City Agencies", "சிட்டி ஏஜென்சீஸ்"),
        ("Jain Computers", "जैन कंप्यूटर्स"),
        ("न्यू स्टार बेकरी", "new star bakery"),
        ("A. K. Sinha", "ए के सिन्हा"),
        ("SRM Traders", "எஸ்.ஆர்.எம் டிரேடர்ஸ்"),
        ("B-204", "फ्लैट बी 204 वाले"),
        ("Mohan Doodhwala", "मोहन दूधवाले को"),
    ],
)
def test_a_name_is_found_however_it_is_written(name, query):
    assert People([Person(1, name)]).find(query).verdict == "match"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ramesh", "ராஜேஷ்"),
        ("Sita", "கீதா"),
        ("Kamal", "Kamala"),
        ("Kamal", "கமலாவுக்கு"),
        ("Kamala", "கமலுக்கு"),
        ("Kamal Singh", "कमला सिंह"),
        ("Kamal Singh", "कोमल सिंह"),
        ("Kamal A", "Kamala"),
        ("Karan", "கிரண்"),
        ("Kundan", "கந்தன்"),
        ("Munni", "மணி"),
        ("Mary", "மாரிக்கு"),
        ("John", "जैन"),
        ("Rice Mill", "रईस"),
        ("VG", "விஜி"),
        ("C-101", "K-101"),
        ("S. K. Jain", "K. S. Jain"),
        ("B. Murugan", "கே முருகன்"),
    ],
)
def test_a_near_namesake_is_never_taken_for_the_person(one, other):
    assert People([Person(1, one)]).find(other).verdict != "match"
    assert People([Person(1, other)]).find(one).verdict != "match"


def test_an_ending_that_leaves_two_names_gets_a_question():
    found = People([Person(1, "Raj"), Person(2, "Raju")]).find("ராஜுக்கு")
    assert (found.verdict, found.ids) == ("ask", (1, 2))
