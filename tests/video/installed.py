"""libnlds-video as it is installed, used from outside the checkout.

installed.py BUILD PREFIX LIBDIR
"""

import os
import re
import shutil
import subprocess
import sys
import unittest

from clips import Trained, ffmpeg, film
from sources import ROOT, VIDEO_HEADERS, public_calls, read

BUILD, PREFIX, LIBDIR = sys.argv[1:]
CMAKE_PROJECT = """cmake_minimum_required(VERSION 3.16)
project(name_action C)
find_package(nlds 1.2 REQUIRED)
add_executable(name_action name_action.c)
target_link_libraries(name_action PRIVATE nlds::video)
"""


class Installed(Trained):
    def setUp(self):
        super().setUp()
        self.output_of("meson", "install", "--no-rebuild", "-C", BUILD, "--destdir", self.folder)
        self.prefix = self.folder / PREFIX.lstrip("/")
        self.libraries = self.prefix / LIBDIR
        shutil.copy(ROOT / "examples/video/name_action.c", self.folder)

    def output_of(self, *command, **environment):
        return subprocess.check_output(command, cwd=self.folder, text=True,
                                       env=os.environ | environment)

    def assert_answers_as_nlds_video(self, program, **environment):
        ffmpeg("-i", film(self.folder / "near.y4m", "jump", 5, (480, 360), 30), "-y", "-pix_fmt",
               "yuv420p", self.folder / "near.mp4")
        for path, label, score in self.table("predict", "model", "near.mp4",
                                             film(self.folder / "small.y4m", "wave", 5)):
            self.assertEqual(self.output_of(program, "model", path, **environment),
                             f"{label}\t{score}\n")

    def test_a_short_program_through_pkg_config(self):
        self.assertLess(len(read(self.folder / "name_action.c").splitlines()), 30)
        pkg_config = ["pkg-config", f"--define-variable=prefix={self.prefix}", "--cflags", "--libs",
                      "nlds-video"]
        search = {"PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        self.output_of("cc", "-std=c99", "-Wall", "-Wpedantic", "-Werror", "name_action.c", "-o",
                       "shared", *self.output_of(*pkg_config, **search).split())
        self.assert_answers_as_nlds_video("./shared", LD_LIBRARY_PATH=str(self.libraries))

        flags = self.output_of(*pkg_config, "--static", **search)
        self.output_of("cc", "name_action.c", "-o", "static",
                       *flags.replace("-lnlds-video", "-l:libnlds-video.a").split())
        self.assertNotIn("libnlds-video", self.output_of("readelf", "--dynamic", "static"))
        self.assert_answers_as_nlds_video("./static", LD_LIBRARY_PATH=str(self.libraries))

    @unittest.skipUnless(shutil.which("cmake"), "needs CMake")
    def test_the_same_through_cmake(self):
        (self.folder / "CMakeLists.txt").write_text(CMAKE_PROJECT)
        self.output_of("cmake", "-S", ".", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.output_of("cmake", "--build", "build")
        self.assert_answers_as_nlds_video("build/name_action")

    def test_the_header_the_version_script_and_the_exports_agree(self):
        library, calls = self.libraries / "libnlds-video.so.1", public_calls(VIDEO_HEADERS)
        script = read(ROOT / "examples/video/reader/nlds-video.map")
        self.assertCountEqual(re.findall(r"^ +(nlds_\S+);$", script, re.M), calls)
        exports = re.findall(r"^\w+ [^A] (\S+)$",
                             self.output_of("nm", "--dynamic", "--defined-only", library), re.M)
        self.assertCountEqual([re.sub(r"@@NLDS_VIDEO_[\d.]+$", "()", name) for name in exports],
                              [name + "()" for name in calls])

    def test_nothing_is_imported_that_prints_ends_or_rules_the_process(self):
        listing = self.output_of("nm", "--dynamic", "--undefined-only", "--demangle",
                                 self.libraries / "libnlds-video.so.1")
        names = set(re.findall(r" U ([\w:]+)", listing))
        self.assertIn("avformat_open_input", names)
        self.assertEqual(names & {"abort", "exit", "_exit", "stdout", "stderr", "printf", "puts",
                                  "std::cout", "std::cerr", "signal", "sigaction", "setlocale",
                                  "av_log_set_level", "cv::setNumThreads"}, set())


unittest.main(argv=sys.argv[:1])
