#!/usr/bin/env bash
# Runs a few members through each program under Oclgrind, which poses as a GPU. It must find no race,
# stray access, uninitialized value or misuse of the interface, and the results must be the CPU's.

# shellcheck source=tests/gpu/programs.sh
source "$(dirname "${BASH_SOURCE[0]}")/programs.sh"

export OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_CHECK_API=1
export OCLGRIND_LOG=findings OCLGRIND_MAX_ERRORS=3

check_program() {
    [[ $how != bench ]] || return 0 # its size is fixed, and far too large
    is_thorough || [[ $precision == double && $when == always ]] || return 0
    run_row >wanted 2>log || fail "it does not run on the CPU" log
    [[ -s wanted ]] || fail "it prints nothing to compare"
    run_row_on_oclgrind >got 2>log || fail "it does not run" <(cat findings log)
    [[ -e findings && ! -s findings ]] || fail "Oclgrind objects" findings
    diff wanted got >log || fail "the results are not the CPU's" log
    echo "$name in $precision precision is clean"
}

for_each_program check_program
