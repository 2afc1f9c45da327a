"""Meson refuses a set-up that would build and then not work, or not be tested."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from sources import ROOT


class Configuring(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def assert_refused(self, words, *options, **environment):
        result = subprocess.run(
            ["meson", "setup", self.folder / "build", ROOT, "-Dexamples=disabled", *options],
            env={**os.environ, **environment}, capture_output=True, text=True)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(words, result.stdout)

    def test_a_blas_with_64_bit_integers(self):
        # The flag is the one by which the headers of an ILP64 OpenBLAS differ.
        (self.folder / "wide.pc").write_text(
            "Name: wide\nDescription: ILP64\nVersion: 1\nRequires: openblas\n"
            "Cflags: -DOPENBLAS_USE64BITINT\n")
        self.assert_refused("with 32-bit integers", "-Dblas=wide", "-Dtests=disabled",
                            f"-Dpkg_config_path={self.folder}")

    def test_such_a_blas_behind_headers_that_say_otherwise(self):
        library = self.folder / "ddot.o"
        subprocess.run(["cc", "-c", "-x", "c", "-o", library, "-"], check=True, text=True,
                       input="double ddot_(const long long *count) { return *count == 1; }")
        (self.folder / "wide.pc").write_text(
            f"Name: wide\nDescription: ILP64\nVersion: 1\nRequires: openblas\nLibs: {library}\n")
        self.assert_refused("runs: NO (64)", "-Dblas=wide",
                            "-Dtests=disabled", f"-Dpkg_config_path={self.folder}")

    def test_required_oracles_without_their_packages(self):
        (self.folder / "sitecustomize.py").write_text("import sys\nsys.modules['ot'] = None\n")
        self.assert_refused("The oracle suite needs", "-Doracles=enabled",
                            PYTHONPATH=str(self.folder))


if __name__ == "__main__":
    unittest.main()
