"""train, predict and scan."""

import unittest
from pathlib import Path

from clips import ACTIONS, Trained, ffmpeg, film, join, set_display_matrix

TURN_LEFT = (0, -1, 1, 0)


class Models(Trained):
    def assert_like_first(self, rows, label, tolerance):
        for _, predicted, score in rows:
            self.assertEqual(predicted, label, rows)
            self.assertAlmostEqual(float(score), float(rows[0][2]), delta=tolerance, msg=rows)

    def test_predict(self):
        self.check_odd_names()
        self.check_sizes_and_rates()
        self.check_oblong_pixels()
        self.check_containers()
        self.check_rejecting()
        self.check_noisy_stills()
        self.check_failures()

    def check_odd_names(self):
        names = {"http:a%d.avi": "http:a%d.avi", "=1\t\n\udcff é\\": "\\x3d1\\t\\n\\xff é\\\\",
                 "-\U0001f3c3\udcc0\udcaf\udced\udca0\udc80\udcc3":
                 "\\x2d\U0001f3c3\\xc0\\xaf\\xed\\xa0\\x80\\xc3"}
        for name, action in zip(names, ACTIONS):
            film(self.folder / name, action, 5)
        rows = self.table("predict", "model", "--", *names)
        self.assertEqual([tuple(row[:2]) for row in rows], list(zip(names.values(), ACTIONS)))

    def check_sizes_and_rates(self):
        videos = [film(self.folder / f"{rate}.y4m", "wave", 5, size, rate, 2 * rate)
                  for rate, size in [(25, (64, 48)), (26, (48, 36)), (24, (320, 240)),
                                     (15, (64, 48)), (30, (64, 48)), (100, (64, 48))]]
        # Interpolated frames blur edges, so the lowest rate loses some confidence.
        self.assert_like_first(self.table("predict", "model", *videos), "wave", 0.2)

    def check_oblong_pixels(self):
        source = film(self.folder / "square.y4m", "wave", 5, (128, 96))
        paths = [self.folder / name for name in ["narrow.mov", "sideways.mov"]]
        ffmpeg("-i", source, "-vf", "scale=64:96,setsar=2", "-c:v", "png", paths[0],
               "-vf", "scale=64:96,setsar=2,transpose=clock", "-c:v", "png", paths[1])
        set_display_matrix(paths[1], TURN_LEFT)
        rows = self.table("predict", "model", source, *paths)
        self.assert_like_first(rows, "wave", 0.04)

    def check_containers(self):
        """Fewer frames than a header suggests are no fault, and portrait video is upright."""
        source = film(self.folder / "source.y4m", "wave", 5)
        paths = [self.folder / name for name in
                 ["sound.mkv", "raw.m4v", "lying.mov", "trimmed.mov"]]
        ffmpeg("-i", source, "-f", "lavfi", "-i", "sine=d=4",
               "-c:v", "ffv1", "-c:a", "flac", paths[0], "-an", "-q:v", "1", "-f", "m4v", paths[1],
               "-an", "-vf", "transpose=clock", "-c:v", "png", paths[2])
        ffmpeg("-ss", "0.1", "-i", paths[1], "-c", "copy", paths[3])
        set_display_matrix(paths[2], TURN_LEFT)
        rows = self.table("predict", "model", source, paths[2], paths[0], paths[1], paths[3])
        self.assert_like_first(rows[:3], "wave", 0.002)
        self.assert_like_first(rows, "wave", 0.2)

    def check_rejecting(self):
        videos = [film(self.folder / "unseen.y4m", "cartwheel", 5),
                  self.data / "walk/a_walk.y4m",
                  film(self.folder / "still.y4m", "walk", 5, still=True)]
        rows = self.table("predict", "--reject", "model", *videos)
        self.assertEqual([row[1] for row in rows], ["unknown", "walk", "unknown"])

    def check_noisy_stills(self):
        """Neither a small size nor the frames put in between turn noise into motion."""
        for size, rate, noise in [((40, 30), 25, 10), ((64, 48), 8, 40)]:
            ffmpeg("-i", film(self.folder / "quiet.y4m", "walk", 5, size, rate, still=True),
                   "-vf", f"format=yuv420p,noise=alls={noise}:allf=t", self.folder / f"{noise}.y4m")
            self.assert_refused(["predict", "model", f"{noise}.y4m"], "shows no motion")

    def check_failures(self):
        film(self.folder / "brief.y4m", "walk", 5, frames=3)
        result = self.run_program("predict", "model", "absent.avi", "unseen.y4m", "still.y4m",
                                  "brief.y4m", status=1)
        self.assertRegex(result.stderr, r"brief.y4m: .* too few frames of it \(3 frames in all")
        self.assertRegex(result.stdout, r"^unseen.y4m\t(jump|walk|wave)\t[-.\d]+\n$")
        self.assertIn("absent.avi: cannot be read", result.stderr)
        self.assertIn("still.y4m: shows no motion", result.stderr)
        (self.folder / "cut").write_bytes((self.folder / "model").read_bytes()[:-9])
        self.assert_refused(["predict", "cut", "unseen.y4m"], '"cut"', "truncated")

    def test_a_folder_may_be_written_as_a_shell_completes_it(self):
        for folder in ["data/walk/", "./data/walk//", "data/walk/.", "data/wave/../walk/"]:
            for command, column in [("predict", 1), ("scan", 3)]:
                self.assertEqual([row[column] for row in self.table(command, "model", folder)],
                                 ["walk"] * 3)
        self.assertIn("accuracy: 9/9",
                      self.run_program("evaluate", "data/", "--model", "model").stdout)

    def test_a_model_brings_its_own_flow(self):
        video = film(self.folder / "new.y4m", "wave", 5)
        self.assert_refused(["predict", "model", video, "--flow", "farneback"],
                            'was trained on the flow "dis finest=')
        self.run_program("train", "data", "-o", "model", "--words", "10", "--group", "^.",
                         "--flow", "farneback radius=3")
        self.assertRegex(self.run_program("evaluate", "--model", "model", "data").stdout,
                         "flow: farneback .* radius=3 ")
        old = Path(__file__).parent.parent / "formats/recognizer-1.nlds"
        self.assertRegex(self.run_program("evaluate", "--model", old, "data").stdout,
                         "flow: farneback .* radius=4 ")

    def test_stillness_can_be_a_class(self):
        for seed in range(3):
            film(self.data / f"idle/{seed}.y4m", "walk", seed, still=True)
        self.assertIn("accuracy: 12/12",
                      self.run_program("evaluate", "data", "--words", "10").stdout)
        self.run_program("train", "data", "-o", "model", "--words", "10")
        still = film(self.folder / "still.y4m", "wave", 5, still=True)
        self.assertEqual(self.table("predict", "model", still)[0][1], "idle")

    def test_reject_refuses_a_class_called_unknown(self):
        (self.data / "wave").rename(self.data / "unknown")
        self.run_program("train", "data", "-o", "model", "--words", "10")
        video = "data/unknown/a_wave.y4m"
        self.assertEqual(self.table("predict", "model", video)[0][1], "unknown")
        for command in ["predict", "scan"]:
            self.assert_refused([command, "--reject", "model", video], "a class called unknown")

    def test_scan_reports_seconds_of_the_source(self):
        for rate in [25, 60]:
            parts = [film(self.folder / f"{index}.y4m", action, 5, (96, 72), rate, 3 * rate, still)
                     for index, (action, still) in
                     enumerate([("wave", False), ("walk", True), ("walk", False)])]
            rows = self.table("scan", "model", join(self.folder / "long.y4m", parts))
            self.assertEqual([row[2] for row in rows], ["wave", "walk"], rows)
            for actual, expected in zip(rows[0][:2] + rows[1][:2], [0, 3, 6, 9]):
                self.assertAlmostEqual(float(actual), expected, delta=0.5, msg=rows)


unittest.main()
