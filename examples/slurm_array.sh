#!/usr/bin/env bash
# Runs a study as a Slurm job array of shards, and merges them once all are done.
# usage: slurm_array.sh STUDY SHARDS RESULT.nc
#
# A task that is preempted or runs out of time goes on from its checkpoint when it is run again, and
# one that has finished does nothing. So after any trouble, give the same command once more.
set -euo pipefail

study=$1 shards=$2 result=$3
teetotum=${TEETOTUM:-teetotum}

# Exit status 3 says that some members failed, which the merged summary reports.
case ${4:-submit} in
submit)
    mkdir -p "$result.shards"
    array=$(sbatch --parsable --requeue --array "0-$((shards - 1))" "$0" "$@" shard)
    sbatch --dependency "afterok:${array%%;*}" "$0" "$@" merge
    ;;
shard)
    "$teetotum" run "$study" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume \
        -o "$result.shards/$SLURM_ARRAY_TASK_ID.nc" || (($? == 3))
    ;;
merge)
    "$teetotum" merge "$result.shards"/*.nc -o "$result" || (($? == 3))
    ;;
esac
