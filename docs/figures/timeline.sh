#!/bin/sh
# Usage: timeline.sh BUILD_FOLDER OUT.svg. Draws timeline.svg from the synthetic figures.
set -eu
film=$1/tests/video/film video=$1/examples/video/nlds-video
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# record LIST SEED ACTION:SECONDS...: films one video, and marks all in it but the walking.
record() {
    list=$1 seed=$2 second=0
    shift 2
    "$film" walk "$seed" 96 72 25 0 >"$work/$seed.y4m"
    for part; do
        action=${part%:*} length=${part#*:}
        "$film" "$action" "$seed" 96 72 25 $((25 * length)) | tail -n +2 >>"$work/$seed.y4m"
        if [ "$action" != walk ]; then
            echo "$seed.y4m,$action,$second,$((second + length))" >>"$work/$list.csv"
        fi
        second=$((second + length))
    done
}

record train 0 walk:5 wave:4 walk:3 bend:3 jump:2 walk:6 wave:2 walk:3
record train 1 walk:2 jump:4 walk:6 wave:5 walk:2 bend:2 walk:4 jump:2
record train 2 bend:4 walk:5 jump:3 wave:3 walk:7 bend:3 walk:2
record train 3 walk:4 wave:2 bend:5 walk:4 jump:5 walk:5 wave:3
record test 4 walk:6 wave:5 walk:8 jump:2 walk:4 bend:6 wave:3 walk:9 jump:5 walk:3 bend:2 walk:7
"$video" evaluate "$work/train.csv" --recordings --test "$work/test.csv" --report "$work/page.html"
grep '^<svg class="timeline"' "$work/page.html" >"$2"
