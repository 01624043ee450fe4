"""Other products' layouts, and the ways people write a cell."""

import pytest

from store.errors import Refused
from tests.importing.conftest import rows_told, workbook

PRICES = ("price_paise", "mrp_paise", "cost_paise")
VYAPAR = [
    "Item name*", "Item code", "HSN", "Default Mrp", "Sale price", "Purchase price", "Current stock quantity",
    "Tax Rate", "Inclusive Of Tax", "Base Unit (x)", "Secondary Unit (y)", "Conversion Rate (n) (x = ny)",
]  # fmt: skip


def test_a_vyapar_export_is_read_safely_and_every_doubt_is_reported(bring, shelf):
    rows = [
        ["Walnuts 200g", None, None, None, 240, 200, 4, None, None, "GRAMMES"],
        ["Wafer Bar", None, None, 10, 10, 9, 7.25, None, None, "BOX", "PIECES", 24],
        ["Gel Pen", "P-17", None, None, 0, 0, -3],
        ["Face Wipes", None, None, 40, 45, 30, 1, None, None, "PACKS"],
        ["Toor Dal", 8901234567890, 713, None, 100, 80, 12.5, "GST@5%", "N", "KILOGRAMS"],
        ["Jeera", None, None, None, 0.385, 0.3, 2500, "Exempted", "Y", "GRAMMES"],
    ]
    plan = bring(workbook(Items=[VYAPAR, *rows]))
    assert shelf("unit", *PRICES, "stock_milli", "hsn", "barcode", "rates__rate_bp") == [
        ("piece", 24000, None, 20000, 4000, "", "", None),
        ("piece", 1000, 1000, 900, 7000, "", "", None),
        ("piece", None, None, None, 0, "", "", None),
        ("piece", 4000, 4000, 3000, 1000, "", "", None),
        ("kg", 10500, None, 8400, 12500, "0713", "8901234567890", 500),
        ("kg", 38500, None, 30000, 2500, "", "", 0),
    ]
    told = {
        "look packed": 2,
        "rounded down": 3,
        "Negative": 4,
        "Price of zero": 4,
        "above the MRP": 5,
        "by the gram": 7,
    }
    assert {words: rows_told(plan, words) for words in told} == {words: [row] for words, row in told.items()}


def test_mybillbook_says_for_price_and_cost_apart_whether_tax_is_included(bring, shelf):
    bring(
        "Item Name* (mandatory field),Description,Unit,GST Tax Rate(%),Sales Price,Sales Tax inclusive,"
        "Purchase Price,Purchase Tax inclusive,MRP,Current stock,Low stock alert quantity\n"
        "Floor Cleaner,Lemon,PCS,18,150,Inclusive,100,Exclusive,160,6,2\n"
    )
    assert shelf("name", *PRICES, "stock_milli", "reorder_milli") == [
        ("Floor Cleaner", 15000, 16000, 11800, 6000, 2000)
    ]


@pytest.mark.parametrize(("mapping", "price"), [({}, 20000), ({"rate": "price_without_tax"}, 21000)])
def test_zoho_gives_present_stock_and_its_rate_can_be_read_as_before_tax(bring, shelf, mapping, price):
    bring(
        "Item Name,SKU,HSN/SAC,Rate,Usage unit,Purchase Rate,Initial Stock,Stock On Hand,Status,Intra State Tax Rate\n"
        "Green Tea,GT1,0902,INR 200.00,pcs,INR 150.00,50,8,Active,5\n",
        mapping=mapping,
    )
    assert shelf("price_paise", "cost_paise", "stock_milli", "rates__rate_bp") == [(price, 15000, 8000, 500)]


def test_an_online_catalogue_joins_brand_and_size_and_keeps_its_list_price_as_mrp(bring, shelf):
    bring(
        "Name,Brand,Price(INR),DiscountedPrice,Quantity\n"
        "Almonds,Nutco,450,400,500 gm\nAlmonds,Nutco,100,90,100 gm\nNutco Figs 200g,Nutco,300,280,200 gm\n"
    )
    assert shelf("name", "price_paise", "mrp_paise", "stock_milli") == [
        ("Nutco Almonds 500 gm", 40000, 45000, 0),
        ("Nutco Almonds 100 gm", 9000, 10000, 0),
        ("Nutco Figs 200g", 28000, 30000, 0),
    ]


