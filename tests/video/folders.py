"""Folders and files as people really have them."""

import os
import unittest

from clips import BY_PERFORMER, Case, ffmpeg, film

EVALUATE = ["evaluate", "data", "--method", "mean", *BY_PERFORMER]


class Folders(Case):
    def test_an_untidy_folder_gives_the_clean_result(self):
        clean = self.run_program(*EVALUATE).stdout
        (self.data / "wave/day 1/late").mkdir(parents=True)
        for old, new in [
            ("walk/a_walk.y4m", "walk/a é ü.AVI"),
            ("walk/b_walk.y4m", "walk/b\t\n\udcfe.Mp4"),
            ("walk/c_walk.y4m", "walk/c%03d: 100%.avi"),
            ("wave/a_wave.y4m", "wave/day 1/late/a.y4m"),
            ("wave/b_wave.y4m", "wave/b without extension"),
            ("jump/a_jump.y4m", "../elsewhere.y4m"),
        ]:
            (self.data / old).rename(self.data / new)
        (self.data / "jump/a_link.y4m").symlink_to("../../elsewhere.y4m")
        (self.data / "walk/loop").symlink_to("..")
        film(self.data / "jump/b_jump.y4m", "jump", 1, size=(160, 120), rate=50, frames=72)
        film(self.data / "jump/c_jump.y4m", "jump", 2, size=(75, 41))
        for stray in ["README", ".DS_Store", "walk/._a.avi", "walk/Thumbs.db", "walk/notes.txt",
                      "__MACOSX/walk/._a.avi", "wave/labels.json", "empty/README.md"]:
            (self.data / stray).parent.mkdir(parents=True, exist_ok=True)
            (self.data / stray).write_text("Some words.\n" * 2000)
        (self.data / "walk/a.pgm").write_bytes(b"P5 16 16 255\n" + bytes(256))
        os.mkfifo(self.data / "walk/pipe")
        for unused in [".trash/a.y4m", "walk/.a.y4m", "loose.y4m"]:
            film(self.data / unused, "hop", 0)

        result = self.run_program(*EVALUATE)
        self.assertEqual(result.stdout, clean)
        for note in [".trash: it is hidden", ".a.y4m: it is hidden", "loose.y4m: it is in no label",
                     "empty: it holds no videos", "notes.txt: not a video", "loop: it links"]:
            self.assertIn(note, result.stderr)

    def test_every_broken_video_is_named(self):
        walk = self.data / "walk"
        (walk / "empty.mov").touch()
        (walk / "te\nxt.AVI").write_text("not a video")
        film(walk / "single.y4m", "walk", 0, frames=1)
        self.assert_refused(
            EVALUATE, "empty.mov: is empty", "te\\nxt.AVI: cannot be decoded",
            "single.y4m: has only one")

    def test_every_video_that_is_cut_short_is_named(self):
        whole = [self.folder / name for name in ["a.avi", "a.mkv", "a.mp4"]]
        ffmpeg("-i", self.data / "walk/a_walk.y4m", "-c:v", "mjpeg", whole[0], "-c:v", "mjpeg",
               whole[1], "-c:v", "mjpeg", "-movflags", "faststart", whole[2])
        for path in whole:
            (self.data / "walk" / path.name).write_bytes(path.read_bytes()[:-8000])
        self.assert_refused(EVALUATE, *[path.name + ": is damaged from" for path in whole])

    def test_spellings_of_one_label_are_one_class(self):
        (self.data / "jump").rename(self.data / "a sauté")
        clean = self.run_program(*EVALUATE).stdout
        for name, folder in [("a_jump.y4m", "a saute\u0301"), ("b_jump.y4m", " a\xa0sauté\u3000")]:
            (self.data / folder).mkdir()
            (self.data / "a sauté" / name).rename(self.data / folder / name)
        self.assertEqual(self.run_program(*EVALUATE).stdout, clean)
        film(self.data / "A SAUTÉ/a.y4m", "jump", 4)
        self.assertIn("A SAUTÉ and a sauté differ only by case", self.run_program(*EVALUATE).stderr)

    def test_a_clip_too_short_to_learn_from_is_named(self):
        film(self.data / "walk/d.y4m", "walk", 0, frames=3)
        self.assert_refused(["train", "data", "-o", "model"], "d.y4m: shows no motion, or too few")

    def test_a_still_video_is_named(self):
        film(self.data / "walk/d.y4m", "walk", 0, still=True)
        self.assert_refused(["evaluate", "data", "--method", "cuboids"], "d.y4m: shows no motion")

    def test_a_broken_link_is_named(self):
        (self.data / "run").symlink_to("absent")
        self.assert_refused(EVALUATE, "data/run: is a broken symbolic link")

    def test_groups_that_cannot_work(self):
        evaluate = ["evaluate", "data", "--group"]
        self.assert_refused(evaluate + ["^[ab]*"], "c_jump.y4m: its name has no match", "c_wave")
        self.assert_refused(evaluate + ["y4m"], "every video in one group, y4m")
        self.assert_refused(evaluate + ["(a"], "is not a regular expression")

    def test_folders_without_two_classes(self):
        film(self.folder / "one/walk/a.y4m", "walk", 0)
        self.assert_refused(["train", "one", "-o", "model"], "only one class, walk")
        self.assert_refused(["evaluate", "absent"], "absent: cannot be listed")


unittest.main()
