#!/usr/bin/env bash
# test.sh MPIRUN MANY_PROCESSES ONE_PROCESS TRAIN: many processes must write the bytes of one.
set -euo pipefail
mpirun=$1 many=$2 one=$3 train=$4

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# This machine alone, through shared memory; as root too, and on any number of cores.
export OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none \
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 HWLOC_COMPONENTS=-gl,-opencl
# Open MPI does not free all that it allocates.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

# Several blocks with a ragged edge; then fewer series than processes, over the larger file.
for count in 1031 1; do
    "$one" "$count" "$folder/one"
    "$mpirun" --oversubscribe --bind-to none -n 2 "$many" "$count" "$folder/many"
    [ "$(wc -c <"$folder/many")" -eq $((8 * count * count)) ]
    cmp "$folder/one" "$folder/many"
done

# A single process stores no clip. Shares are uneven; then one process has none.
for count in 13 2; do
    for processes in 1 3; do
        "$mpirun" --oversubscribe --bind-to none -n "$processes" "$train" "$count" \
            "$folder/model-$processes"
    done
    cmp "$folder/model-1" "$folder/model-3"
done

# Under the manual's options, the first process may use every core.
grep -hoP '^mpirun \K.*(?= build/)' "$(dirname "$0")"/../../docs/*.md | sort -u >"$folder/options"
[ -s "$folder/options" ]
while read -ra options; do
    [ "$("$mpirun" "${options[@]}" nproc </dev/null | sort -u)" = "$(nproc)" ]
done <"$folder/options"
