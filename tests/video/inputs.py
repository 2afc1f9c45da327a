"""Fixed splits, lists, folders of pictures and ready-made flow."""

import os
import struct
import unittest

from clips import ACTIONS, PERFORMERS, Trained, ffmpeg, film, join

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

    def test_testing_on_training_clips_gets_a_note(self):
        self.assertIn("the training clips show 9 test clips too",
                      self.run_program("evaluate", "data", "--test", "./data", *MEAN).stderr)

    def test_flags_that_would_have_no_effect(self):
        for arguments in ["--test data --method mean --group a", "--model model --bins 8",
                          "--model model --test data", "--test data --method mean --seed 1"]:
            self.assert_refused(["evaluate", "data", *arguments.split()], "not apply", status=2)


class Lists(Trained):
    def evaluate(self, content):
        (self.data / "list.csv").write_bytes(content.encode())
        return self.run_program("evaluate", "data/list.csv", *MEAN).stdout

    def test_a_list_gives_the_result_of_its_folder(self):
        clean = self.run_program("evaluate", "data", *MEAN, "--group", "^.").stdout
        rows = [(f"{action}/{who}_{action}.y4m", action, who)
                for who in PERFORMERS for action in ACTIONS]
        for header, row in [("path,label,group\n", "{},{},{}\n"), ("", "{},{},{}\r"),
                            ('\ufeff"Group";Label ;"Path";notes\r\n', '{2};" {1}";{0};"a\n;"\r\n'),
                            ("\npath\tlabel\tgroup\tend\n", "{}\t{}\u00a0\t{}\t\n\t\t\n")]:
            self.assertEqual(self.evaluate(header + "".join(row.format(*each) for each in rows)),
                             clean.replace("from data", "from data/list.csv"))

    def test_rows_take_their_seconds_of_a_long_video(self):
        parts = [film(self.folder / f"{action}{seed}.y4m", action, seed, frames=50)
                 for seed in range(2) for action in ACTIONS]
        ffmpeg("-i", join(self.folder / "all.y4m", parts), "-q:v", "1", "-bf", "2",
               self.data / "all.mp4")
        rows = "".join(f"all.mp4,{ACTIONS[i % 3]},{2 * i},{2 * i + 2}\n" for i in range(6))
        self.assertIn("accuracy: 6/6", self.evaluate("path,label,start,end\n" + rows))
        (self.data / "list.csv").write_text("path,label,start\nall.mp4,walk,50\n")
        self.assert_refused(["evaluate", "--model", "model", "data/list.csv"],
                            "all.mp4 from 50 s: is shorter than two frames")

    def test_refusals_name_the_cause(self):
        for content, phrase in [
            (b"file,class\n", "must name the columns path and label"),
            ("path,label\n".encode("utf-16"), "save a list as CSV UTF-8"),
            (b"path,label\n", "lists no clips"),
            (b"path,label,label\n", "two columns called label"),
            (b"path,label\n\na,\n", "line 3: it has no label"),
            (b"path,label\r\na,b,c\r\n", "line 2: it has 3 fields for 2 columns"),
            (b'path,label\na,"b\nc,d\n', "line 2: a quotation mark"),
            (b"path;label;start\na;b;1,5\n", "line 2: start must be seconds, such as 75.5"),
            (b"path,label,start,end\na,b,2,1\n", "line 2: its end is not after its start"),
            (b"path,label,group\na,b,c\nd,e\n", "line 3: either every clip has a group"),
            (b"path,label\na,b\na,c\n", "line 3: it repeats the clip of line 2"),
            (b"path,label\na,b" + b",x" * 1000, "line 2: it has more than 1000 fields"),
            (b"path,label\nabsent.mp4,b\n", "absent.mp4: cannot be read"),
        ]:
            (self.folder / "list.csv").write_bytes(content)
            self.assert_refused(["evaluate", "list.csv"], phrase)
        os.truncate(self.folder / "list.csv", 2 ** 28 + 1)
        self.assert_refused(["evaluate", "list.csv"], "at most 256 MiB")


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
