#!/usr/bin/env bash
# Runs the job-array example against a stand-in for sbatch that runs each task at once.
# usage: check_slurm.sh TEETOTUM EXAMPLES
set -euo pipefail

sbatch() {
    local tasks=0
    while [[ $1 == --* ]]; do
        case $1 in
        --array) tasks=$(seq "${2%-*}" "${2#*-}") && shift ;;
        --dependency) [[ $2 == afterok:4711 ]] && shift ;;
        esac
        shift
    done
    for task in $tasks; do
        SLURM_ARRAY_TASK_ID=$task "$@" >&2 || return
    done
    echo '4711;cluster'
}
export -f sbatch
export TEETOTUM=$1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$2/slurm_array.sh" "$2/top_table.yaml" 3 merged.nc
"$TEETOTUM" run "$2/top_table.yaml" -o whole.nc >/dev/null
diff <("$TEETOTUM" show merged.nc | grep -v '^Time') <("$TEETOTUM" show whole.nc | grep -v '^Time')
