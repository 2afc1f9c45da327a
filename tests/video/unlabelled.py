"""embed, similar, and models of normal footage."""

import ast
import csv
import json
import math
import struct
import unittest

from clips import Case, Trained, ffmpeg, film, join

SIZE = 256


def read_npy(path):
    content = path.read_bytes()
    end = 10 + int.from_bytes(content[8:10], "little")
    header = ast.literal_eval(content[10:end].decode())
    assert content[:8] == b"\x93NUMPY\1\0" and end % 64 == 0 and header["descr"] == "<f8"
    rows = list(struct.iter_unpack(f"<{SIZE}d", content[end:]))
    assert header["shape"] == (len(rows), SIZE)
    return rows


def action_of(path):
    return path.split("/")[1]


class Vectors(Trained):
    def fit(self):
        said = self.run_program("train", "data", "--unlabelled", "-o", "fitted", "--words", "30")
        self.assertEqual(said.stdout, "trained on 9 unlabelled clips; wrote fitted\n")

    def test_both_files_hold_vectors_in_which_clips_lie_with_their_action(self):
        self.fit()
        for model in "fitted", "model":
            self.run_program("embed", model, "data", "-o", "v.npy")
            self.run_program("embed", model, "data", "-o", "v.csv")
            vectors = read_npy(self.folder / "v.npy")
            names = (self.folder / "v.names.txt").read_text().splitlines()
            table = list(csv.reader((self.folder / "v.csv").read_text().splitlines()))[1:]
            self.assertEqual([row[0] for row in table], names)
            self.assertEqual(len(names), 9)
            for name, vector, row in zip(names, vectors, table):
                self.assertLess(math.dist(vector, map(float, row[1:])), 1e-5)
                nearest = sorted(zip([math.dist(vector, each) for each in vectors], names))[1]
                self.assertEqual(action_of(nearest[1]), action_of(name))

    def test_similar_lists_clips_and_the_moments_of_a_long_video(self):
        self.fit()
        film(self.folder / "query.y4m", "wave", 7)
        rows = self.table("similar", "fitted", "query.y4m", "data", "--top", "4")
        self.assertEqual([action_of(row[0]) == "wave" for row in rows], [True] * 3 + [False])
        self.assertEqual(rows[0][1:3], ["0.00", "1.44"])
        self.assertEqual(rows, sorted(rows, key=lambda row: float(row[3])))

        join(self.folder / "long.y4m", [
            film(self.folder / f"{action}.y4m", action, 8, frames=60)
            for action in ["jump", "wave", "walk"]])
        lines = self.run_program("similar", "fitted", "query.y4m", "long.y4m", "--json").stdout
        moments = [json.loads(line) for line in lines.splitlines()]
        self.assertTrue(2 < moments[0]["start"] < moments[0]["end"] < 5.2, moments)
        times = sorted((moment["start"], moment["end"]) for moment in moments)
        self.assertTrue(all(a[1] <= b[0] for a, b in zip(times, times[1:])), times)
        rows = self.table("similar", "fitted", "query.y4m", "long.y4m", "--whole")
        self.assertEqual([row[1:3] for row in rows], [["0.00", "7.20"]])
        rows = self.table("similar", "fitted", "long.y4m", "data", "--start", "2.5", "--end", "4")
        self.assertEqual(action_of(rows[0][0]), "wave")

    def test_a_model_of_recordings_finds_moments_too(self):
        join(self.folder / "long.y4m", [film(self.folder / f"{action}.y4m", action, 8, frames=90)
                                        for action in ["jump", "wave"]])
        (self.folder / "list.csv").write_text("path,label,start,end\nlong.y4m,jump,0,3.6\n")
        self.run_program("train", "list.csv", "--recordings", "-o", "whole")
        rows = self.table("similar", "whole", "data/wave/a_wave.y4m", "long.y4m")
        self.assertGreater(float(rows[0][1]), 3)

    def test_a_bad_clip_costs_only_its_own_row_and_other_files_are_kept(self):
        result = self.run_program("embed", "model", "absent.mp4", "data", "-o", "v.npy", status=1)
        self.assertIn("absent.mp4", result.stderr)
        self.assertEqual(len(read_npy(self.folder / "v.npy")), 9)
        for name in "own.npy", "own.csv", "other.names.txt":
            (self.folder / name).write_text("path,label\n")
            output = name.replace(".names.txt", ".npy")
            self.assert_refused(["embed", "model", "data", "-o", output], name, "overwritten")

    def test_what_needs_labels_or_motion_says_so(self):
        self.fit()
        film(self.folder / "still.y4m", "wave", 7, still=True)
        self.assert_refused(["similar", "fitted", "still.y4m", "data"], "no motion")
        self.assert_refused(["similar", "fitted", "data", "data"], "9 clips")
        for command in "predict", "scan":
            self.assert_refused([command, "fitted", "still.y4m"], "without labels")
        (self.folder / "list.csv").write_text("still.y4m,wave,0,1\n")
        self.assert_refused(["evaluate", "list.csv", "--recordings", "--model", "fitted"],
                            "without labels")
        self.assertIn("gives vectors", self.run_program("info", "fitted").stdout)
        self.assert_refused(["scan", "model", "still.y4m", "--false-alarms", "0.1"],
                            "normal footage", status=2)


