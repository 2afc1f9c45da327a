#!/bin/sh
# Usage: actors.sh BUILD_FOLDER OUT.png. Draws actors.png from the synthetic figures.
set -eu
film=$1/tests/video/film video=$1/examples/video/nlds-video
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

for action in walk wave jump bend; do
    mkdir "$work/$action"
    for seed in 0 1 2 3; do
        "$film" $action $seed 180 144 25 50 >"$work/$action/$seed.y4m"
    done
done
"$video" train "$work" -o "$work/model"

"$film" wave 10 160 120 25 50 >"$work/1.y4m"
"$film" jump 12 160 130 25 50 >"$work/2.y4m"
"$film" walk 14 400 220 25 50 >"$work/3.y4m"
"$film" bend 17 220 190 25 50 >"$work/4.y4m"
figure=format=yuva420p,lumakey=threshold=0:tolerance=0.42
ffmpeg -v error -i "$work/1.y4m" -i "$work/2.y4m" -i "$work/3.y4m" -i "$work/4.y4m" -filter_complex \
    "[0]${figure}[a]; [1]${figure}[b]; [2]${figure}[c]; [3]${figure}[d]; color=0x3c3c3c:720x360:d=2[e];
     [e][a]overlay=20:20[f]; [f][b]overlay=370:10[g]; [g][c]overlay=70:135[h];
     [h][d]overlay=490:140" -pix_fmt yuv420p "$work/wide.y4m"
"$video" scan "$work/model" "$work/wide.y4m" --actors --draw "$work/drawn.mp4"
ffmpeg -v error -y -ss 1.6 -i "$work/drawn.mp4" -frames:v 1 \
    -vf 'split[a][b]; [a]palettegen=64[p]; [b][p]paletteuse=dither=none' "$2"
