"""What the end-to-end tests share: making small videos, and running the programs."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ACTIONS = ["jump", "walk", "wave"]
PERFORMERS = ["a", "b", "c"]
BY_PERFORMER = ["--group", "^[a-z]"]


def film(path, action, seed, size=(64, 48), rate=25, frames=36, still=False):
    """Writes YUV4MPEG2, whatever the path's extension."""
    path.parent.mkdir(parents=True, exist_ok=True)
    arguments = [action, seed, *size, rate, frames] + [0] * still
    with path.open("wb") as output:
        subprocess.run([os.environ["FILM"], *map(str, arguments)], stdout=output, check=True)
    return path


def film_dataset(folder):
    for action in ACTIONS:
        for seed, performer in enumerate(PERFORMERS):
            film(folder / action / f"{performer}_{action}.y4m", action, seed)
    return folder


def join(path, parts):
    """Joins YUV4MPEG2 videos of one size and rate."""
    header = parts[0].read_bytes().split(b"\n", 1)[0] + b"\n"
    path.write_bytes(header + b"".join(part.read_bytes()[len(header):] for part in parts))
    return path


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *arguments], check=True)


def set_display_matrix(path, corner):
    """Sets the upper left 2 x 2 entries in a QuickTime file, as a phone does."""
    content = bytearray(path.read_bytes())
    start = content.rindex(b"tkhd") + 44
    content[start:start + 20] = b"".join(
        (entry << 16).to_bytes(4, "big", signed=True) for entry in [*corner[:2], 0, *corner[2:]])
    path.write_bytes(content)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.data = film_dataset(self.folder / "data")

    def run_program(self, *arguments, status=0, program="NLDS_VIDEO"):
        """Strict decoding shows that the output is text, whatever the names hold."""
        result = subprocess.run(
            [os.environ[program], *arguments], cwd=self.folder, capture_output=True,
            encoding="utf-8", timeout=200)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def table(self, *arguments):
        return [line.split("\t") for line in self.run_program(*arguments).stdout.splitlines()]

    def assert_refused(self, arguments, *phrases, status=1):
        result = self.run_program(*arguments, status=status)
        self.assertEqual(result.stdout, "")
        for phrase in phrases:
            self.assertIn(phrase, result.stderr)


class Trained(Case):
    """Also has the file "model", which is trained on the data once for all tests."""
    model = b""

    def setUp(self):
        super().setUp()
        if not Trained.model:
            self.run_program("train", "data", "-o", "model", "--words", "30")
            Trained.model = (self.folder / "model").read_bytes()
        (self.folder / "model").write_bytes(Trained.model)
