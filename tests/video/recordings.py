"""train and evaluate on whole recordings."""

import json
import re
import unittest
from xml.etree import ElementTree

from clips import Trained, film, join

SECONDS = 2
SCRIPT = ["walk", "wave", "walk", "jump", "walk", "wave", "walk"]
QUICK = ["--recordings", "--cache", "cache"]


class Recordings(Trained):
    def record(self, seed, labels=("wave", "jump")):
        """Films a video, and gives its rows. Walking is the background."""
        script = SCRIPT[seed % 2:]
        join(self.folder / f"{seed}.y4m", [
            film(self.folder / f"parts/{index}", action, seed, frames=25 * SECONDS)
            for index, action in enumerate(script)])
        return "".join(f"{seed}.y4m,{action},{SECONDS * index},{SECONDS * (index + 1)}\n"
                       for index, action in enumerate(script) if action in labels)

    def write(self, name, rows, header="path,label,start,end\n"):
        (self.folder / name).write_text(header + "".join(rows))

    def evaluate(self, *arguments):
        return json.loads(self.run_program("evaluate", *arguments, *QUICK, "--json").stdout)

    def test_from_intervals_to_bouts_and_back(self):
        film(self.folder / "idle.y4m", "walk", 9, frames=100)
        self.write("first.csv", [self.record(0), self.record(1)])
        self.write("second.csv", [self.record(2), "idle.y4m\n"])
        self.write("test.csv", [self.record(4)])
        lists = ["first.csv", "second.csv"]
        self.assertEqual(self.run_program("train", *lists, *QUICK, "-o", "new").stdout,
                         "trained on 4 recordings in 2 classes; wrote new\n")
        self.assertIn("recordings: 4\nclasses: 2\n", self.run_program("info", "new").stdout)
        self.assert_refused(["predict", "new", "4.y4m"], "has learnt from recordings")

        spans = self.table("scan", "new", "4.y4m")
        self.assertEqual([row[2] for row in spans], ["wave", "jump", "wave"])
        self.assertEqual(self.table("scan", "new", "4.y4m", "--cache", "cache"), spans)
        stored, fresh = [self.evaluate(*arguments) for arguments in
                         [["test.csv", "--model", "new"], [*lists, "--test", "test.csv"]]]
        self.assertEqual([stored[key] for key in ["found", "missed", "false"]], [3, 0, 0])
        self.assertEqual(stored["recordings"][0]["spans"], fresh["recordings"][0]["spans"])

        scan = ["scan", "new", "4.y4m", "idle.y4m", "--csv", "--cache", "fresh"]
        self.write("found.csv", self.run_program(*scan).stdout, header="")
        result = self.run_program("train", "found.csv", "--recordings", "--cache", "fresh",
                                  "-o", "newer", "--json")
        self.assertEqual(json.loads(result.stdout)["recordings"], 2)
        self.assertIn("2 clips reused, 0 computed", result.stderr)

    def test_one_behaviour_is_cross_validated_by_recording_or_by_group(self):
        rows = [self.record(seed, ["wave"]) for seed in range(4)]
        self.write("list.csv", rows)
        result = self.evaluate("list.csv")
        self.assertEqual(len({each["fold"] for each in result["recordings"]}), 4)
        self.assertGreater(result["event_f1"], 0.8)
        self.write("list.csv", [text.replace("\n", f",{'ab'[seed // 2]}\n")
                                for seed, text in enumerate(rows)], "path,label,start,end,group\n")
        text = self.run_program("evaluate", "list.csv", *QUICK).stdout
        self.assertIn("leave one group out, 2 groups (a, b)", text)
        self.assertRegex(text, r"\nwave +8 (.|\n)*\nframes right: [\d.]+%\nevent F1: [\d.]+%\n$")

    def test_the_score_and_the_report_follow_from_the_intervals(self):
        """A model of clips also calls the walking walk, and the list has one wrong label."""
        self.write("list.csv", self.record(4).replace("jump", "<i>"))
        result = self.evaluate("list.csv", "--model", "model", "--report", "page.html")
        [recording] = result["recordings"]
        self.assertEqual({each["label"]: [each[key] for key in ["found", "missed", "false"]]
                          for each in result["classes"]},
                         {"wave": [2, 0, 0], "<i>": [0, 1, 0], "jump": [0, 0, 1],
                          "walk": [0, 0, 4]})

        def label_at(bouts, second):
            return [bout["label"] for bout in bouts if bout["start"] <= second < bout["end"]]
        times = [(frame + 0.5) / 25 for frame in range(25 * SECONDS * len(SCRIPT))]
        right = [label_at(recording["truth"], t) == label_at(recording["spans"], t) for t in times]
        self.assertAlmostEqual(result["frame_accuracy"], sum(right) / len(right), delta=0.01)

        page = (self.folder / "page.html").read_text()
        chart = ElementTree.fromstring(re.search('<svg class="timeline".*', page)[0])
        titles = [title.text for title in chart.iterfind(".//{*}title")]
        self.assertEqual(len(titles), len(recording["truth"]) + len(recording["spans"]))
        self.assertIn("<i>, 0:06.0 to 0:08.0", titles)
        self.assertNotIn("<i>", page)
        self.assertIn("background taken for <b>walk</b>", page)
        self.assertEqual((page.count("<figure>"), page.count("<image ")), (3, 9))

    def test_a_slight_overlap_is_met_halfway(self):
        self.record(0)
        self.write("list.csv", ["0.y4m,a,1,3.2\n0.y4m,b,3,5\n"])
        self.assertEqual(self.evaluate("list.csv", "--model", "model")["recordings"][0]["truth"], [
            {"start": 1, "end": 3.1, "label": "a"}, {"start": 3.1, "end": 5, "label": "b"}])

    def test_a_boris_observation_runs_through_its_videos(self):
        for name in "abc":
            film(self.folder / f"{name}.y4m", "wave", 0, frames=50)
        self.write("list.csv", ["player #1:a.y4m;b.y4m;c.y4m,2;2;2,groom,STATE,1.5,3,a.y4m\n"],
                   "Source,Media duration (s),Behavior,Behavior type,Start (s),Stop (s),"
                   "Media file name\n")
        self.assertEqual([[(bout["start"], bout["end"]) for bout in each["truth"]] for each in
                          self.evaluate("list.csv", "--model", "model")["recordings"]],
                         [[(1.5, 2)], [(0, 1)], []])

    def test_refusals_name_the_cause(self):
        self.record(0)
        for rows, phrases in [("0.y4m,a,1,3\n0.y4m,b,2,4\n", ["line 3: ", "model"]),
                              ("0.y4m,a,100,150\n", ["line 2: ", "past the end"]),
                              ("0.y4m,,1,3\n", ["line 2: it has times, but no label"]),
                              ("0.y4m,a,1,2,x\n0.y4m,a,3,4,y\n", ["line 3: ", "in the group x"]),
                              ("0.y4m\n", ["marks no interval"]),
                              ("0.y4m,a,1,3\n", ["has one recording"])]:
            self.write("list.csv", rows, "path,label,start,end,group\n")
            self.assert_refused(["evaluate", "list.csv", "--recordings"], *phrases)
        self.assert_refused(["evaluate", "data", "--recordings"], "takes a list")
        for flags in ["--recordings --method hoof", "--recordings --words 9", "--overlap 0.25"]:
            self.assert_refused(["evaluate", "list.csv", *flags.split()], "not apply", status=2)


unittest.main()
