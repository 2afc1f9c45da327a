"""nlds-video under a host's limits."""

import os
import resource
import subprocess
import unittest


def run_with_address_space(kibibytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (kibibytes * 1024,) * 2)

    return subprocess.run([os.environ["NLDS_VIDEO"], "--version"], preexec_fn=limit, timeout=60,
                          env={**os.environ, "OPENBLAS_NUM_THREADS": "2"}, capture_output=True,
                          text=True)


class Limits(unittest.TestCase):
    def test_it_exits_though_a_thread_of_the_blas_got_no_buffer(self):
        # The least limit at which it loads leaves less than that buffer's 128 MiB.
        results = map(run_with_address_space, range(200_000, 4_000_000, 50_000))
        self.assertTrue(any(result.returncode == 0 and "nlds-video" in result.stdout
                            for result in results))


if __name__ == "__main__":
    unittest.main()
