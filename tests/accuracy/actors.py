#!/usr/bin/env python3
"""Measures the figures of docs/actors.md, on scenes put together from the Weizmann clips.

Needs NumPy and the ffmpeg program. No model has seen the people that it is asked about.
"""
import argparse
import collections
import itertools
import json
import re
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

WIDTH, HEIGHT, RATE = 180, 144, 25
ENCODING = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p"]


def run(*command, data=None):
    return subprocess.run(list(map(str, command)), input=data, stdout=subprocess.PIPE,
                          check=True).stdout


class Studio:
    """Makes videos and models, or finds them in its folder."""

    def __init__(self, options, folder):
        self.program, self.weizmann, self.folder = options.program, options.weizmann, folder
        self.clips = {(path.stem.split("_")[0], path.parent.name): path.resolve()
                      for path in sorted(self.weizmann.glob("*/*.avi"))}
        self.people = sorted({person for person, _ in self.clips})
        self.actions = sorted({action for _, action in self.clips})
        # The rows and the columns of a square have no two people in common.
        square = np.array(self.people).reshape(3, 3)
        self.casts = [tuple(cast) for cast in (square if options.tuning else square.T)]
        self.couples = [(cast, couple) for cast in self.casts
                        for couple in itertools.permutations(cast, 2)]

    def model(self, unseen=()):
        path = self.folder / ("-".join(["model", *unseen]) + ".nlds")
        if not path.exists():
            rows = [f"{clip},{action}" for (person, action), clip in self.clips.items()
                    if person not in unseen]
            path.with_suffix(".csv").write_text("\n".join(["path,label", *rows]) + "\n")
            run(self.program, "train", path.with_suffix(".csv"), "-o", path)
        return path

    def film(self, name, *arguments, data=None):
        path = self.folder / f"{name}.mp4"
        if not path.exists():
            run("ffmpeg", "-v", "error", *arguments, *ENCODING, path, data=data)
        return path

    def scan(self, model, video, *flags):
        lines = run(self.program, "scan", model, video, "--json", *flags).splitlines()
        return [json.loads(line) for line in lines]


def centre(line):
    return line["box"][0] + line["box"][2] / 2


def seconds_by_label(spans):
    seconds = collections.Counter()
    for span in spans:
        seconds[span["label"]] += span["end"] - span["start"]
    return seconds


def main_label(spans):
    return max(seconds_by_label(spans).items(), key=lambda item: item[1], default=[None])[0]


def pairs(studio, options):
    """Every ordered pair of actions, side by side."""
    right, clean, alike = 0, 0, 0
    trials = list(itertools.product(studio.actions, repeat=2))
    for index, actions in enumerate(trials):
        cast, couple = studio.couples[7 * index % len(studio.couples)]
        left_clip, right_clip = (studio.clips[key] for key in zip(couple, actions))
        video = studio.film(f"{left_clip.stem}-{right_clip.stem}", "-i", left_clip, "-i",
                            right_clip, "-filter_complex", "hstack=shortest=1")
        spans = studio.scan(studio.model(cast), video, "--actors")
        sides = [[span for span in spans if (centre(span) >= WIDTH) == side] for side in (0, 1)]
        labels = tuple(map(main_label, sides))
        right += labels == actions
        alike += labels == actions and actions[0] == actions[1]
        clean += labels == actions and len(spans) == 2
        if labels != actions:
            print(f"  {video.stem}: {labels}")
    print(f"pairs: both right in {right} of {len(trials)} ({alike} of {len(studio.actions)} "
          f"alike); {clean} have no other span")


