"""The Earth Mover's Distance against POT's network simplex."""
import unittest

import nlds
import numpy as np
import ot
from scipy.spatial.distance import cdist

lib = nlds.load()


def distance(emd, a, b):
    out = np.empty(1)
    lib.emd_distances(emd, None, a, 1, b, 1, out, 1)
    return out[0]


def signature(random, length):
    """Shares that sum to 1, on some of the words, often with ties."""
    masses = random.random(length) if random.random() < 0.5 else random.integers(1, 4, length)
    masses = masses * (random.random(length) < random.uniform(0.1, 1.5))
    masses[random.integers(length)] = 1
    return masses / masses.sum()


def problems(seed, count, most_words):
    """Handles with their ground matrices: random, tied, metric and squared costs in turn."""
    random = np.random.default_rng(seed)
    for trial in range(count):
        rows, columns = (int(size) for size in random.integers(1, most_words + 1, 2))
        points = random.normal(size=(rows, int(random.integers(1, 9))))
        ground = [random.random((rows, columns)), random.integers(0, 4, (rows, columns)) / 3,
                  cdist(points, points), cdist(points, points, "sqeuclidean")][trial % 4]
        if trial % 8 == 2:
            emd = lib.emd_create_from_points(points.shape[1], points, rows, points, rows)
        else:
            emd = lib.emd_create(ground, *ground.shape)
        yield emd, ground, signature(random, rows), signature(random, ground.shape[1])


class AgreesWithPot(unittest.TestCase):
    def test_equal_masses(self):
        for emd, ground, a, b in [*problems(0, 1200, 60), *problems(1, 24, 400)]:
            expected = ot.emd2(a, b, ground, numItermax=10**8)
            self.assertAlmostEqual(distance(emd, a, b), expected, delta=1e-10)

    def test_unequal_masses(self):
        for trial, (emd, ground, a, b) in enumerate(problems(2, 400, 90)):
            a = a * [0.3, 0.999, 2.5][trial % 3]
            moved = min(a.sum(), b.sum())
            work = ot.partial.partial_wasserstein2(a, b, ground + 1, m=moved * (1 - 1e-15))
            self.assertAlmostEqual(distance(emd, a, b), work / moved - 1, delta=1e-10)


class PointSets(unittest.TestCase):
    def distance(self, cost, a, b):
        out = np.empty(1)
        lib.point_set_distances(None, cost, [a], 1, [b], 1, out, 1)
        return out[0]

    def test_against_pot(self):
        random = np.random.default_rng(3)
        for cost, metric in [(lib.POINT_COST_EUCLIDEAN, "euclidean"),
                             (lib.POINT_COST_MANHATTAN, "cityblock"),
                             (lib.POINT_COST_CHEBYSHEV, "chebyshev"),
                             (lib.POINT_COST_SQUARED, "sqeuclidean")] * 25:
            dimension = int(random.integers(1, 9))
            x, y = (random.normal(size=(int(n), dimension)) for n in random.integers(1, 120, 2))
            weights = signature(random, len(x))
            a = lib.point_set_create(dimension, x, len(x), weights)
            b = lib.point_set_create(dimension, y, len(y), None)
            expected = ot.emd2(weights, ot.unif(len(y)), cdist(x, y, metric))
            self.assertAlmostEqual(self.distance(cost, a, b), expected, delta=1e-9)


if __name__ == "__main__":
    unittest.main()
