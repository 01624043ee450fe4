"""The words that other products and hand-made sheets use for units."""

from store import units

GRAM, ML, BUNDLE = "g", "ml", "bundle"
# What a small measure is a thousandth of.
LARGE = {GRAM: units.KG, ML: units.LITRE, units.KG: units.KG, units.LITRE: units.LITRE}

_WORDS = {
    units.KG: "kg kgs kilo kilos kilogram kilograms kilogramme kilogrammes किलो किग्रा கிலோ",
    units.LITRE: "l lt ltr ltrs lit litre litres liter liters लीटर லிட்டர்",
    GRAM: "g gm gms gr grm gram grams gramme grammes ग्राम கிராம்",
    ML: "ml mlt mililitre millilitre millilitres milliliter milliliters",
    units.PIECE: (
        "piece pieces pc pcs no nos number numbers nag u unit units unt each ea pack packs pac pk pkt pkts packet "
        "packets pouch pouches sachet sachets bottle bottles btl can cans tin tins jar jars tube tubes bar bars "
        "pair pairs prs set sets roll rolls नग पीस पैकेट बोतल பாக்கெட்"
    ),
    BUNDLE: (
        "box boxes carton cartons ctn case cases peti bag bags bori sack sacks dozen dozens doz dz dzn bundle bundles "
        "bdl strip strips tray trays crate crates"
    ),
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def kind_of(word: str) -> str | None:
    """Reads `KILOGRAMS (Kg)` and `PCS-PIECES` by their first word."""
    return _KINDS.get(word.casefold().replace("(", " ").replace("-", " ").strip(" .").partition(" ")[0])
