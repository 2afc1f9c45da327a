"""Healthy files that look damaged, damaged ones that look healthy, and pipes."""

import itertools
import json
import os
import re
import select
import socket
import subprocess
import unittest

from clips import BY_PERFORMER, Trained, ffmpeg, film, join, set_display_matrix

H264 = "-c:v libx264 -preset veryfast -crf 12 -g 25 -pix_fmt yuv420p".split()
SPANS = [(0, 2, "wave"), (2, 4, "jump"), (4, 6, "walk")]
EVALUATE = ["evaluate", "data", "--method", "mean", *BY_PERFORMER]


def pause(seconds):
    return ["-vf", f"setpts='PTS+gte(N,50)*{seconds}/TB'", "-vsync", "vfr"]


def sound(seconds):
    return ["-f", "lavfi", "-i", f"sine=d={seconds}:r=8000"]


def zero_packet(path, index, header=0):
    listing = subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_entries", "packet=size,pos", "-of", "json", path])
    packet = json.loads(listing)["packets"][index]
    with path.open("r+b") as file:
        file.seek(int(packet["pos"]) - header)
        file.write(bytes(int(packet["size"]) + header))
    return path


def cut(path, share, refill=False):
    size = path.stat().st_size
    os.truncate(path, int(size * share))
    if refill:
        os.truncate(path, size)
    return path


