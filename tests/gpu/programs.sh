#!/usr/bin/env bash
# What compile.sh and simulate.sh share. Each takes a build folder that has the tests, and then
# `--all` or the names of some programs.
set -euo pipefail
shopt -s inherit_errexit

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(cd "${1:?usage: $0 BUILD [--all | PROGRAM...]}" && pwd)
wanted=" ${*:2} "
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# fail WORDS [FILE] ends one check, with the file as evidence.
fail() {
    printf '%s in %s precision: %s\n' "$name" "$precision" "$1" >&2
    [[ -z ${2:-} ]] || head -n 20 "$2" >&2
    exit 1
}

# With no arguments, the checks are cut down to what CI has time for.
is_thorough() {
    [[ $wanted != "  " ]]
}

is_wanted() {
    if is_thorough; then
        [[ $wanted == *" --all "* || $wanted == *" $name "* ]]
    else
        [[ $when != --all ]]
    fi
}

# Does what the row says, with more options, and prints only what must be the same on every back end.
run_row() {
    local yaml="{step: 0.01, $study}"
    set -- --precision "$precision" "$@"
    case $how in
    bench) "$build/teetotum" bench "$@" ;;
    resident) "$build/tests/statistics/test_statistics_resident" a_few_members 2>&1 ;;
    run)
        echo "$yaml" >study.yaml
        # Status 3 says only that some members failed.
        { "$build/teetotum" run study.yaml --json "$@" || (($? == 3)); } | grep -o '"failures".*'
        ;;
    *) "$build/tests/gpu/take_steps" "$how" "$yaml" "$@" ;;
    esac
}

# The same on Oclgrind, posing as a GPU. Four members fill two of its groups, which leaves no lane
# idle and lets races show both within and between groups.
#
# Oclgrind cannot follow all that LLVM's optimizer and inliner leave, so both are off. And it gives
# a new buffer the number of a released one, with that one's record of what has been initialized.
# After a write to part of a buffer, it loses that record for the rest.
run_row_on_oclgrind() {
    OCL_ICD_VENDORS=$build/tests/stand_in/libstand_in.so STAND_IN_GROUP_LIMIT=2 \
        STAND_IN_DRIVER=/usr/lib/oclgrind/liboclgrind-rt-icd.so STAND_IN_HOARDS=1 STAND_IN_WRITES_WHOLE=1 \
        OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline=unused' OCLGRIND_NUM_THREADS=1 \
        run_row --backend opencl
}

# Calls a function for each row and precision, side by side, each in a folder of its own. Then prints
# what they printed, in order, and fails if any did.
for_each_program() {
    local folders=() folder status=0
    # shellcheck disable=SC2034 # the function reads the row
    while read -r name kernel memory when how study; do
        is_wanted || continue
        for precision in double single; do
            [[ $how != resident || $precision == double ]] || continue
            (($(jobs -pr | wc -l) < $(nproc))) || wait -n || true
            folders+=("$scratch/$name-$precision")
            mkdir "${folders[-1]}"
            (
                cd "${folders[-1]}"
                "$1" >printed </dev/null
                touch passed
            ) &
        done
    done < <(grep -v '^#' "$here/programs.txt")
    wait
    ((${#folders[@]} > 0)) || { echo "No such program is in $here/programs.txt" >&2 && exit 2; }
    for folder in "${folders[@]}"; do
        cat "$folder/printed"
        [[ -e $folder/passed ]] || { echo "${folder##*/} FAILED" && status=1; }
    done
    return "$status"
}
