"""Fixed splits, folders of pictures and ready-made flow."""

import struct
import unittest

from clips import Trained, ffmpeg, film

MEAN = ["--method", "mean"]


def write_flo(path, vector, size=(32, 24)):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4sii", b"PIEH", *size)
                     + struct.pack("<ff", *vector) * (size[0] * size[1]))


class Splits(Trained):
    def test_a_test_set_and_a_stored_model_score_alike(self):
        for label, action, seed in [("walk", "walk", 5), ("walk", "wave", 6), ("wave", "wave", 7),
                                    ("bend", "walk", 8)]:
            film(self.folder / f"test/{label}/{seed}.y4m", action, seed)
        for arguments in [["--model", "model", "test"], ["data", "--test", "test", *MEAN],
                          ["data", "--test", "test", "--words", "30"]]:
            result = self.run_program("evaluate", *arguments, "--report", "page.html")
            self.assertIn("clips: 4 in 3 classes, from test\n", result.stdout)
            self.assertIn("class    precision        recall\n"
                          "bend             -    0/1 (0.0%)\n"
                          "jump             -             -\n"
                          "walk   1/2 (50.0%)   1/2 (50.0%)\n"
                          "wave   1/2 (50.0%)  1/1 (100.0%)\n", result.stdout)
            self.assertTrue(result.stdout.endswith("accuracy: 2/4 (50.0%)\n"))
            self.assertRegex(result.stderr, "bend.* count as missed")

    def test_a_clip_without_an_answer_is_missed(self):
        film(self.folder / "test/walk/still.y4m", "walk", 0, still=True)
        self.assertRegex(self.run_program("evaluate", "--model", "model", "test").stdout,
                         r"\(no motion\)\n.*\nwalk +0 +0 +0 +1\n")

    def test_flags_that_would_have_no_effect(self):
        for arguments in ["--test data --method mean --group a", "--model model --bins 8",
                          "--model model --test data", "--test data --method mean --seed 1"]:
            self.assert_refused(["evaluate", "data", *arguments.split()], "not apply", status=2)


class Pictures(Trained):
    def unpack(self, video, folder, pattern="%d.png"):
        folder.mkdir(parents=True)
        ffmpeg("-i", video, "-q:v", "1", folder / pattern)
        return folder

    def test_pictures_are_the_clip_that_they_came_from(self):
        video = self.data / "walk/a_walk.y4m"
        clip = self.unpack(video, self.folder / "new/clip")
        self.unpack(video, self.folder / "new/photos", "take2_%04d.JPG")
        (clip / "cover1.png").write_bytes((clip / "1.png").read_bytes())
        (self.folder / "new/notes.txt").write_text("Two clips.")
        rows = self.table("predict", "model", video, "new")
        self.assertEqual([row[:2] for row in rows[1:]], [["new/clip", "walk"],
                                                         ["new/photos", "walk"]])
        self.assertEqual(rows[1][2], rows[0][2])
        self.assertEqual(self.table("scan", "model", clip), self.table("scan", "model", video))

        (clip / "6.png").unlink()
        (clip / "21.png").write_text("no picture")
        self.assertIn("damaged from 0.20 to 0.24 s, from 0.80 to 0.84 s, which costs 2 of its 36",
                      self.run_program("predict", "model", clip).stderr)
        (clip / "01.png").touch()
        self.assert_refused(["predict", "model", clip], "has the same number as")
        (clip / "cover2.png").touch()
        self.assert_refused(["predict", "model", clip], "more than one series")

    def test_a_dataset_may_mix_pictures_and_videos(self):
        evaluate = ["evaluate", "data", *MEAN, "--group", "^."]
        clean = self.run_program(*evaluate).stdout
        for video in list(self.data.glob("*/a_*")):
            self.unpack(video, video.with_suffix(""))
            video.unlink()
        self.assertEqual(self.run_program(*evaluate).stdout, clean)

    def test_flow_from_files_stands_in(self):
        """All four clips show the same, so only their files can tell them apart."""
        for label, vector in [("up", (0, -1)), ("down", (0, 1))]:
            video = film(self.folder / f"made/{label}/video.y4m", "wave", 0, frames=12)
            for folder in [video.with_suffix(""), self.unpack(video, video.parent / "pictures")]:
                for index in range(11):
                    write_flo(folder / f"{index}.flo", vector if index != 3 else (1e10, 1e10))
        evaluate = ["evaluate", "made", *MEAN, "--flow", "files"]
        result = self.run_program(*evaluate)
        self.assertEqual((result.stdout.splitlines()[-1], result.stderr),
                         ("accuracy: 4/4 (100.0%)", ""))

        last = self.folder / "made/up/video/10.flo"
        whole = last.read_bytes()
        for content, phrase in [(whole[:-1], "where a flow of 32 x 24 takes 6156"),
                                (b"HEIP" + whole[4:], "is not a .flo file"),
                                (b"PIEH" + struct.pack("<ii", 99999, 99999), "must have 1 to"),
                                (b"PIEH" + struct.pack("<ii", 24, 32) + whole[12:], "upright")]:
            last.write_bytes(content)
            self.assert_refused(evaluate, "10.flo: ", phrase)
        last.unlink()
        self.assert_refused(evaluate, "holds 10 .flo files, but needs one for each frame")
        write_flo(last.with_name("11.flo"), (0, 1))
        self.assert_refused(evaluate, "11.flo: follows a gap")
        for index in [10, 12]:
            write_flo(last.with_name(f"{index}.flo"), (0, 1))
        self.assert_refused(evaluate, "holds 13 .flo files for 12 frames")
        self.assert_refused(["evaluate", "data", "--flow", "files"], "needs its flow as numbered")


unittest.main()