def test_amounts_that_look_like_paise_are_questioned(bring, shelf):
    content = "name,mrp,weightInGms,availableQuantity\n" + "".join(f"Rusk,{n}500,{n}00,3\n" for n in range(1, 9))
    with pytest.raises(Refused, match="look like paise"):
        bring(content)
    bring(content, paise=True)
    assert shelf("name", "mrp_paise", "stock_milli")[0] == ("Rusk 100 g", 1500, 3000)


@pytest.mark.parametrize(
    ("column", "cell", "field", "value"),
    [
        ("price", "₹1,250.50", "price_paise", 125050),
        ("price", "Rs. 1,00,000", "price_paise", 10000000),
        ("price", "1300/-", "price_paise", 130000),
        ("price", "४४.५०", "price_paise", 4450),
        ("price", "௫௦", "price_paise", 5000),
        ("price", "N/A", "price_paise", None),
        ("price", "₹44/kg", "unit", "kg"),
        ("Rate per litre", "140", "unit", "litre"),
        ("price_paise", "4450", "price_paise", 4450),
        ("cost", "8.3333", "cost_paise", 833),
        ("qty", "12 pcs", "stock_milli", 12000),
        ("stock", "750 g", "stock_milli", 750),
        ("stock", "(3)", "stock_milli", 0),
        ("gst", "IGST@18%", "rates__rate_bp", 1800),
        ("gst", "0.05", "rates__rate_bp", 500),
        ("gst", "0", "rates__rate_bp", 0),
        ("gst", "", "rates__rate_bp", None),
        ("cgst %", "2.5", "rates__rate_bp", 500),
        ("hsn", "1905.31.00", "hsn", "19053100"),
        ("hsn", "100", "hsn", ""),
        ("barcode", "8901234567890.0", "barcode", "8901234567890"),
        ("barcode", "8.901234567891E+12", "barcode", "8901234567891"),
        ("barcode", "8.90123E+12", "barcode", ""),
        ("barcode", "36000291452", "barcode", "036000291452"),
    ],
)
def test_a_cell_is_read_as_it_was_meant(bring, shelf, column, cell, field, value):
    bring(f'name,{column}\nHouse Blend,"{cell}"\n')
    assert shelf(field) == [value]


def test_an_ended_slab_becomes_the_present_rate_or_stays_unknown(bring, shelf):
    plan = bring("name,price,gst\nAmul Butter 100g,62,12%\nZorblat,10,28\n")
    assert shelf("rates__rate_bp") == [500, None]
    assert (rows_told(plan, "present rate"), rows_told(plan, "left unknown")) == ([2], [3])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,Price,Rate\nTea,10,8\n", "Map it as “Price=price” or “Rate=price”"),
        ("name,Selling Price,Price\nTea,10,8\n", "Both “Selling Price” and “Price”"),
        ("name,price,Price\nTea,10,8\n", "Two columns are headed"),
        ("name,Qty,price\nAtta,5 kg,285\nOil,1 L,150\n", "stock or the pack size"),
        ("Particulars,Quantity,Rate,Value\nTea,5,8,40\n", "often the cost"),
        ("name,Wholesale Price,stock\nTea,10,5\n", "“Wholesale Price=price”"),
        ("name,price\nTea,10\nSalt,about 20\nRice,-5\n", "(?s)row 3: “about 20” under “price”.*row 4: .*negative"),
        ('name,price\nTea,"12,50"\n', "row 2: “12,50”"),
        ("name,price\nTea,1e30\n", "too large"),
        ("name,price,gst\nTea,10,7\n", "row 2: GST of 7% is not a slab"),
        ("name,price,stock\nSugar,44,12.5\n", "add a unit column"),
        ("name,unit,stock\nSoap,pcs,2 boxes\n", "not in the row's unit"),
        ("name,unit,price\nJeera,kg,38 per g\n", "not in the row's unit"),
    ],
)
def test_doubt_stops_the_import_and_names_the_fix(bring, shelf, content, message):
    with pytest.raises(Refused, match=message):
        bring(content)
    assert shelf("name") == []


def test_a_mapping_settles_the_doubt(bring, shelf):
    bring("Cheez,Price,Rate,Qty\nAtta,285,250,5 kg\n", mapping={"cheez": "name", "Rate": "cost", "Qty": "size"})
    assert shelf("name", "price_paise", "cost_paise") == [("Atta 5 kg", 28500, 25000)]


@pytest.mark.parametrize(
    ("mapping", "message"), [({"Daam": "price"}, "no column “Daam”"), ({"name": "x"}, "not a field")]
)
def test_a_mistyped_mapping_is_refused(bring, mapping, message):
    with pytest.raises(Refused, match=message):
        bring("name,price\nTea,10\n", mapping=mapping)
