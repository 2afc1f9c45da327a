"""The ABI gate fails on deliberate breaks, made in a copy of the library's core."""
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from sources import ROOT


def run_gate(baseline, edits=(), flags=("-g",), options=()):
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        shutil.copytree(ROOT / "include/nlds", copy / "nlds")
        shutil.copytree(ROOT / "lib/core", copy / "core")
        (copy / "map").write_text("NLDS_1.0 { global: nlds_*; local: *; };")
        for file, old, new in edits:
            text = (copy / file).read_text()
            assert old in text, f"{file} no longer holds {old}"
            (copy / file).write_text(text.replace(old, new, 1))
        subprocess.run(["gcc", *flags, "-w", "-D_GNU_SOURCE", "-I.", "-shared", "-fPIC",
                        "-fvisibility=hidden", "-Wl,--version-script=map", "-o", "core.so",
                        *copy.glob("core/*.c")], cwd=copy, check=True)
        return subprocess.run([sys.executable, ROOT / "tests/abi/gate.py", *options, baseline,
                               copy / "core.so"], capture_output=True, text=True)


class Gate(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.baseline = Path(folder.name, "baseline.abi")
        run_gate(cls.baseline, options=["--update"]).check_returncode()

    def assert_refused(self, words, *edits, **settings):
        result = run_gate(self.baseline, edits, **settings)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(words, result.stdout + result.stderr)

    def test_a_change_inside_a_handle_passes(self):
        edit = ("core/context.h", "struct nlds_context {", "struct nlds_context { double more;")
        result = run_gate(self.baseline, [edit])
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)

    def test_a_new_member_of_a_view_fails(self):
        self.assert_refused("depth", ("nlds/view.h", "} nlds_flow;", "size_t depth; } nlds_flow;"))

    def test_a_renumbered_status_fails(self):
        self.assert_refused("NLDS_ERROR_FORMAT", ("nlds/status.h", "FORMAT = 11", "FORMAT = 40"))

    def test_a_changed_callback_fails(self):
        self.assert_refused("nlds_progress_callback", ("nlds/context.h", "size_t done", "int done"))

    def test_a_changed_parameter_fails(self):
        self.assert_refused("nlds_context_set_threads", *(
            (file, "context, size_t count)", "context, int count)")
            for file in ["nlds/context.h", "core/context.c"]))

    def test_a_removed_call_fails(self):
        self.assert_refused("nlds_version_number", ("nlds/version.h", "NLDS_API int", "int"))

    def test_a_call_that_the_baseline_lacks_fails(self):
        self.assert_refused("nlds_more", ("core/version.c", "\nint ",
                                          "\nNLDS_API void nlds_more(void) {} int "))

    def test_a_library_without_debug_information_fails(self):
        self.assert_refused("no debug information", flags=())


if __name__ == "__main__":
    unittest.main()
