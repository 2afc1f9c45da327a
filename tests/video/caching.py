"""--cache."""

import os
import re
import shutil
import struct
import subprocess
import unittest

from clips import ACTIONS, BY_PERFORMER, Case, ffmpeg, film

TRAIN = ["train", "data", "--words", "10", "-o"]
MEAN = ["evaluate", "data", "--method", "mean"]


class Caching(Case):
    def cached(self, arguments, reused, computed, status=0):
        result = self.run_program(*arguments, "--cache", "cache", status=status)
        counts = re.search(r"cache: (\d+) clips? reused, (\d+) computed", result.stderr)
        self.assertEqual((int(counts[1]), int(counts[2])), (reused, computed), arguments)
        return result

    def content(self, name):
        return (self.folder / name).read_bytes()

    def entries(self):
        return sorted((self.folder / "cache").iterdir())

    def test_only_new_content_is_computed_and_the_model_is_that_of_a_cold_run(self):
        self.cached(TRAIN + ["first"], 0, 9)
        self.cached(TRAIN + ["second"], 9, 0)
        self.assertEqual(self.content("first"), self.content("second"))

        film(self.data / "bend/a.y4m", "bend", 1)
        (self.data / "walk/a_walk.y4m").rename(self.data / "bend/moved.avi")
        replaced = self.data / "wave/a_wave.y4m"
        before = replaced.stat()
        film(replaced, "wave", 7)
        os.utime(replaced, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(replaced.stat().st_size, before.st_size)
        self.cached(TRAIN + ["warm"], 8, 2)
        self.run_program(*TRAIN, "cold")
        self.assertEqual(self.content("warm"), self.content("cold"))

        for arguments in [["predict", "--json", "cold", "data"],
                          ["evaluate", "--json", "data", "--model", "cold"]]:
            self.assertEqual(self.cached(arguments, 10, 0).stdout,
                             self.run_program(*arguments).stdout)

    def test_a_model_that_left_cues_out_shares_the_entries_of_its_training(self):
        for action in ACTIONS:
            for seed in range(3, 6):
                film(self.data / action / f"more{seed}_{action}.y4m", action, seed)
        self.cached(TRAIN + ["model"], 0, 18)
        self.assertRegex(self.run_program("info", "model").stdout,
                         r"(dynamics|mean|cuboids): weight 0.000, left out")
        self.assertEqual(self.cached(["predict", "model", "data"], 18, 0).stdout,
                         self.run_program("predict", "model", "data").stdout)

    def test_settings_that_shape_features_make_new_entries_and_others_do_not(self):
        for clip in self.data.glob("*/[bc]_*"):
            clip.unlink()
        (self.folder / "mask.pgm").write_bytes(b"P5\n8 1\n255\n" + bytes([0] + [255] * 7))
        self.cached(TRAIN + ["model"], 0, 3)
        for flags in ["--bins 8", "--bands 2", "--height 40", "--rate 20", "--rate 24",
                      "--cues no-mean", "--remedies no-pan", "--flow farneback", "--mask mask.pgm"]:
            self.cached(TRAIN + ["model"] + flags.split(), 0, 3)
        (self.folder / "mask.pgm").write_bytes(b"P5\n8 1\n255\n" + bytes([255] * 7 + [0]))
        self.cached(TRAIN + ["model", "--mask", "mask.pgm"], 0, 3)
        self.cached(TRAIN + "model --seed 1 --penalty 2 --weights mean=3".split(), 3, 0)

    def test_the_papers_methods_have_entries_of_their_own(self):
        for flags in ["--method mean", "--method mean --bins 8", "--method cuboids --words 9"]:
            arguments = ["evaluate", "data", "--json", *BY_PERFORMER, *flags.split()]
            self.assertEqual(self.cached(arguments, 0, 9).stdout,
                             self.cached(arguments, 9, 0).stdout)
        self.cached(["evaluate", "data", "--method", "hoof"], 9, 0)

    def test_parts_pictures_and_flow_files_count_as_content(self):
        def evaluate(rows, reused, computed, *flags):
            (self.folder / "list.csv").write_text("path,label,start,end\n" + "\n".join(rows))
            self.cached(["evaluate", "list.csv", "--method", "mean", *flags], reused, computed)

        walk, wave = "data/walk/a_walk.y4m,walk,", "data/wave/a_wave.y4m,wave,"
        evaluate([walk + "0,1", wave + "0,1"], 0, 2)
        evaluate([walk + "0,1", walk + "0,0.8", wave + "0.2,1"], 1, 2)

        rows = []
        for action in ["walk", "wave"]:
            (self.folder / action).mkdir()
            ffmpeg("-i", self.data / action / f"a_{action}.y4m", "-frames:v", "4",
                   self.folder / action / "%d.png")
            for step in range(3):
                (self.folder / action / f"{step}.flo").write_bytes(
                    b"PIEH" + struct.pack("<iiff", 1, 1, step, len(rows)))
            rows.append(f"{action},{action}")
        evaluate(rows, 0, 2, "--flow", "files")
        shutil.copy(self.folder / "walk/1.png", self.folder / "walk/2.png")
        evaluate(rows, 1, 1, "--flow", "files")
        shutil.copy(self.folder / "wave/0.flo", self.folder / "wave/2.flo")
        evaluate(rows, 1, 1, "--flow", "files")

    def test_damaged_entries_are_made_again(self):
        first = self.cached(MEAN + ["--json"], 0, 9).stdout
        entries = self.entries()
        sound = [entry.read_bytes() for entry in entries]
        flipped = bytearray(sound[0])
        flipped[len(flipped) // 2] ^= 1
        for entry, content in zip(entries, [flipped, sound[1][:-1], b"", sound[3] + b"\0",
                                            sound[0], b"short"]):
            entry.write_bytes(content)
        entries[6].unlink()
        os.mkfifo(entries[6])
        result = self.cached(MEAN + ["--json"], 2, 7)
        self.assertIn("7 of them in place of a damaged entry", result.stderr)
        self.assertEqual(result.stdout, first)
        self.assertEqual([entry.read_bytes() for entry in self.entries()], sound)

    def test_damage_in_a_video_is_told_again_under_its_new_name(self):
        for name, missing in [("slight", [9]), ("grave", range(9, 19))]:
            (self.data / "walk" / name).mkdir()
            ffmpeg("-i", self.data / "walk/a_walk.y4m", self.data / "walk" / name / "%d.png")
            for number in missing:
                (self.data / "walk" / name / f"{number}.png").unlink()
        cold = self.cached(MEAN + ["--skip-bad"], 0, 11)
        (self.data / "walk/slight").rename(self.data / "walk/renamed")
        warm = self.cached(MEAN + ["--skip-bad"], 11, 0)
        self.assertEqual(warm.stdout, cold.stdout)
        self.assertIn("renamed: is damaged from 0.32 to 0.36 s", warm.stderr)
        self.assertIn("left out data/walk/grave: is damaged", warm.stderr)
        self.assertIn("grave: is damaged", self.cached(MEAN, 11, 0, status=1).stderr)

    def test_runs_at_once_share_a_cache(self):
        runs = [subprocess.Popen([os.environ["NLDS_VIDEO"], *TRAIN, name, "--cache", "cache"],
                                 cwd=self.folder, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.PIPE, encoding="utf-8") for name in "ab"]
        for run in runs:
            self.assertRegex(run.communicate()[1], r"^nlds-video: cache: .* computed\n$")
        self.cached(TRAIN + ["c"], 9, 0)
        self.assertEqual(len({self.content(name) for name in "abc"}), 1)
        self.assertEqual(len(self.entries()), 9)

    def test_a_cache_that_cannot_be_written_loses_no_result(self):
        (self.folder / "file").write_text("notes")
        self.assert_refused(MEAN + ["--cache", "file"], "file: cannot be a cache")
        first = self.cached(MEAN, 0, 9).stdout
        blocked = self.entries()[0]
        blocked.unlink()
        blocked.mkdir()
        result = self.cached(MEAN, 8, 1)
        self.assertIn("1 could not be stored", result.stderr)
        self.assertEqual((result.stdout, len(self.entries())), (first, 9))

    def test_a_cache_among_the_clips_is_no_class(self):
        arguments = MEAN + ["--cache", "data/cache"]
        first, second = self.run_program(*arguments), self.run_program(*arguments)
        self.assertEqual(first.stdout, second.stdout)
        self.assertEqual(second.stderr, "nlds-video: skipped data/cache: it holds no videos\n"
                                        "nlds-video: cache: 9 clips reused, 0 computed\n")

    def test_a_pipe_is_read_once_and_not_kept(self):
        self.cached(TRAIN + ["model"], 0, 9)
        result = subprocess.run(
            [os.environ["NLDS_VIDEO"], "predict", "model", "-", "--cache", "cache"],
            cwd=self.folder, input=self.content("data/wave/a_wave.y4m"), capture_output=True,
            check=True)
        self.assertIn(b"\twave\t", result.stdout)
        self.assertEqual(len(self.entries()), 9)


unittest.main()
