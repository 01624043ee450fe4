"""What bin/translate runs: gather the strings that can reach the chat, merge them into each .po, and compile."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["templates/cards/*.html", "agentbot/**/*.py", "billing/**/*.py", "khata/**/*.py", "store/**/*.py"]
STAYS_ENGLISH = [
    "*/admin/*.py",
    "*/apps.py",
    "*/importing/*.py",
    "*/management/*.py",
    "*/management/commands/*.py",
    "*/migrations/*.py",
    "agentbot/backup/*.py",
    "billing/audit/*.py",
    "billing/demo/*.py",
    "billing/documents/*.py",
    "billing/documents/pack/*.py",
    "billing/export/*.py",
    "billing/reports/deck.py",
    "billing/reports/pack/*.py",
    "billing/reports/slides/*.py",
]
KEYWORDS = [
    "gettext_lazy",
    "gettext_noop",
    "ngettext_lazy:1,2",
    "pgettext_lazy:1c,2",
    "pgettext:1c,2",
    "npgettext:1c,2,3",
]
# Ours replace Django's, whose Hindi misspells some and has one word for a.m. and p.m., and whose Tamil lacks others.
DATE_WORDS = (
    "jan feb mar apr may jun jul aug sep oct nov dec September November December "
    "Mon Tue Wed Thu Fri Sat Sun Monday Thursday a.m. p.m."
)
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'  # xgettext's own holds the date


def run(*command: str | Path, given: str = "", folder: str | None = None) -> str:
    return subprocess.run(command, input=given, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def sources() -> dict[Path, str]:
    found = sorted(path.relative_to(ROOT) for pattern in SOURCES for path in ROOT.glob(pattern))
    return {
        path: (ROOT / path).read_text(encoding="utf-8")
        for path in found
        if not any(path.match(pattern) for pattern in STAYS_ENGLISH)
    }


def extract() -> str:
    """Every string in scope, as a .pot file."""
    texts = sources()
    texts[Path("django/utils/dates.py")] = "\n".join(f"_({word!r})" for word in DATE_WORDS.split())
    options = ["--language=Python", "--from-code=UTF-8", "--add-location=file", "--output=-"]
    with tempfile.TemporaryDirectory() as folder:
        for path, text in texts.items():
            copy = Path(folder, path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(templatize(text) if path.suffix == ".html" else text, encoding="utf-8")
        strings = run("xgettext", *options, *(f"--keyword={each}" for each in KEYWORDS), *texts, folder=folder)
    # xgettext takes the "% o" of "{limit}% off" for a placeholder, and msgmerge would then mark it fuzzy.
    strings = strings.replace("python-format, python-brace-format", "python-brace-format")
    return HEADER + strings.partition("\n\n")[2]


def main() -> None:
    if not shutil.which("xgettext"):
        sys.exit("bin/translate needs gettext: `apt-get install gettext`, or `brew install gettext`.")
    strings = extract()
    for po in sorted(ROOT.glob("agentbot/locale/*/LC_MESSAGES/django.po")):
        merged = run("msgmerge", "--quiet", "--no-fuzzy-matching", po, "-", given=strings)
        po.write_text(run("msgattrib", "--no-obsolete", "--no-wrap", "--add-location=file", given=merged), "utf-8")
        print(f"{po.relative_to(ROOT)}: ", end="", file=sys.stderr, flush=True)
        run("msgfmt", "--statistics", f"--output-file={po.with_suffix('.mo')}", po)


if __name__ == "__main__":
    main()
