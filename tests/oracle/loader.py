"""The ctypes loader of examples/python passes arrays rightly, and refuses what it cannot pass."""
import unittest

import nlds
import numpy as np
from sources import public_calls

lib = nlds.load()


def histogram(flow, mask=None):
    out = np.empty(8)
    lib.hoof_compute(lib.hoof_create(8), None, flow, mask, out, out.size, None)
    return out


class Loader(unittest.TestCase):
    def test_every_call_is_found_and_every_number_passed_by_value_has_a_known_type(self):
        headers = "".join(header.read_text() for header in nlds.public_headers())
        for name in public_calls():
            for parameter in getattr(lib, name.removeprefix("nlds_")).parameters:
                kind = nlds.base_type(parameter)
                self.assertTrue("*" in parameter or kind in nlds.NUMBERS
                                or f"typedef enum {kind} " in headers, f"{name}: {parameter}")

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
