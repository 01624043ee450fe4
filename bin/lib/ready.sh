# shellcheck shell=bash
# Shared by bin/run, bin/test and .ci/run. Written for bash 3.2, which macOS ships.

root=$(CDPATH='' cd -P -- "$(dirname "${BASH_SOURCE[0]}")" && cd ../.. && pwd)
python=$root/.venv/bin/python

if [[ $OSTYPE == darwin* ]]; then
    # WeasyPrint does not look in Homebrew's folder for Pango.
    export DYLD_FALLBACK_LIBRARY_PATH=${HOMEBREW_PREFIX:-/opt/homebrew}/lib:/usr/local/lib:/usr/lib
fi

is_set_up() {
    local installed=$root/.venv/installed-requirements.txt
    [[ -x $python && -f $installed && ! -e $root/.venv/unfinished ]] &&
        [[ $(<"$installed") == "$(<"$root/requirements.txt")" ]]
}

find_python() {
    local needs candidate
    # Debian ships venv's pip apart. A Python without it comes second, and install.py then adds it.
    for needs in ensurepip venv; do
        for candidate in "$python" python3 python3.15 python /usr/bin/python3 {/opt/homebrew,/usr/local}/bin/python3; do
            if "$candidate" -I -c "import sys, $needs; sys.exit(sys.version_info < (3, 15))" &>/dev/null; then
                echo "$candidate"
                return
            fi
        done
    done
    echo "Kirana needs Python 3.15 or newer, and found none. Install it (https://www.python.org/downloads/) and run this again." >&2
    return 1
}

# Standard input and output belong to the command that follows.
set_up() {
    local found
    found=$(find_python) || exit
    "$found" -I "$root/bin/lib/install.py" "$@"
} </dev/null >&2
