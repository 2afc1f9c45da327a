"""The low level follows the headers, passes arrays, and refuses what it cannot pass."""
import ctypes
import gc
import pickle
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import nlds
import numpy as np
from nlds._headers import base_type, public_headers
from nlds._library import NUMBERS
from sources import ROOT, public_calls

lib = nlds.load()


def histogram(flow, mask=None):
    out = np.empty(8)
    lib.hoof_compute(lib.hoof_create(8), None, flow, mask, out, out.size, None)
    return out


def compiled_constants():
    """Every macro and enum member that C can print, with what it prints."""
    def cc(*arguments, source):
        return subprocess.run(["cc", "-I", ROOT / "include", "-x", "c", "-", *arguments], text=True,
                              input="#include <nlds/nlds.h>\n" + source, capture_output=True,
                              check=True).stdout

    names = set(re.findall(r"\bNLDS_\w+", cc("-E", "-P", source="")))
    names |= set(re.findall(r"^#define (NLDS_\w+) +(?!__attribute__)\S", cc("-E", "-dM", source=""),
                            re.M))
    lines = "".join(f'printf(_Generic({name}, char *: "{name} \'%s\'\\n", default: '
                    f'"{name} %.17g\\n"), _Generic({name}, char *: {name}, default: '
                    f"1.0 * _Generic({name}, char *: 0, default: {name})));" for name in names)
    with tempfile.TemporaryDirectory() as folder:
        cc("-o", Path(folder, "print"), source=f"#include <stdio.h>\nint main() {{{lines}}}")
        printed = subprocess.check_output(Path(folder, "print"), text=True)
    return {name.removeprefix("NLDS_"): value.strip("'") if "'" in value else float(value)
            for name, value in map(str.split, printed.splitlines())}


def identifier(kernel=None):
    return lib.identifier_create(kernel or lib.kernel_create(lib.KERNEL_LINEAR), 2)


SERIES = list(np.random.default_rng(0).normal(size=(3, 20, 4)))


