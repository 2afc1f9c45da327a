"""The source keeps to the map in docs/architecture.md."""
import graphlib
import re
import unittest

from sources import ROOT, read

# A folder may include itself and those before it in its line.
LINES = [
    ["core", "linalg", "hoof", "kernel", "system"],
    ["core", "linalg", "logcov", "cuboid", "codebook", "emd"],
    ["core", "linalg", "classify"],
    ["core", "linalg", "fisher"],
    ["core", "linalg", "motion", "actors", "feed"],
]
ALLOWED = {folder: set(line[:i + 1]) for line in LINES for i, folder in enumerate(line)}
ALLOWED["cues"] = {"cues", *ALLOWED} - {"classify", "actors", "feed"}
for upper in ["clip", "model", "intervals", "train", "scan", "recognizer"]:
    ALLOWED[upper] = {upper, *ALLOWED}
FILES = sorted(ROOT.glob("lib/**/*.[ch]"))
DEFINITION = re.compile(r"^(?!static)\w[\w *]*?\b(nlds_\w+)\([^;{]*\)\n\{", re.M)


def layer_of(path):
    return path.relative_to(ROOT / "lib").parts[0]


def code(path):
    return re.sub(r"/\*.*?\*/", "", read(path), flags=re.S)


def includes(path):
    return re.findall(r'^# *include [<"](.*)[>"]', code(path), re.M)


def files_that_match(pattern):
    return {path.relative_to(ROOT).as_posix() for path in FILES if re.search(pattern, code(path))}


def module_of(path):
    """x.c, x.h, x_simd.c and the headers x_loops.h and x_vector.h are one module."""
    return re.sub(r"_(simd|loops|vector)$", "", path.stem)


def names_used(path):
    """A header may declare what another module defines; only code uses it."""
    statements = "\n".join(re.findall(r"^ .*", code(path), re.M))
    return re.findall(r"\bnlds_\w+", re.sub(r'"(?:\\.|[^"\n])*"', "", statements))


def needs_within(folder):
    """The other modules of its folder that each one includes, or names a function of."""
    paths = [path for path in FILES if path.parent == folder]
    homes = {name: module_of(path) for path in paths for name in DEFINITION.findall(code(path))}
    homes |= {path.relative_to(ROOT / "lib").as_posix(): module_of(path) for path in paths}
    needs = {module_of(path): set() for path in paths}
    for path in paths:
        names = includes(path) + names_used(path)
        needs[module_of(path)] |= {homes[name] for name in names if name in homes}
    return {module: others - {module} for module, others in needs.items()}


class Layers(unittest.TestCase):
    def test_includes_and_calls_point_one_way(self):
        self.assertEqual(set(map(layer_of, FILES)), set(ALLOWED))
        homes = {name: layer_of(path) for path in FILES for name in DEFINITION.findall(code(path))}
        for path in FILES:
            with self.subTest(file=str(path.relative_to(ROOT))):
                self.assertEqual([name for name in includes(path)
                                  if name.startswith("..") or name == "nlds/nlds.h"], [])
                needed = {name.split("/")[0] for name in includes(path)} & set(ALLOWED)
                needed |= {homes[name] for name in names_used(path) if name in homes}
                self.assertEqual(needed - ALLOWED[layer_of(path)], set())

    def test_no_modules_of_a_folder_need_each_other(self):
        for folder in {path.parent for path in FILES}:
            with self.subTest(folder=folder.name):
                try:
                    graphlib.TopologicalSorter(needs_within(folder)).prepare()
                except graphlib.CycleError as error:
                    self.fail(" needs ".join(reversed(error.args[1])))

    def test_no_two_types_have_one_name(self):
        names = [name for path in FILES if path.suffix == ".h"
                 for name in re.findall(r"^} (nlds_\w+);", code(path), re.M)]
        self.assertEqual({name for name in names if names.count(name) > 1}, set())

    def test_only_linalg_names_lapack_or_blas(self):
        users = files_that_match(r"LAPACKE?_|cblas_|lapacke?\.h|cblas\.h")
        self.assertEqual({path.split("/")[1] for path in users}, {"linalg"})

    def test_only_one_file_asks_the_system_for_memory(self):
        self.assertEqual(files_that_match(
            r"(?<![\w.>])((_aligned_)?malloc|calloc|realloc|aligned_alloc|posix_memalign|strdup)\("
        ), {"lib/core/posix/process.c", "lib/core/windows/process.c"})
        self.assertEqual(files_that_match(r"= .*\bnlds_os_allocate\("), {"lib/core/memory.c"})

    def test_only_the_folders_of_operating_systems_include_their_headers(self):
        portable = ("assert ctype errno fenv float inttypes limits math stdalign stdarg stdatomic "
                    "stdbool stddef stdint stdio stdlib string pthread cpuid immintrin cblas "
                    "lapacke arm_neon")
        users = files_that_match(rf"#include <(?!nlds/|({'|'.join(portable.split())})\.h>)")
        self.assertEqual({path.rpartition("/")[0] for path in users},
                         {"lib/core/posix", "lib/core/windows"})

    def test_whoever_calls_the_blas_reserves_its_memory(self):
        callers = files_that_match(r"\bnlds_(blas_enter|dense_multiply|cholesky_factor)\(")
        unreserved = callers - files_that_match(r"\bnlds_blas_reserve\(")
        self.assertEqual({path for path in unreserved if path.endswith(".c")},
                         {"lib/linalg/cholesky.c"})

    def test_calls_that_compute_set_the_floating_point_environment(self):
        computing = {name for header in ROOT.glob("include/nlds/*.h") for name, parameters in
                     re.findall(r"^NLDS_API\s+nlds_status\s+(\w+)\(([^;]*);", code(header), re.M)
                     if re.search(r"nlds_context \*|const (double|float|void) \*", parameters)
                     and not name.startswith("nlds_context_")}
        guarded = {name for path in FILES for name in re.findall(
            r"(\w+)\([^;{()]*\)\n\{\n +NLDS_DEFAULT_FLOATING_POINT;", code(path))}
        self.assertGreater(len(computing), 40)
        self.assertEqual(computing - guarded, set())

    def test_the_umbrella_header_includes_every_other(self):
        headers = {f"nlds/{path.name}" for path in ROOT.glob("include/nlds/*.h")}
        self.assertEqual(headers - set(includes(ROOT / "include/nlds/nlds.h")),
                         {"nlds/nlds.h", "nlds/api.h"})

    def test_the_build_names_every_source_file(self):
        for folder, pattern in [("lib", "**/*.c"), ("examples", "*.c"), ("tests", "unit/*/*.c"),
                                ("tests", "simd/*.c"), ("tests", "bench/**/*.c"),
                                ("tests", "oracle/*.py"), ("tests", "python/*.py")]:
            listing = read(ROOT / folder / "meson.build")
            paths = (path.relative_to(ROOT / folder) for path in (ROOT / folder).glob(pattern))
            self.assertEqual([path for path in paths if f"'{path}'" not in listing], [])


if __name__ == "__main__":
    unittest.main()
