"""Actors, wide views, live output and drawings."""

import json
import os
import signal
import subprocess
import unittest

from clips import Trained, ffmpeg, film


class Scanning(Trained):
    def wide_view(self, name="wide.y4m", scale=1, rate=25):
        """A waver on the left and a jumper on the right, each at the size of the training clips."""
        parts = [film(self.folder / f"{action}.y4m", action, 4, (64 * scale, 48 * scale), rate,
                      2 * rate) for action in ("wave", "jump")]
        ffmpeg("-i", parts[0], "-i", parts[1], "-filter_complex",
               f"hstack,pad={320 * scale}:{180 * scale}:{96 * scale}:{100 * scale}:0x3c3c3c",
               "-pix_fmt", "yuv420p", self.folder / name)
        return name

    def objects(self, *arguments):
        return [json.loads(line) for line in self.run_program(*arguments).stdout.splitlines()]

    def test_each_actor_gets_a_line_with_its_box_in_the_source(self):
        for scale, rate in (1, 25), (2, 15):
            video = self.wide_view(f"{scale}.y4m", scale, rate)
            spans = self.objects("scan", "model", video, "--actors", "--json")
            self.assertEqual({span["actor"] for span in spans}, {1, 2})
            spans.sort(key=lambda span: span["box"])
            self.assertEqual([span["label"] for span in spans], ["wave", "jump"])
            for span, left in zip(spans, (96, 160)):
                x, y, width, height = (number / scale for number in span["box"])
                self.assertTrue(left <= x < x + width <= left + 64 and 92 <= y < y + height <= 156)
                self.assertTrue(span["start"] < 0.4 and span["end"] > 1.7)
                self.assertTrue(0.4 < span["probability"] <= 1)
        rows = self.table("scan", "model", video, "--actors")
        self.assertCountEqual([(row[2], *map(int, row[3:])) for row in rows],
                              [(span["label"], span["actor"], *span["box"]) for span in spans])

    def test_a_small_actor_in_a_large_frame_and_a_large_one_are_both_named(self):
        for action in "walk", "wave":
            ffmpeg("-i", film(self.folder / "small.y4m", action, 4), "-vf",
                   "pad=640:480:400:240:0x3c3c3c", "-pix_fmt", "yuv420p", "-y",
                   self.folder / "far.y4m")
            film(self.folder / "near.y4m", action, 4, (320, 240))
            rows = self.table("predict", "model", "far.y4m", "near.y4m")
            self.assertEqual([row[1] for row in rows], [action, action])
            # To so small a model it is unfamiliar, which is not what is tested here.
            rows = self.table("scan", "model", "far.y4m", "--threshold", "0")
            self.assertEqual([row[2] for row in rows], [action])

    def test_json_keeps_any_label_text(self):
        label = 'w"a\\v\té'
        (self.data / "wave").rename(self.data / label)
        self.run_program("train", "data", "-o", "odd", "--words", "30")
        [span] = self.objects("scan", "odd", film(self.folder / "w.y4m", "wave", 4), "--json")
        self.assertEqual(list(span), ["start", "end", "label", "probability"])
        self.assertEqual(span["label"], label)

    def test_a_pipe_is_labelled_live_and_an_interruption_prints_the_open_span(self):
        content = film(self.folder / "jump.y4m", "jump", 4, frames=50).read_bytes()
        os.mkfifo(self.folder / "camera")
        for source in "-", "camera":
            with subprocess.Popen(
                    [os.environ["NLDS_VIDEO"], "scan", "model", source, "--live", "--json"],
                    cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE) as scan:
                with scan.stdin if source == "-" else (self.folder / source).open("wb") as pipe:
                    pipe.write(content[:-100])
                    pipe.flush()
                    first = json.loads(scan.stdout.readline())
                    scan.send_signal(signal.SIGINT)
                    rest = [json.loads(line) for line in scan.stdout]
                self.assertEqual((scan.wait(), scan.stderr.read()), (-signal.SIGINT, b""))
            self.assertEqual(first["label"], "jump")
            self.assertLessEqual(first["time"], 1)
            self.assertEqual([(line["label"], "end" in line) for line in rest],
                             [("jump", True), (None, False)])

    def test_a_drawing_shows_the_boxes_and_replaces_only_another_drawing(self):
        video = self.wide_view("wide.mp4")
        for _ in range(2):
            self.run_program("scan", "model", video, "--actors", "--draw", "drawn.mp4")
        ffmpeg("-i", self.folder / "drawn.mp4", "-pix_fmt", "yuv444p", self.folder / "drawn.yuv")
        pixels, plane = (self.folder / "drawn.yuv").read_bytes(), 640 * 360
        self.assertEqual(len(pixels), 50 * 3 * plane)
        coloured = [i for i, blue in enumerate(pixels[-2 * plane:-plane]) if abs(blue - 128) > 16]
        self.assertGreater(len(coloured), 2000)
        self.assertTrue(all(i % 640 > 180 and i // 640 > 150 for i in coloured))

        self.assert_refused(["scan", "model", "drawn.mp4", "--draw", video], "not be overwritten")
        self.assert_refused(["scan", "model", "drawn.mp4", "--draw", "drawn.mp4"], "is scanned")
        self.assert_refused(["scan", "model", video, "--draw", "no/such.mp4"], "cannot be written")


if __name__ == "__main__":
    unittest.main()