class Awkward(Trained):
    def setUp(self):
        super().setUp()
        self.parts = [film(self.folder / f"{action}.y4m", action, 5, (96, 72), frames=50)
                      for _, _, action in SPANS]
        self.source = join(self.folder / "source.y4m", self.parts)

    def make(self, name, *arguments, source=None):
        ffmpeg("-i", source or self.source, *arguments, self.folder / name)
        return self.folder / name

    def assert_spans(self, text, spans):
        rows = [line.split("\t") for line in text.splitlines()]
        self.assertEqual([row[2] for row in rows], [span[2] for span in spans], rows)
        for row, span in zip(rows, spans):
            for actual, expected in zip(row[:2], span[:2]):
                self.assertAlmostEqual(float(actual), expected, delta=0.5, msg=rows)

    def assert_healthy(self, path, spans=SPANS):
        with self.subTest(path.name):
            result = self.run_program("scan", "model", path)
            self.assertEqual(result.stderr, "")
            self.assert_spans(result.stdout, spans)

    def assert_damaged(self, path, earliest, latest):
        """Gives the spans, once the first damage is seen to start between the two seconds."""
        result = self.run_program("scan", "model", path, status=1)
        named = re.search(path.name + r": is damaged from ([\d.]+) to [\d.]+ s", result.stderr)
        self.assertTrue(named and earliest <= float(named[1]) <= latest, result.stderr)
        return result.stdout

    def test_times_are_true(self):
        self.assert_healthy(self.make("long-sound.mp4", *sound(25), *H264))
        for name, inputs, gap in [("pause.mp4", sound(21), 15), ("gap.mkv", [], 700),
                                  ("month.mkv", [], 2600000)]:
            later = [(start + gap, end + gap, label) for start, end, label in SPANS[1:]]
            self.assert_healthy(self.make(name, *inputs, *pause(gap), *H264), SPANS[:1] + later)
        b_frames = self.make("b-frames.avi", "-c:v", "mpeg4", "-bf", "2", "-q:v", "1")
        self.assert_healthy(self.make("remuxed.mp4", "-c", "copy", source=b_frames))
        self.assert_healthy(self.make("raw.h264", *H264))

    def test_recordings_of_several_sizes_are_joined(self):
        for index, size in enumerate(["96:72", "192:144", "128:96"]):
            scale = ["-vf", "scale=" + size]
            self.make(f"{index}.webm", *scale, "-c:v", "libvpx", "-b:v", "1M",
                      source=self.parts[index])
            part = self.make(f"{index}.ts", *scale, *H264, source=self.parts[index])
            with (self.folder / "joined.ts").open("ab") as joined:
                joined.write(part.read_bytes())
        (self.folder / "list").write_text("file 0.webm\nfile 1.webm\nfile 2.webm\n")
        ffmpeg("-f", "concat", "-i", self.folder / "list", "-c", "copy", self.folder / "all.webm")
        self.assert_healthy(self.folder / "all.webm")
        self.assert_healthy(self.folder / "joined.ts")

    def test_the_default_stream_is_read(self):
        self.assert_healthy(self.make(
            "two.mkv", "-i", self.source, "-map", "0", "-map", "1", *H264, "-disposition:0", "0",
            "-disposition:1", "default", source=self.parts[2]))

    def test_all_eight_orientations_are_undone(self):
        paths = [self.parts[2]]
        for transposed, x, y in itertools.product([False, True], [1, -1], [1, -1]):
            filters = ["null"] + ["hflip"] * (x < 0) + ["vflip"] * (y < 0)
            paths.append(self.make(
                f"{len(paths)}.mov", "-vf", ",".join(filters + ["transpose=0"] * transposed),
                "-c:v", "png", source=self.parts[2]))
            set_display_matrix(paths[-1], (0, y, x, 0) if transposed else (x, 0, 0, y))
        # The recognizer takes mirror images to be alike, so compare the frames that a report shows.
        shown = set()
        for path in paths:
            (self.folder / "one.csv").write_text(f"path,label\n{path.name},wave\n")
            self.run_program("evaluate", "--model", "model", "one.csv", "--report", "page.html")
            shown.add(tuple(re.findall('"data:image/jpeg.*?"',
                                       (self.folder / "page.html").read_text())))
        self.assertEqual([len(frames) for frames in shown], [3])

    def test_scan_names_damage_and_labels_the_rest(self):
        spans = self.assert_damaged(zero_packet(self.make("frame.mp4", *H264), 48), 1.7, 2)
        self.assert_spans(spans, SPANS)
        spans = self.assert_damaged(zero_packet(self.make("start.mp4", *H264), 0), 0, 0)
        self.assert_spans(spans, [(1, 2, "wave")] + SPANS[1:])
        for path in [
            cut(self.make("tail.mp4", *H264, "-bf", "0", "-movflags", "faststart"), 0.8, True),
            cut(self.make("stream.mkv", *H264, "-live", "1"), 0.8),
            cut(self.make("short.avi", "-q:v", "1"), 0.8),
        ]:
            spans = self.assert_damaged(path, 3.8, 5.6)
            self.assert_spans("\n".join(spans.splitlines()[:2]), SPANS[:2])

    def test_frames_that_vanish_from_an_avi_keep_their_time(self):
        path = self.make("hole.avi", "-c:v", "mjpeg", "-q:v", "1")
        for index in reversed(range(20, 25)):
            zero_packet(path, index, header=8)
        self.assertIn("from 0.80 to 1.00 s, which costs 5 of its 150",
                      self.run_program("predict", "model", path).stderr)

    def test_slight_damage_gets_a_note_and_worse_is_an_error(self):
        walk = ["-c:v", "png"]
        zero_packet(self.make("data/walk/a_slight.mov", *walk, source=self.parts[2]), 20)
        self.assertRegex(
            self.run_program(*EVALUATE).stderr,
            "a_slight.mov: is damaged from 0.80 to 0.84 s, which costs 1 of its 50 frames; the")
        worse = self.make("data/walk/a_worse.mov", *walk, source=self.parts[2])
        for index in range(20, 25):
            zero_packet(worse, index)
        (self.data / "wave/b_empty.mp4").touch()
        self.assert_refused(["predict", "model", worse], "from 0.80 to 1.00 s, which costs 5 of")
        self.assert_refused(EVALUATE, "b_empty.mp4: is empty")
        for arguments in [EVALUATE, ["train", "data", "-o", "other", "--words", "10"]]:
            result = self.run_program(*arguments, "--skip-bad")
            self.assertRegex(result.stdout, "10 .*in 3 classes.*; 2 bad clips left out")
            self.assertIn("left out data/walk/a_worse.mov: is damaged", result.stderr)

    def test_a_file_opens_nothing_else(self):
        server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(server.close)
        self.make("part.ts", *H264)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/part.ts"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{}\n#EXT-X-ENDLIST\n"
        for name, text in [("near.m3u8", playlist.format("part.ts")),
                           ("far.m3u8", playlist.format(address)),
                           ("list.mp4", "ffconcat version 1.0\nfile part.ts\n")]:
            (self.folder / name).write_text(text)
            self.assert_refused(["scan", "model", name], name + ": cannot be decoded")
        self.assert_refused(["scan", "model", address], "cannot be read")
        self.assertEqual(select.select([server], [], [], 0)[0], [])

    def test_a_pipe_is_answered_before_it_ends(self):
        content = self.make("camera.nut", "-c:v", "rawvideo").read_bytes()
        os.mkfifo(self.folder / "pipe")
        for name in ["-", "pipe"]:
            with subprocess.Popen([os.environ["NLDS_VIDEO"], "scan", "model", name], bufsize=0,
                                  cwd=self.folder, stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE) as scan:
                with scan.stdin if name == "-" else (self.folder / name).open("wb", 0) as pipe:
                    pipe.write(content[:len(content) * 2 // 3])
                    self.assertTrue(select.select([scan.stdout], [], [], 100)[0])
                    pipe.write(content[len(content) * 2 // 3:])
                self.assert_spans(scan.stdout.read().decode(), SPANS)
            self.assertEqual(scan.returncode, 0)


unittest.main()