class Loader(unittest.TestCase):
    def test_every_constant_equals_the_compilers(self):
        expected = compiled_constants()
        self.assertEqual(expected["UNFAMILIAR"], 0.5)
        self.assertEqual({name: getattr(lib, name, None) for name in expected}, expected)

    def test_every_exported_call_is_there(self):
        exported = set(re.findall(r"\bnlds_(\w+);", (ROOT / "lib/nlds.map").read_text()))
        declared = {name for name in lib.declarations.calls if not name.startswith("video_")}
        self.assertEqual(declared, exported)

    def test_a_list_is_filled_with_new_handles(self):
        lengths = np.full(3, 20, np.uintp)
        for systems in [], [None] * 3:
            lib.identifier_fit_many(identifier(), None, 4, SERIES, lengths, 3, systems, 3)
            self.assertEqual([lib.system_get_order(system) for system in systems], [2, 2, 2])
        with self.assertRaises(TypeError):
            lib.identifier_fit_many(identifier(), None, 4, SERIES, lengths, 3, (None,) * 3, 3)

    def test_nothing_is_cut_wrapped_or_overrun_in_silence(self):
        codebook = lib.codebook_create(2, np.eye(2), 2)
        size = lib.codebook_get_saved_size(codebook)
        emd, eye = lib.emd_create(np.eye(2), 2, 2), np.eye(2)
        for error, call, arguments in [
                (OverflowError, lib.kernel_create, [2**32]),
                (OverflowError, lib.kmeans_set_seed, [lib.kmeans_create(), -1]),
                (TypeError, lib.hoof_create, [8.5]),
                (TypeError, lib.codebook_save, [codebook, bytes(size), size]),
                (TypeError, lib.codebook_destroy, [codebook]),
                (ValueError, lib.codebook_get_words, [codebook, np.empty(3), 4]),
                (ValueError, lib.emd_nearest,
                 [emd, None, eye, 2, eye, 2, np.empty(1, np.uintp), np.empty(2), 2]),
                (ValueError, lib.recognizer_load_file, ["a\0b"])]:
            with self.subTest(call.name), self.assertRaises(error):
                call(*arguments)

    def test_a_function_is_a_callback_that_lives_as_long_as_its_users(self):
        failing = []

        def product(_, dimension, a, b):
            return 1 / 0 if failing else np.dot(a[:dimension], b[:dimension])

        custom = identifier(lib.kernel_create_custom(product, None))
        gc.collect()
        values = np.empty((2, 2))
        for row, each in zip(values, [custom, identifier()]):
            lib.system_get_eigenvalues(lib.identifier_fit(each, None, 4, SERIES[0], 20), row, 2)
        np.testing.assert_allclose(values[0], values[1])
        failing.append(True)
        with self.assertRaises(ZeroDivisionError):
            lib.identifier_fit(custom, None, 4, SERIES[0], 20)

    def test_ctypes_values_pass_as_they_are(self):
        context, out = lib.context_create(), ctypes.c_void_p()
        cancel = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 1)
        lib.context_set_progress(context, cancel, None)
        with self.assertRaisesRegex(nlds.Error, "cancelled"):
            lib.identifier_fit(identifier(), context, 4, SERIES[0], 20, ctypes.byref(out))

    def test_handles_pickle_as_they_were_made(self):
        kernel = lib.kernel_create(lib.KERNEL_RBF)
        lib.kernel_set_gamma(kernel, 0.1)
        made = identifier(kernel)
        lib.kernel_set_gamma(kernel, 5)
        lib.identifier_set_order(made, 3)
        systems = [lib.identifier_fit(each, None, 4, SERIES[0], 20)
                   for each in [made, pickle.loads(pickle.dumps(made))]]
        self.assertEqual(pickle.dumps(systems[0]), pickle.dumps(systems[1]))

        collection = pickle.loads(pickle.dumps(lib.collection_create_martin(None, systems, 2)))
        self.assertEqual(lib.collection_get_count(collection), 2)
        recognizer = lib.recognizer_create()
        for remedy in lib.REMEDY_PAN, lib.REMEDY_MIRROR:
            lib.recognizer_set_remedy(recognizer, remedy, False)
        recognizer = pickle.loads(pickle.dumps(recognizer))
        self.assertEqual([lib.recognizer_get_remedy(recognizer, i) for i in range(4)],
                         [False, True, True, False])

        detector = lib.detector_create()
        lib.detector_add_frame(detector, None, np.zeros((8, 8), np.uint8), None)
        for handle in detector, lib.kernel_create_custom(lambda *_: 1, None):
            with self.assertRaisesRegex(TypeError, "cannot be pickled"):
                pickle.dumps(handle)

    def test_every_call_is_found_and_every_type_is_known(self):
        headers = "".join(header.read_text() for header in public_headers(ROOT))
        known = {*NUMBERS, "void", "char", "va_list", "nlds_flow", "nlds_image",
                 *re.findall(r"typedef (?:enum|struct) (\w+)", headers),
                 *(f"nlds_{name}" for name in lib.declarations.callbacks)}
        functions = [getattr(lib, name.removeprefix("nlds_")) for name in public_calls()
                     if not name.startswith("nlds_video_")]
        for head, parameters in [*((function.head, function.parameters) for function in functions),
                                 *lib.declarations.callbacks.values()]:
            for declaration in head, *parameters:
                self.assertIn(base_type(declaration), known, head)
                self.assertNotIn("[", declaration)

    def test_flow_and_masks_pass_in_any_strides(self):
        random = np.random.default_rng(0)
        planes = random.normal(size=(2, 30, 40)).astype(np.float32)
        flow = planes.transpose(1, 2, 0)[::-1, ::2]
        mask = (random.random((20, 30)) < 0.5).astype(np.uint8).T
        packed = np.ascontiguousarray(flow * mask[..., None])
        np.testing.assert_allclose(histogram(flow, mask), histogram(packed), rtol=1e-6)

    def test_a_failure_carries_the_status_and_the_sentence(self):
        with self.assertRaisesRegex(nlds.Error, "1025") as caught:
            lib.context_set_threads(lib.context_create(), lib.MAX_THREADS + 1)
        self.assertEqual(caught.exception.status, lib.ERROR_LIMIT)

    def test_a_wrong_type_layout_or_handle_never_reaches_the_library(self):
        kernel, rows, out = lib.kernel_create(lib.KERNEL_LINEAR), np.eye(2), np.empty(4)
        frozen = np.frombuffer(bytes(32))
        for handle, a, result in [(kernel, rows.astype(np.float32), out), (kernel, rows, frozen),
                                  (kernel, rows[::-1], out), (kernel, rows.tolist(), out),
                                  (lib.context_create(), rows, out)]:
            with self.assertRaises(TypeError):
                lib.kernel_values(handle, None, 2, a, 2, rows, 2, result, 4)
        with self.assertRaises(TypeError):
            histogram(np.zeros((4, 4, 2)))


if __name__ == "__main__":
    unittest.main()
