"""Meson refuses a set-up that would not work or not be tested, and asks no more of users."""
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

    def configure(self, *options, **environment):
        return subprocess.run(
            ["meson", "setup", self.folder / "build", ROOT, "-Dexamples=disabled", *options],
            env={**os.environ, **environment}, capture_output=True, text=True)

    def assert_refused(self, words, *options, **environment):
        result = self.configure(*options, **environment)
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

    def test_a_blas_without_its_headers(self):
        (self.folder / "bare.pc").write_text(
            "Name: bare\nDescription: No headers\nVersion: 1\nLibs: -lopenblas -llapacke\n")
        own_headers = subprocess.check_output(["cc", "-print-file-name=include"], text=True).strip()
        self.assert_refused("The header cblas.h is missing", "-Dblas=bare", "-Dtests=disabled",
                            f"-Dc_args=-nostdinc -I{own_headers}",
                            f"-Dpkg_config_path={self.folder}")

    def test_users_do_not_need_the_pkg_config_file_of_the_blas(self):
        (self.folder / "private.pc").write_text(
            "Name: private\nDescription: As conda's\nVersion: 1\nRequires: openblas\n"
            "Libs.private: -lprivate_runtime\n")
        result = self.configure("-Dblas=private", "-Dtests=disabled",
                                f"-Dpkg_config_path={self.folder}")
        self.assertEqual(result.returncode, 0, result.stdout)

        def flags(*options):
            only_nlds = {"PATH": os.environ["PATH"],
                         "PKG_CONFIG_LIBDIR": str(self.folder / "build/meson-private")}
            return set(subprocess.check_output(["pkg-config", *options, "nlds"], env=only_nlds,
                                               text=True).split())

        self.assertEqual({flag for flag in flags("--cflags", "--libs") if flag.startswith("-l")},
                         {"-lnlds"})
        self.assertLessEqual({"-lopenblas", "-lprivate_runtime"}, flags("--static", "--libs"))

    def test_required_oracles_without_their_packages(self):
        (self.folder / "sitecustomize.py").write_text("import sys\nsys.modules['ot'] = None\n")
        self.assert_refused("The oracle suite needs", "-Doracles=enabled",
                            PYTHONPATH=str(self.folder))


if __name__ == "__main__":
    unittest.main()
