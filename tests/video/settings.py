"""The flags of the recognizer's settings, masks, and info."""

import json
import unittest

from clips import Trained, ffmpeg, film, join


class Settings(Trained):
    def info(self):
        return [line.strip() for line in self.run_program("info", "model").stdout.splitlines()]

    def test_each_flag_reaches_the_model(self):
        numbers = {"rate": "12.5", "height": "40", "window": "12", "bins": "8", "bands": "2",
                   "order": "3", "words": "7", "landmarks": "6", "penalty": "0.25", "seed": "11"}
        film(self.data / "walk/d.y4m", "walk", 4)
        self.run_program("train", "data", "-o", "model", "--cues", "no-dense", "--weights",
                         "dynamics=1,mean=6, cuboids=1", "--remedies", "no-mirror,no-still-frames",
                         *[f"--{name}={value}" for name, value in numbers.items()])
        lines = self.info()
        self.assertEqual(lines[:10], [
            "clips: 10", "classes: 3", "jump: 3 clips", "walk: 4 clips", "wave: 3 clips", "cues:",
            "dense: off", "dynamics: weight 0.125", "mean: weight 0.750", "cuboids: weight 0.125"])
        self.assertIn("remedies off: still-frames, mirror", lines)
        self.assertLessEqual({f"{name}: {value}" for name, value in numbers.items()}, set(lines))

        self.run_program("train", "data", "-o", "model", "--cues", "mean", "--remedies", "none")
        self.assertLessEqual({"mean: weight 1.000", "cuboids: off", "remedies: none"},
                             set(self.info()))
        self.assertRegex("\n".join(self.info()), r"penalty: [\d.]+, chosen by training")

    def test_any_option_is_set_and_listed_by_name(self):
        def options(*model):
            lines = self.run_program("info", "--options", *model).stdout.splitlines()
            return {row[0]: row[1:] for row in map(str.split, lines)}
        self.assertEqual(options()["dynamics/bins"], ["16", "16", "2", "256", "whole", "features"])
        self.run_program("train", "data", "-o", "model", "--cues", "mean", "--set",
                         "mean/row-reach=1.5", "--set", "motion/working height=144")
        self.assertEqual(options("model")["mean/row-reach"][0], "1.5")
        self.assertIn("height: 144", self.info())

    def test_mistakes_are_found_before_any_video_is_read(self):
        for flags, phrase in [
            ("--cues colour",
             "--cues takes dense, dynamics, mean, cuboids, side, place or edges, not"),
            ("--cues mean,no-dense", "not both"),
            ("--cues none", "must leave a cue"),
            ("--cues mean --weights mean=0", "must leave a cue"),
            ("--cues mean --weights dense=1", "the cue dense, which is off"),
            ("--cues mean --words 5", "--words does not apply without the cue cuboids"),
            ("--weights mean", "CUE=NUMBER"),
            ("--weights mean=-1", "CUE=NUMBER"),
            ("--remedies no-rain", "not rain"),
            ("--penalty nan", "--penalty must be a number from 0"),
            ("--set dense/colour=1", "no option 'dense/colour'"),
            ("--set dynamics/bins=1", "at least 2"),
            ("--set dynamics/bins", "NAME=NUMBER"),
            ("--height 8", "--height must be a whole number from 16"),
            ("--method hoof --window 10", "--window does not apply to --method hoof"),
            ("--model model --rate 10", "--rate does not apply with --model"),
        ]:
            self.assert_refused(["evaluate", "absent", *flags.split()], phrase, status=2)
        self.assert_refused(["info", "data/walk/a_walk.y4m"], "cannot load")

    def test_the_threshold_parts_known_from_unknown(self):
        video = film(self.folder / "new.y4m", "cartwheel", 5)
        answer = json.loads(self.run_program("predict", "model", video, "--json").stdout)
        for threshold, label in [(max(answer["familiarity"] - 0.01, 0), answer["label"]),
                                 (answer["familiarity"] + 0.01, "unknown")]:
            rows = self.table("predict", "model", video, "--threshold", str(threshold))
            self.assertEqual(rows[0][1], label)
        self.assertNotEqual(self.table("scan", "model", video, "--threshold", "0"), [])
        self.assertEqual(self.table("scan", "model", video, "--threshold", "1"), [])

    def test_a_long_window_blurs_short_actions(self):
        video = join(self.folder / "long.y4m", [
            film(self.folder / f"{index}.y4m", action, 5, frames=frames)
            for index, (action, frames) in enumerate([("walk", 90), ("wave", 40), ("walk", 90)])])
        self.assertIn("wave", [row[2] for row in self.table("scan", "model", video)])
        self.assertEqual(len(self.table("scan", "model", video, "--window", "220")), 1)

    def test_a_mask_picks_one_of_two_actors(self):
        for action in ["wave", "jump"]:
            film(self.folder / f"{action}.y4m", action, 5, frames=50)
        (self.folder / "pair/wave").mkdir(parents=True)
        video = "pair/wave/both.y4m"
        ffmpeg("-i", self.folder / "wave.y4m", "-i", self.folder / "jump.y4m",
               "-filter_complex", "hstack", self.folder / video)
        (self.folder / "wave.pgm").write_bytes(b"P5\n2 1\n255\n\1\0")
        ffmpeg("-f", "lavfi", "-i", "color=white:s=320x240", "-vf", "pad=640:240:320:0",
               "-frames:v", "1", self.folder / "jump.jpg")
        for action, mask in [("wave", "wave.pgm"), ("jump", "jump.jpg")]:
            self.assertEqual(self.table("predict", "model", video, "--mask", mask)[0][1], action)
            for actors in [[], ["--actors"]]:
                rows = self.table("scan", "model", video, "--mask", mask, *actors)
                self.assertEqual({row[2] for row in rows}, {action})

    def test_a_mask_serves_every_method(self):
        """With the mask, a clip is its twin's nearest whatever happens beside it."""
        for name, left, right in [("train/a/1", "wave", "walk"), ("train/b/1", "jump", "wave"),
                                  ("test/a/1", "wave", "jump"), ("test/b/1", "jump", "walk")]:
            (self.folder / name).parent.mkdir(parents=True)
            ffmpeg("-i", self.data / left / f"a_{left}.y4m", "-i",
                   self.data / right / f"a_{right}.y4m", "-filter_complex", "hstack",
                   self.folder / f"{name}.y4m")
        (self.folder / "left.pgm").write_bytes(b"P5\n2 1\n255\n\xff\0")
        (self.folder / "right.pgm").write_bytes(b"P5\n2 1\n255\n\0\xff")
        for method in ["fused", "mean", "cuboids"]:
            evaluate = ["evaluate", "train", "--test", "test", "--method", method, "--mask"]
            self.assertIn("accuracy: 2/2", self.run_program(*evaluate, "left.pgm").stdout)
            self.assertNotIn("accuracy: 2/2", self.run_program(*evaluate, "right.pgm").stdout)

    def test_a_bad_mask_is_named(self):
        (self.folder / "black.pgm").write_bytes(b"P5\n2 1\n255\n\0\0")
        (self.folder / "text.png").write_text("no picture")
        for mask, phrase in [("black.pgm", "black all over"), ("text.png", "cannot be decoded"),
                             ("absent.png", "cannot be read")]:
            self.assert_refused(["train", "data", "-o", "new", "--mask", mask], mask, phrase)


unittest.main()
