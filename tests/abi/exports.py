"""The headers, the version script and the built libraries agree: exports.py SHARED STATIC."""
import os
import re
import subprocess
import sys
import unittest

from sources import ROOT, public_calls, read

SHARED, STATIC = sys.argv[1:]


def output_of(*command):
    return subprocess.check_output(command, text=True, env=dict(os.environ, LC_ALL="C"))


def defined_globals(*arguments):
    listing = output_of("nm", "--defined-only", "--extern-only", *arguments)
    return {name for kind, name in re.findall(r"^[0-9a-f]+ (\w) (\S+)$", listing, re.M)
            if kind != "A"}


class Exports(unittest.TestCase):
    def test_the_version_script_lists_the_calls_of_the_headers(self):
        listed = re.findall(r"^ +(nlds_\S+);$", read(ROOT / "lib/nlds.map"), re.M)
        self.assertCountEqual(listed, public_calls())

    def test_the_shared_library_exports_those_alone_and_each_has_a_version(self):
        exports = [symbol.partition("@@") for symbol in defined_globals("--dynamic", SHARED)]
        self.assertCountEqual([name for name, _, _ in exports], public_calls())
        self.assertEqual([name for name, _, node in exports if not node.startswith("NLDS_")], [])

    def test_the_archive_has_every_call_and_no_unprefixed_global(self):
        symbols = defined_globals(STATIC)
        self.assertEqual(public_calls().keys() - symbols, set())
        self.assertEqual([name for name in symbols if not name.startswith("nlds_")], [])

    def test_the_file_name_and_the_soname_have_the_version_of_the_headers(self):
        version = re.search(r'VERSION_STRING "(.*)"', read(ROOT / "include/nlds/version.h"))[1]
        major = version.split(".")[0]
        self.assertEqual(os.path.basename(SHARED), f"libnlds.so.{version}")
        self.assertIn(f"soname: [libnlds.so.{major}]", output_of("readelf", "--dynamic", SHARED))

    def test_nothing_is_imported_that_prints_or_ends_the_process(self):
        imports = output_of("nm", "--dynamic", "--undefined-only", SHARED)
        names = set(re.findall(r" U (\w+)", imports))
        self.assertIn("pthread_create", names)
        self.assertEqual(names & {"abort", "exit", "_exit", "__assert_fail", "stdout", "stderr",
                                  "printf", "__printf_chk", "puts", "perror"}, set())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
