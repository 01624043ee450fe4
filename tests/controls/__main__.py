"""python -m tests.controls [NAME...]

Takes each guard out of a copy of the tree, and runs the test that should notice. Exits 0 only if every one does.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

from tests.controls.guards import GUARDS
from tests.servers import Postgres, find_postgres

ROOT = Path(__file__).parents[2]
FOLDERS = ("agentbot", "billing", "khata", "kirana", "store", "templates", "tests")
PATIENCE_SECONDS = 900


def pytest(tree, tests, database_url):
    """Its exit status, its output, and why each test failed that had been set up."""
    report = tree / "report.xml"
    # With no migrations, the tables come from the models, where a constraint can be taken away.
    command = [sys.executable, "-B", "-m", "pytest", "-qx", "--nomigrations", f"--junitxml={report}", *tests]
    environment = {**os.environ, "TEST_DATABASE_URL": database_url}
    report.unlink(missing_ok=True)
    ran = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    failures = ElementTree.parse(report).findall(".//failure") if report.exists() else []
    return ran.returncode, ran.stdout + ran.stderr, [failure.get("message", "") for failure in failures]


def verdict(tree, guard, database_url):
    """Whether it was noticed, and how."""
    path = tree / guard.file
    source = path.read_text(encoding="utf-8")
    if source.count(guard.text) != 1:
        return False, f"its text is not in {guard.file} exactly once"
    path.write_text(source.replace(guard.text, guard.without), encoding="utf-8")
    try:
        # Any test would fail on code that cannot run.
        lint = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", path]
        if subprocess.run(lint, capture_output=True).returncode:
            return False, "the file does not run without it"
        status, _output, failures = pytest(tree, [guard.test], database_url)
    finally:
        path.write_text(source, encoding="utf-8")
    if not failures or failures[0].startswith(("ImportError", "ModuleNotFoundError")):
        return False, "its test did not run" if status else "its test still passes"
    return True, failures[0].partition("\n")[0][:100]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.controls", epilog=f"Guards: {', '.join(GUARDS)}")
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them, if none is given")
    names = parser.parse_args().names or list(GUARDS)
    if unknown := [name for name in names if name not in GUARDS]:
        parser.error(f"no such guard: {', '.join(unknown)}")
    with ExitStack() as stack:
        tree = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kirana-controls-")))
        for folder in FOLDERS:
            shutil.copytree(ROOT / folder, tree / folder)
        shutil.copy(ROOT / "pyproject.toml", tree)
        urls = {False: ""}
        if any(GUARDS[name].on_postgres for name in names):
            if not find_postgres():
                return "PostgreSQL is not installed. Install it, or name only guards that do not need it."
            urls[True] = stack.enter_context(Postgres()).url
        for on_postgres, url in urls.items():
            if tests := sorted({GUARDS[name].test for name in names if GUARDS[name].on_postgres == on_postgres}):
                status, output, _failures = pytest(tree, tests, url)
                if status:
                    return f"{output}\nThese tests must pass with every guard in place."
        caught = 0
        for name in names:
            noticed, how = verdict(tree, GUARDS[name], urls[GUARDS[name].on_postgres])
            caught += noticed
            print(f"{'noticed' if noticed else 'UNNOTICED':10}{name:38}{how}", flush=True)
    print(f"{caught} of {len(names)} removals were noticed.")
    return int(caught < len(names))


sys.exit(main())
