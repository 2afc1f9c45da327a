"""Builds the shared libraries into the package, with the declarations of their headers.

NLDS_MESON_OPTIONS holds further options for Meson, such as -Dvideo=disabled or -Dblas=flexiblas.
"""
# setuptools has no annotations.
# mypy: allow-subclassing-any, disable-error-code=import
import json
import os
import runpy
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # before setuptools 70.1
    from wheel.bdist_wheel import bdist_wheel

PACKAGE = Path(__file__).resolve().parent / "nlds"
CHECKOUT = PACKAGE.parent.parent.parent
MESON_OPTIONS = ["-Ddefault_library=shared", "-Dtests=disabled", "-Dmpi=disabled",
                 "-Dlibsvm=disabled", *shlex.split(os.environ.get("NLDS_MESON_OPTIONS", ""))]

if not (CHECKOUT / "lib/meson.build").exists():
    raise SystemExit("The package is built in its place in libnlds's repository: use `pip install` "
                     "or `pip wheel` on examples/python there.")

headers = runpy.run_path(str(PACKAGE / "_headers.py"))
declarations = headers["read_headers"](headers["public_headers"](CHECKOUT))


def build_libraries(destination: Path) -> None:
    """libnlds, and libnlds-video if Meson finds what it needs."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["meson", "setup", *MESON_OPTIONS, folder, CHECKOUT], check=True)
        targets = json.loads(Path(folder, "meson-info/intro-targets.json").read_bytes())
        libraries = [target for target in targets if target["type"] == "shared library"]
        names = [f"{library['name']}:shared_library" for library in libraries]
        subprocess.run(["meson", "compile", "-C", folder, *names], check=True)
        for library in libraries:
            shutil.copy(library["filename"][0], destination)


class Build(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "nlds")
        built = (PACKAGE if self.editable_mode else package) / "built"
        # An earlier build may have left files that this one lacks.
        shutil.rmtree(built if self.editable_mode else package, ignore_errors=True)
        super().run()
        built.mkdir()
        build_libraries(built)
        shutil.copy(CHECKOUT / "LICENSE", built)
        if not self.editable_mode:
            (built / "declarations.json").write_text(json.dumps(declarations._asdict()))


class CompiledDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class Wheel(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        """The libraries suit one platform, and through ctypes any Python."""
        return "py3", "none", super().get_tag()[2]


setup(version=declarations.constants["VERSION_STRING"], license="MIT",
      distclass=CompiledDistribution, cmdclass={"build_py": Build, "bdist_wheel": Wheel})
