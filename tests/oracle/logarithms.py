"""Covariances against the Pade methods of SciPy and the estimators of scikit-learn."""
import unittest

import nlds
import numpy as np
import scipy.linalg
from sklearn import covariance

lib = nlds.load()


def packed(matrix):
    rows, columns = np.triu_indices(len(matrix))
    return matrix[rows, columns] * np.where(rows == columns, 1, np.sqrt(2))


class Logarithms(unittest.TestCase):
    def test_descriptors_of_samples_equal_logm_of_numpy_covariances(self):
        random = np.random.default_rng(0)
        for dimension in (2, 8, 21, 40):
            samples = random.normal(size=(4 * dimension, dimension))
            samples *= random.uniform(0.1, 10, dimension)
            logcov = lib.logcov_create(dimension)
            ours = np.empty(lib.logcov_get_size(logcov))
            lib.logcov_from_samples(logcov, None, samples, len(samples), ours, ours.size)
            theirs = packed(scipy.linalg.logm(np.cov(samples.T)))
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-10)

    def test_covariances_of_descriptors_equal_expm(self):
        random = np.random.default_rng(1)
        for dimension in (2, 8, 21, 40):
            matrix = random.normal(size=(dimension, dimension))
            matrix = (matrix + matrix.T) / np.sqrt(dimension)
            ours = np.empty_like(matrix)
            logcov = lib.logcov_create(dimension)
            lib.logcov_to_covariances(logcov, None, packed(matrix), 1, ours, ours.size)
            np.testing.assert_allclose(ours, scipy.linalg.expm(matrix), rtol=0, atol=1e-10)

    def test_shrunk_windows_equal_the_estimates_of_scikit_learn(self):
        random = np.random.default_rng(2)
        starts, lengths = np.array([[0, 3, 40], [3, 15, 260]], np.uintp)
        for dimension in (1, 4, 40):
            samples = random.standard_t(4, (300, dimension)) @ random.normal(size=(dimension,) * 2)
            logcov, ours = lib.logcov_create(dimension), np.empty((3, dimension, dimension))
            for shrinkage, estimate in [(lib.SHRINKAGE_LEDOIT_WOLF, covariance.ledoit_wolf),
                                        (lib.SHRINKAGE_OAS, covariance.oas)]:
                lib.logcov_set_shrinkage(logcov, shrinkage)
                lib.logcov_estimate_covariances(logcov, None, samples + 1e4, 300, starts, lengths,
                                                3, ours, ours.size)
                theirs = [estimate(samples[i:i + n])[0] for i, n in zip(starts, lengths)]
                np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)

    def test_the_affine_metric_equals_its_definition(self):
        random = np.random.default_rng(3)
        for dimension in (3, 21, 36):
            samples = random.normal(size=(4, dimension, 2 * dimension))
            matrices = samples @ samples.swapaxes(1, 2)
            logcov = lib.logcov_create(dimension)
            mean, distances = np.empty_like(matrices[0]), np.empty((4, 4))
            tangent = np.empty((4, lib.logcov_get_size(logcov)))
            lib.logcov_affine_mean(logcov, None, matrices, 4, None, mean, mean.size)
            lib.logcov_to_tangent(logcov, None, mean, matrices, 4, tangent, tangent.size)
            lib.logcov_affine_distances(logcov, None, matrices, 4, matrices, 4, distances, 16)

            whitener = np.linalg.inv(scipy.linalg.sqrtm(mean))
            theirs = [packed(scipy.linalg.logm(whitener @ c @ whitener)) for c in matrices]
            np.testing.assert_allclose(tangent, theirs, rtol=0, atol=1e-10)
            self.assertLess(np.linalg.norm(np.mean(theirs, axis=0)), 2e-9)
            theirs = [[np.linalg.norm(np.log(scipy.linalg.eigvalsh(a, b))) for b in matrices]
                      for a in matrices]
            np.testing.assert_allclose(distances, theirs, rtol=0, atol=1e-10)


if __name__ == "__main__":
    unittest.main()
