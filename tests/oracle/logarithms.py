"""Logarithms and exponentials against the Pade methods of SciPy."""
import unittest

import nlds
import numpy as np
import scipy.linalg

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


if __name__ == "__main__":
    unittest.main()
