"""What an output may replace, and what is left when it cannot be written."""

import os
import resource
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from clips import Trained, film

TRAIN = ["train", "data", "--cues", "mean", "-o"]
REPORT = ["evaluate", "data", "--method", "mean", "--report"]
DRAW = ["scan", "model", "data/walk/a_walk.y4m", "--draw"]


def fill_the_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


class Outputs(Trained):
    def test_an_unwritable_path_is_found_before_any_video_is_read(self):
        self.assert_refused(["evaluate", "absent", "--report", "no/page.html"], "no/page.html")
        self.assert_refused(["train", "absent", "-o", "data"], "data: cannot be written")

    def test_an_output_replaces_only_its_own_kind(self):
        for _ in range(2):
            self.run_program(*TRAIN, "model")
            self.run_program(*REPORT, "page")
        film(self.folder / "holiday.mp4", "walk", 0)
        (self.folder / "index.html").write_text("<!doctype html>\n<title>On nlds-video</title>")
        formats = Path(__file__).parent.parent / "formats"
        stored = [shutil.copy(next(formats.glob(f"{kind}*.nlds")), self.folder)
                  for kind in ["clip", "system", "codebook"]]
        for command, paths in [(TRAIN, ["holiday.mp4", "page", *stored]),
                               (REPORT, ["holiday.mp4", "model", "index.html"])]:
            for path in paths:
                content = (self.folder / path).read_bytes()
                self.assert_refused([*command, path], "will not be overwritten")
                self.assertEqual((self.folder / path).read_bytes(), content)

    def test_a_full_disk_keeps_the_earlier_file(self):
        for command, name in [(REPORT, "page"), (DRAW, "drawn.mp4"), (TRAIN, "model")]:
            self.run_program(*command, name)
            content, entries = (self.folder / name).read_bytes(), set(self.folder.iterdir())
            result = subprocess.run([os.environ["NLDS_VIDEO"], *command, name], cwd=self.folder,
                                    capture_output=True, text=True, preexec_fn=fill_the_disk)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"{name}.*File too large")
            self.assertEqual((self.folder / name).read_bytes(), content)
            self.assertEqual(set(self.folder.iterdir()), entries)

    def test_a_replaced_report_keeps_its_link_and_permissions(self):
        (self.folder / "page").touch(0o600)
        (self.folder / "link").symlink_to("page")
        self.run_program(*REPORT, "link")
        self.assertIn("Accuracy", (self.folder / "page").read_text())
        self.assertEqual((self.folder / "page").stat().st_mode & 0o777, 0o600)

    def test_a_model_is_saved_onto_a_mount_point(self):
        mounted = ["unshare", "-Urm", "sh", "-c", 'mount --bind outside inside && exec "$@"', "sh"]
        for name in ["outside", "inside"]:
            (self.folder / name).touch()
        if not shutil.which("unshare") or subprocess.call([*mounted, "true"], cwd=self.folder):
            self.skipTest("this user cannot make a mount namespace")
        subprocess.run([*mounted, os.environ["NLDS_VIDEO"], *TRAIN, "inside"], cwd=self.folder,
                       check=True, stdout=subprocess.DEVNULL)
        self.assertIn("clips: 9\n", self.run_program("info", "outside").stdout)


unittest.main()
