"""Frame distances against SciPy, and kernel ridge against NumPy."""
import unittest

import nlds
import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

lib = nlds.load()


def distances(kernel_type, a, b):
    out = np.empty((len(a), len(b)))
    lib.kernel_distances(lib.kernel_create(kernel_type), None, a.shape[1], a, len(a), b, len(b),
                         out, out.size)
    return out


class Frames(unittest.TestCase):
    def test_distances(self):
        a, b = np.random.default_rng(0).poisson(1.5, (2, 20, 30)).astype(float)
        bins = np.arange(30)
        expected = {
            lib.KERNEL_GEODESIC: np.arccos(1 - cdist(np.sqrt(a), np.sqrt(b), "cosine")),
            lib.KERNEL_MDPA: cdist(a, b, lambda x, y: wasserstein_distance(bins, bins, x, y)),
            lib.KERNEL_HIST: cdist(a / a.sum(1)[:, None], b / b.sum(1)[:, None], "braycurtis"),
            lib.KERNEL_LINEAR: cdist(a, b),
        }
        for kernel_type, matrix in expected.items():
            np.testing.assert_allclose(distances(kernel_type, a, b), matrix, rtol=1e-12)

    def test_ridge_on_an_indefinite_kernel(self):
        random = np.random.default_rng(1)
        points = random.normal(size=(90, 3))
        matrix = np.tanh(points @ points[:70].T)
        labels = random.integers(0, 4, 70).astype(np.uintp)
        ridge = lib.ridge_fit(None, matrix[:70], 70, labels, 4, 0.1)
        scores = np.empty((90, 4))
        lib.ridge_scores(ridge, None, matrix, 90, scores, scores.size)

        values, vectors = np.linalg.eigh(matrix[:70])
        kept = vectors[:, values > 0]
        weights = kept / (values[values > 0] + 0.1) @ kept.T @ np.eye(4)[labels]
        self.assertTrue(lib.ridge_was_indefinite(ridge))
        np.testing.assert_allclose(scores, matrix @ weights, atol=1e-10)


if __name__ == "__main__":
    unittest.main()
