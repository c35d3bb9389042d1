#!/usr/bin/env bash
# usage: check_symbols.sh NM LIBRARY
# The library must export the names in symbols.txt, and no others. Programs are linked against those,
# so a name may be added to the list, but never removed within one soname.
set -euo pipefail

"$1" --dynamic --defined-only --portability "$2" | cut -d ' ' -f 1 | LC_ALL=C sort |
    diff --unified=0 "$(dirname "$0")/symbols.txt" -