def cut_out(clip):
    """The frames, where the walker is in them, and the walker's column in each."""
    pixels = run("ffmpeg", "-v", "error", "-i", clip, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    frames = np.frombuffer(pixels, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)
    masks = np.abs(frames - np.median(frames, axis=0)).max(axis=3) > 28
    weights = masks.sum(axis=1) ** 2
    return frames, masks, weights @ np.arange(WIDTH) / np.maximum(weights.sum(axis=1), 1)


def crossings(studio, options):
    """One walker is laid over another's clip, so that they meet in its middle."""
    survived = 0
    for cast, couple in studio.couples:
        (back, _, back_x), (front, masks, front_x) = (cut_out(studio.clips[person, "walk"])
                                                      for person in couple)
        if (back_x[30] - back_x[10]) * (front_x[30] - front_x[10]) > 0:
            front, masks, front_x = front[:, :, ::-1], masks[:, :, ::-1], WIDTH - 1 - front_x
        middles = [np.abs(x - WIDTH / 2).argmin() for x in (back_x, front_x)]
        before, after = min(middles), min(len(back) - middles[0], len(front) - middles[1])
        of_back, of_front = (slice(middle - before, middle + after) for middle in middles)
        frames = np.where(masks[of_front, :, :, None], front[of_front], back[of_back])
        video = studio.film("-crosses-".join(couple), "-f", "rawvideo", "-pix_fmt", "rgb24", "-s",
                            f"{WIDTH}x{HEIGHT}", "-r", RATE, "-i", "-", data=frames.tobytes())
        paths = collections.defaultdict(list)
        for line in studio.scan(studio.model(cast), video, "--actors", "--live"):
            if "time" in line:
                paths[line["actor"]].append(centre(line) - WIDTH / 2)
        crossed = [path[0] > 0 for path in paths.values() if path[0] * path[-1] < 0]
        survived += sorted(crossed) == [False, True] and len(paths) == 2
    print(f"crossings: both numbers survive in {survived} of {len(studio.couples)}")


def sizes(studio, options):
    """Whole clips, for `predict`: as they are, far away in a large frame, and enlarged."""
    graphs = {"plain": "null", "enlarged to 720": "scale=900:720"}
    for width, height in (1280, 720), (1920, 1080):
        graphs[f"far in {height}"] = f"pad={width}:{height}:{width * 3 // 5}:{height // 2}:0x807868"
    cast = studio.casts[0]
    keys = list(itertools.product(cast, studio.actions))
    for name, graph in graphs.items():
        videos = [studio.film(f"{studio.clips[key].stem} {name}", "-i", studio.clips[key], "-vf",
                              graph) for key in keys]
        lines = run(studio.program, "predict", studio.model(cast), *videos).decode().splitlines()
        right = sum(line.split("\t")[1] == action for line, (_, action) in zip(lines, keys))
        print(f"{name}: {right} of {len(keys)} right")


def delays(studio, options):
    """Each person stands still for a second, jumps on the spot, and goes on to wave."""
    found = collections.defaultdict(list)
    for cast in studio.casts:
        for person, flags in itertools.product(cast, ([], ["--actors"])):
            video = studio.film(
                f"{person}-changes", "-i", studio.clips[person, "pjump"], "-i",
                studio.clips[person, "wave2"], "-filter_complex",
                "[0]trim=end_frame=40,tpad=start=25:start_mode=clone[a];[a][1]concat")
            lines = studio.scan(studio.model(cast), video, "--live", *flags)
            for label, start in ("pjump", 1), ("wave2", 2.6):
                times = [line["time"] for line in lines if "time" in line and
                         line["label"] == label and line["time"] >= start]
                found[label, *flags].append(min(times, default=np.inf) - start)
    for key, seconds in found.items():
        print(f"delay of {' '.join(key)}: median {np.median(seconds):.2f} s, "
              f"{sum(second <= 1 for second in seconds)} of {len(seconds)} within 1 s")


def pedestrians(studio, options):
    seconds = seconds_by_label(studio.scan(studio.model(), options.vtest, "--actors"))
    total = sum(seconds.values())
    shares = (f"{label} {part / total:.0%}" for label, part in seconds.most_common())
    print(f"pedestrians: of {total:.0f} labelled actor-seconds, {', '.join(shares)}")


def speed(studio, options):
    """Four people in 720p for ten seconds, each at twice the size of the clips, with noise."""
    seconds, actions = 10, ["jack", "walk", "wave2", "pjump"]
    cast = studio.casts[0]
    inputs = [("-stream_loop", -1, "-i", studio.clips[key])
              for key in zip(itertools.cycle(cast), actions)]
    video = studio.film(
        f"four-{cast[1]}", *itertools.chain(*inputs), "-t", seconds, "-maxrate", "4M",
        "-bufsize", "4M", "-filter_complex",
        "xstack=inputs=4:layout=0_0|w0_0|0_h0|w0_h0,scale=720:576,pad=1280:720:280:72:0x807868,"
        "noise=alls=4:allf=t")
    model = studio.model(cast)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    spans = studio.scan(model, video, "--actors")
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"speed: {1000 * spent / seconds / RATE:.1f} ms of processor time a frame, of "
          f"{1000 / RATE:.0f}; {sum(seconds_by_label(spans).values()):.0f} actor-seconds labelled")


def memory(studio, options):
    """One person jumps without end, while runners come and go beside them."""
    jumper, runner, _ = cast = studio.casts[0]
    for seconds in 40, 240:
        video = studio.film(
            f"{jumper}-{runner}-{seconds}", "-stream_loop", -1, "-i", studio.clips[jumper, "pjump"],
            "-stream_loop", -1, "-i", studio.clips[runner, "run"], "-filter_complex", "vstack",
            "-t", seconds)
        command = [studio.program, "scan", studio.model(cast), video, "--actors", "--json"]
        actors, peak = set(), 0
        with subprocess.Popen(command, stdout=subprocess.PIPE) as scan:
            for line in scan.stdout:
                actors.add(json.loads(line)["actor"])
                # Its resource usage would give this script's own peak, which a child inherits.
                status = Path(f"/proc/{scan.pid}/status").read_text()
                peak = max([peak, *(int(k) / 1024 for k in re.findall(r"VmHWM:\s*(\d+)", status))])
        print(f"memory: a peak of {peak:.1f} MiB for {len(actors)} actors in {seconds} s")


def main():
    measures = {each.__name__: each
                for each in (pairs, crossings, sizes, delays, pedestrians, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="nlds-video")
    parser.add_argument("weizmann", type=Path, help="holds ACTION/PERSON_ACTION.avi")
    parser.add_argument("--vtest", default="/usr/share/doc/opencv-doc/examples/data/vtest.avi")
    parser.add_argument("--only", action="append", choices=measures)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the videos and models")
    parser.add_argument("--tuning", action="store_true", help="pair people as no report does")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        for name in options.only or measures:
            measures[name](Studio(options, folder), options)


if __name__ == "__main__":
    main()
