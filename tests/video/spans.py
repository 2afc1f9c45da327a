"""scan's answers in their other forms: of many videos, as lists, summaries and traces."""

import csv
import io
import json
import unittest

from clips import ACTIONS, Trained, film, join


class Spans(Trained):
    def setUp(self):
        super().setUp()
        parts = [film(self.folder / f"parts/{index}", action, 5, frames=75, still=index == 1)
                 for index, action in enumerate(["wave", "walk", "walk", "wave"])]
        (self.folder / "new").mkdir()
        join(self.folder / "new/long.y4m", parts)
        film(self.folder / "new/still.y4m", "walk", 5, still=True)
        self.spans = self.table("scan", "model", "new/long.y4m")

    def test_several_videos_or_a_folder_put_the_path_first(self):
        self.assertEqual([row[2] for row in self.spans], ["wave", "walk", "wave"])
        named = [["new/long.y4m", *row] for row in self.spans]
        self.assertEqual(self.table("scan", "model", "new"), named)
        result = self.run_program("scan", "model", "absent.mp4", "new/long.y4m", "--json", status=1)
        self.assertIn("absent.mp4: cannot be read", result.stderr)
        self.assertEqual([json.loads(line)["path"] for line in result.stdout.splitlines()],
                         ["new/long.y4m"] * 3)

    def test_a_time_range_keeps_the_clock(self):
        [row] = self.table("scan", "model", "new/long.y4m", "--start", "6.2", "--end", "0:08.8")
        self.assertEqual(row[2], "walk")
        self.assertAlmostEqual(float(row[0]), 6.2, delta=0.2)
        self.assertAlmostEqual(float(row[1]), 8.8, delta=0.2)

    def test_a_summary_adds_up_the_spans(self):
        heading, *rows = self.table("scan", "model", "new/long.y4m", "--summary")
        self.assertEqual(heading, ["label", "bouts", "total", "mean", "first_onset"])
        self.assertEqual(rows[0], ["jump", "0", "0.00", "", ""])
        waves = [float(end) - float(start) for start, end, label in self.spans if label == "wave"]
        self.assertEqual([rows[2][0], rows[2][1], rows[2][4]], ["wave", "2", self.spans[0][0]])
        self.assertAlmostEqual(float(rows[2][2]), sum(waves), delta=0.02)
        self.assertAlmostEqual(float(rows[2][3]), sum(waves) / 2, delta=0.02)
        table = self.run_program("scan", "model", "new", "--summary", "--csv").stdout
        self.assertEqual(list(csv.reader(io.StringIO(table)))[:4],
                         [["path", *heading], *[["new/long.y4m", *row] for row in rows]])

    def test_csv_is_a_list_that_reads_back_from_any_folder(self):
        label = '=wave, "big"'
        (self.data / "wave").rename(self.data / label)
        self.run_program("train", "data", "-o", "odd", "--words", "30")
        listing = self.run_program("scan", "odd", "new/long.y4m", "--csv").stdout
        self.assertFalse(any(field.startswith("=") for row in csv.reader(io.StringIO(listing))
                             for field in row))
        (self.data / "found.csv").write_text(listing)
        result = json.loads(
            self.run_program("evaluate", "data/found.csv", "--model", "odd", "--json").stdout)
        self.assertEqual([clip["truth"] for clip in result["clips"]], [label, "walk", label])
        self.assertEqual(result["correct"], 3)

    def test_a_trace_has_each_frame_and_each_class(self):
        for _ in range(2):
            self.assertEqual(self.table("scan", "model", "new/long.y4m", "--trace", "t.csv"),
                             self.spans)
        rows = list(csv.DictReader(io.StringIO((self.folder / "t.csv").read_text())))
        self.assertEqual(list(rows[0]), ["time", *ACTIONS])
        self.assertEqual([row["time"] for row in rows], [f"{i / 25:.3f}" for i in range(300)])
        self.assertGreater(min(float(rows[37]["wave"]), float(rows[187]["walk"])), 0.5)
        self.assertEqual(sum(float(rows[112][action]) for action in ACTIONS), 0)
        self.run_program("scan", "model", "new", "--trace", "t.csv")
        self.assertIn("\nnew/still.y4m,0.040,", (self.folder / "t.csv").read_text())
        (self.folder / "sensor.csv").write_text("time,x\n0.0,0.5\n")
        self.assert_refused(["scan", "model", "new", "--trace", "sensor.csv"], "not be overwritten")

    def test_sensitivity_trades_one_class_for_the_others(self):
        rows = self.table("scan", "model", "new/long.y4m", "--sensitivity", "walk=1e-6",
                          "--sensitivity", "jump=1e6")
        self.assertNotIn("walk", [row[2] for row in rows])
        self.assertIn("jump", [row[2] for row in rows])

    def test_what_is_far_from_all_classes_is_unknown(self):
        video = film(self.folder / "strange.y4m", "cartwheel", 5, frames=75)
        self.assertEqual({row[2] for row in self.table("scan", "model", video)}, {"unknown"})
        self.assertEqual(self.table("scan", "model", video, "--reject"), [])
        self.assertEqual(self.run_program("scan", "model", video, "--csv").stdout,
                         f"path,label,start,end\n{video},,,\n")
        labels = {row[2] for row in self.table("scan", "model", video, "--threshold", "0")}
        self.assertTrue(labels and labels <= set(ACTIONS))

    def test_mistakes_on_the_command_line(self):
        for flags, phrase in [("--sensitivity run=2", "takes jump, walk or wave, not run"),
                              ("--sensitivity walk=0", "a factor from"),
                              ("--start 3 --end 2", "--end must be after --start"),
                              ("--start noon", "--start must be a time"),
                              ("--csv --json", "--json does not apply with --csv"),
                              ("--draw seen.mp4", "--draw takes one video")]:
            self.assert_refused(["scan", "model", "new", *flags.split()], phrase, status=2)


unittest.main()
