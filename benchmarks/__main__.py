"""Times Kirana as people use it: real processes, through the Bot API, the admin and the commands.

python -m benchmarks [PART ...] [--catalogue FILE] [--shops SIZE ...] [--servers] [--home DIR]
"""

import argparse
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from benchmarks import admin, chat, commands, crowd, memory, script
from benchmarks.site import SIZES, Site

PARTS: dict[str, Callable[[Site], None]] = {
    "script": script.run,
    "chat": chat.run,
    "admin": admin.run,
    "baselines": commands.baselines,
    "commands": commands.run,
    "memory": memory.run,
    "crowd": crowd.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--catalogue", type=Path, help="a product list; the large shops need one")
    parser.add_argument("--shops", nargs="+", choices=SIZES, help="all by default, or `new` with no catalogue")
    parser.add_argument("--servers", action="store_true", help="on PostgreSQL and Redis, as `crowd` always is")
    parser.add_argument("--home", type=Path, help="keep the shops in this folder, and use them again next time")
    options = parser.parse_args()
    sizes = options.shops or (list(SIZES) if options.catalogue else ["new"])
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    if sizes != ["new"] and not (options.catalogue and options.catalogue.is_file()):
        parser.error("the large shops need --catalogue, naming a file")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home = options.home.resolve() if options.home else scratch
        catalogue = options.catalogue and options.catalogue.resolve()
        site = Site(stack, home, scratch, sizes, catalogue, options.servers)
        for part in options.parts or PARTS:
            print(f"\n== {part}", flush=True)
            PARTS[part](site)


if __name__ == "__main__":
    main()
