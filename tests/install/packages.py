"""need_packages of examples/setup.sh, on pretended systems where gcc is installed and meson not."""
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from sources import ROOT

DEBIAN = {
    "apt-get": 'echo "apt-get $*"',
    "dpkg-query": 'case "$*" in *gcc) echo installed ;; *) exit 1 ;; esac',
}
AS_ROOT = {"id": "echo 0"}
AS_USER = {"id": "echo 1000"}
SUDO = {"sudo": 'echo sudo; "$@"'}


def need(packages, commands):
    """Runs it with nothing on the PATH but the given scripts and a few harmless tools."""
    with tempfile.TemporaryDirectory() as folder:
        for name, body in commands.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{body}\n")
            Path(folder, name).chmod(0o755)
        for name in ["dirname", "env", "grep"]:
            Path(folder, name).symlink_to(shutil.which(name))
        script = f'set -euo pipefail; source "$0"; need_packages {packages}'
        return subprocess.run([shutil.which("bash"), "-c", script, ROOT / "examples/setup.sh"],
                              env={"PATH": folder}, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True)


class Packages(unittest.TestCase):
    def test_nothing_is_said_or_run_when_all_is_there(self):
        result = need("gcc", DEBIAN | AS_USER | SUDO)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))

    def test_only_what_is_missing_is_announced_and_installed(self):
        result = need("gcc meson", DEBIAN | AS_ROOT | SUDO)
        self.assertEqual((result.returncode, result.stdout), (0, ""))
        self.assertRegex(result.stderr, r"^Installing meson\n.*\napt-get install .* meson\n$")
        self.assertNotRegex(result.stderr, "gcc|sudo")

    def test_a_user_goes_through_sudo(self):
        self.assertIn("sudo\napt-get install", need("meson", DEBIAN | AS_USER | SUDO).stderr)

    def test_a_user_without_sudo_is_given_the_command(self):
        result = need("gcc meson", DEBIAN | AS_USER)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "as root.*: apt-get install meson\n$")

    def test_a_failed_installation_fails(self):
        self.assertEqual(need("meson", DEBIAN | AS_ROOT | {"apt-get": "exit 100"}).returncode, 100)

    def test_another_system_is_told_what_is_missing(self):
        result = need("gcc meson libopenblas-dev", {"cc": "", "pkg-config": "exit 1"})
        self.assertEqual(result.returncode, 1)
        self.assertTrue(result.stderr.endswith(": meson libopenblas-dev\n"), result.stderr)


if __name__ == "__main__":
    unittest.main()