class Normal(Case):
    def setUp(self):
        super().setUp()
        for seed in range(8):
            film(self.folder / "normal" / f"{seed}.y4m", "wave", seed, frames=60)
        said = self.run_program("train", "normal", "--normal", "-o", "m", "--false-alarms", "0.02")
        self.assertEqual(said.stdout, "trained on 8 normal clips; wrote m\n")
        self.usual = film(self.folder / "usual.y4m", "wave", 3, frames=50)
        self.odd = film(self.folder / "odd.y4m", "walk", 9, frames=50)

    def test_predict_scores_clips_against_the_rate(self):
        film(self.folder / "still.y4m", "wave", 7, still=True)
        rows = self.table("predict", "m", "still.y4m", "usual.y4m", "odd.y4m")
        self.assertEqual([row[1] for row in rows], ["usual", "usual", "unusual"])
        self.assertTrue(0 == float(rows[0][2]) <= float(rows[1][2]) < 1.7 < float(rows[2][2]))
        strict = self.run_program("predict", "m", "odd.y4m", "--json", "--false-alarms", "1e-9")
        self.assertEqual(json.loads(strict.stdout), {
            "path": "odd.y4m", "label": "unusual" if float(rows[2][2]) > 9 else "usual",
            "score": float(rows[2][2])})
        self.assertIn("false alarms: 0.02\n", self.run_program("info", "m").stdout)

    def test_scan_gives_spans_boxes_a_trace_and_a_drawing(self):
        join(self.folder / "long.y4m", [self.usual, self.odd, self.usual])
        rows = self.table("scan", "m", "long.y4m", "--trace", "t.csv", "--draw", "d.mp4")
        self.assertEqual({row[2] for row in rows}, {"unusual"})
        self.assertTrue(1.6 < float(rows[0][0]) < 3 < float(rows[-1][1]) < 4.6, rows)
        trace = list(csv.DictReader((self.folder / "t.csv").read_text().splitlines()))
        self.assertEqual((len(trace), list(trace[0])), (150, ["time", "unusual"]))
        self.assertEqual([float(trace[i]["unusual"]) > 0.5 for i in (25, 75, 135)],
                         [False, True, False])
        ffmpeg("-i", self.folder / "d.mp4", "-f", "null", "-")
        lines = self.run_program("scan", "m", "long.y4m", "--json", "--live").stdout.splitlines()
        found = [each for each in map(json.loads, lines) if each["label"]]
        self.assertEqual({"time" in each for each in found}, {True, False})
        for x, y, width, height in (each["box"] for each in found):
            self.assertTrue(0 <= x < x + width <= 65 and 0 <= y < y + height <= 49 and width < 40)

    def test_a_long_video_is_read_in_parts(self):
        ffmpeg("-itsscale", "200", "-i", self.usual, "-c:v", "ffv1", self.folder / "slow.mkv")
        said = self.run_program("train", "slow.mkv", "--normal", "-o", "m", "--cache", "cache")
        self.assertIn("2 computed", said.stderr)
        self.assertIn("1 normal clip;", said.stdout)

    def test_flags_and_commands_that_do_not_apply_are_refused(self):
        for flags in (["--unlabelled"], ["--recordings"], ["--cues", "mean"],
                      ["--false-alarms", "0"]):
            self.assert_refused(["train", "normal", "--normal", "-o", "m", *flags], flags[0],
                                status=2)
        self.assert_refused(["train", "data", "-o", "m", "--false-alarms", "0.1"], "--normal",
                            status=2)
        self.assert_refused(["predict", "m", "odd.y4m", "--reject"], "--false-alarms", status=2)
        self.assert_refused(["embed", "m", "odd.y4m", "-o", "v.csv"], "no vectors")
        self.assert_refused(["evaluate", "data", "--model", "m"], "no classes")


if __name__ == "__main__":
    unittest.main()
