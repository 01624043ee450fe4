"""Makes .venv and installs what it lacks. Standard library only: this runs before anything is installed."""

import ctypes.util
import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
UNFINISHED = VENV / "unfinished"
# Taken now, because this script may be running from the very .venv that it replaces.
BASE_PYTHON = Path(sys.executable).resolve()

LIBRARIES = ("pango-1.0", "pangoft2-1.0", "harfbuzz-subset")
FONTS = {"Noto Sans", "Noto Sans Devanagari", "Noto Sans Tamil"}
PDF_PACKAGES = {
    "apt-get": "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fontconfig fonts-noto-core",
    "dnf": "pango harfbuzz google-noto-sans-fonts google-noto-sans-devanagari-fonts google-noto-sans-tamil-fonts",
    "brew": "pango font-noto-sans font-noto-sans-devanagari font-noto-sans-tamil",
}


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def run(*command: str | Path) -> int:
    # Children inherit the lock, so a pip that outlives this script still keeps a second set-up waiting.
    return subprocess.run(command, cwd=ROOT, close_fds=False, check=False).returncode


def lock() -> None:
    """Held until this process ends, however it ends."""
    VENV.mkdir(exist_ok=True)
    folder = os.open(VENV, os.O_RDONLY)
    os.set_inheritable(folder, True)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say("Waiting for another set-up to finish…")
        fcntl.flock(folder, fcntl.LOCK_EX)


def quietly(*command: str | Path) -> bool:
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True, check=False).returncode == 0


def install_system_packages(packages: dict[str, str], purpose: str) -> bool:
    """Installs them if that needs no password, and otherwise prints the line to run."""
    manager = next((name for name in packages if shutil.which(name)), None)
    if not manager:
        say(f"{purpose}. Install your system's equivalent of: {packages['apt-get']}")
        return False
    names = packages[manager].split()
    steps = {
        "apt-get": [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *names]],
        "dnf": [["dnf", "install", "-y", *names]],
        "brew": [["brew", "install", *names]],
    }[manager]
    sudo = [] if manager == "brew" or os.geteuid() == 0 else ["sudo"]
    if not sudo or quietly("sudo", "-n", "true"):
        say(f"{purpose}. Installing with {manager}…")
        prefix = [*(["sudo", "-n"] if sudo else []), "env", "DEBIAN_FRONTEND=noninteractive"]
        # One broken source fails `update` and need not stop the install.
        outcomes = [subprocess.run([*prefix, *step], check=False).returncode for step in steps]
        if outcomes[-1] == 0:
            return True
    say(f"{purpose}. Run this:\n  " + " && ".join(shlex.join([*sudo, *step]) for step in steps))
    return False


def has_pdf_libraries() -> bool:
    if not shutil.which("fc-list") or not all(ctypes.util.find_library(name) for name in LIBRARIES):
        return False
    listed = subprocess.run(["fc-list", "--format", "%{family[0]}\n"], capture_output=True, check=False).stdout
    return set(listed.decode(errors="replace").splitlines()) >= FONTS


def prepare_pdf_libraries() -> None:
    found = VENV / "has-pdf-libraries"
    if not found.exists() and (
        has_pdf_libraries() or install_system_packages(PDF_PACKAGES, "PDF invoices need Pango and the Noto fonts")
    ):
        found.touch()


def prepare_venv() -> None:
    is_current = f"import pip, sys; sys.exit(sys.version_info < {sys.version_info[:2]})"
    if not UNFINISHED.exists() and quietly(PYTHON, "-I", "-c", is_current):
        return
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    if not find_spec("ensurepip") and not install_system_packages(
        {"apt-get": f"python{version}-venv"}, "This Python cannot make a virtual environment yet"
    ):
        sys.exit(1)
    say(f"Making .venv with Python {version}…")
    # The marker stays throughout, which `venv --clear` would not allow.
    UNFINISHED.touch()
    for path in set(VENV.iterdir()) - {UNFINISHED}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    if run(BASE_PYTHON, "-I", "-m", "venv", VENV):
        sys.exit("Python could not make .venv: the reason is above.")


def pip_install(record: Path, wanted: str, *arguments: str) -> None:
    """Skipped when `record` shows that the same was installed before."""
    if record.exists() and record.read_text() == wanted:
        return
    say("Installing Python packages (a minute or two, the first time)…")
    was_whole = not UNFINISHED.exists()
    UNFINISHED.touch()
    record.unlink(missing_ok=True)
    pip = (PYTHON, "-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check")
    if status := run(*pip, "--compile", *arguments):
        # pip rolls back when it fails, but not when it is killed.
        if was_whole and status > 0:
            UNFINISHED.unlink()
        sys.exit("The packages could not be installed: the reason is above. Run this again once that is mended.")
    run(PYTHON, "-I", "-m", "compileall", "-qq", *(package.parent for package in ROOT.glob("*/__init__.py")))
    record.write_text(wanted)
    UNFINISHED.unlink()


def main() -> None:
    lock()
    prepare_venv()
    prepare_pdf_libraries()
    pinned = ("-r", "requirements.txt")
    pip_install(VENV / "installed-requirements.txt", (ROOT / "requirements.txt").read_text(), *pinned)
    if "--dev" in sys.argv:
        dev = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["dev"]
        pip_install(VENV / "installed-dev.txt", "\n".join(dev), *pinned, *dev)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"Set-up failed: {error}")
    except KeyboardInterrupt:
        say("Set-up was stopped. It starts again next time.")
        sys.exit(130)
