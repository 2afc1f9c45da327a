"""Footage that would be both learnt and tested, and clips that do not belong."""

import json
import shutil
import unittest

from clips import ACTIONS, Trained, film, join

MEAN = ["--method", "mean"]


class Leaks(Trained):
    def evaluate(self, rows):
        (self.folder / "list.csv").write_text("".join(rows))
        result = self.run_program("evaluate", "list.csv", *MEAN, "--json")
        return json.loads(result.stdout), result.stderr

    def test_parts_and_copies_of_one_file_are_in_one_fold(self):
        for seed in range(4):
            film(self.folder / f"{seed}.y4m", "wave", seed, frames=75)
        shutil.copy(self.folder / "0.y4m", self.folder / "4.y4m")
        result, _ = self.evaluate(f"{video}.y4m,{'ab'[video % 2]},{second},{second + 1}\n"
                                  for video in range(5) for second in range(3))
        folds = [{clip["fold"] for clip in result["clips"] if clip["path"] == f"{video}.y4m"}
                 for video in range(5)]
        self.assertEqual([len(each) for each in folds], [1] * 5)
        self.assertEqual((folds[4], len(set.union(*folds))), (folds[0], 4))

    def test_parts_of_a_lone_file_are_tested_in_stretches_of_time(self):
        join(self.folder / "all.y4m",
             [film(self.folder / f"{action}{seed}", action, seed, frames=50)
              for seed in range(2) for action in ACTIONS])
        result, notes = self.evaluate(f"all.y4m,{ACTIONS[i % 3]},{2 * i},{2 * i + 2}\n"
                                      for i in range(6))
        self.assertEqual([clip["fold"][-1] for clip in result["clips"]], list("112345"))
        self.assertEqual(result["correct"], 6)
        self.assertIn("all clips are parts of one video", notes)

    def test_groups_that_differ_only_by_case_are_one(self):
        result, notes = self.evaluate(
            f"data/{action}/{who}_{action}.y4m,{action},{group}\n" for action in ACTIONS
            for who, group in zip("abc", ["Red", "red", "blue"]))
        self.assertIn("2 groups (Red, blue)", result["protocol"])
        self.assertIn("the groups Red and red differ only by case", notes)

    def test_a_training_clip_under_another_name_is_found(self):
        film(self.folder / "test/walk/a_walk.y4m", "walk", 7)
        shutil.copy(self.data / "walk/b_walk.y4m", self.folder / "test/walk/copy.y4m")
        for arguments in [["data", "--test", "test", *MEAN], ["test", "--model", "model"]]:
            self.assertEqual(self.run_program("evaluate", *arguments).stderr,
                             "nlds-video: the training clips show 1 test clip too, which flatters "
                             "the result: test/walk/copy.y4m\n")
        self.assertIn("show 9 test clips too",
                      self.run_program("evaluate", "data", "--model", "model").stderr)

    def test_a_stray_still_clip_is_named(self):
        film(self.data / "walk/frozen.y4m", "walk", 7, still=True)
        note = "walk/frozen.y4m: it shows no motion"
        self.assertIn(note, self.run_program("train", "data", "-o", "new", "--cues", "mean").stderr)
        self.assertIn("note: " + note, self.run_program("info", "new").stdout)
        result = self.run_program("evaluate", "data", "--cues", "mean")
        self.assertEqual(result.stderr.count(note), 1)


unittest.main()
