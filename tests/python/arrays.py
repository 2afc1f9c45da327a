"""The functions on arrays convert types, check shapes, and give the answers of SciPy and POT."""
import os
import pickle
import signal
import sys
import threading
import unittest

import nlds
import numpy as np
import ot
import scipy.linalg
import scipy.stats
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.covariance import ledoit_wolf


def again(value):
    return pickle.loads(pickle.dumps(value))


class Arrays(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(0)

    def assert_nearest(self, found, distances):
        assert_array_equal(found[0], distances.argsort(axis=1)[:, :2])
        assert_allclose(found[1], np.sort(distances, axis=1)[:, :2], atol=1e-12)

    def test_any_real_type_and_layout_gives_the_same_answer(self):
        rows = self.random.integers(0, 9, (6, 4))
        expected = cdist(rows, rows)
        unaligned = np.frombuffer(b"." + rows.astype(float).tobytes(), offset=1).reshape(6, 4)
        for given in [rows, rows.tolist(), rows.astype(">f4"), np.asfortranarray(rows), unaligned,
                      np.repeat(rows, 2, axis=0)[::2], np.ma.array(rows)]:
            assert_allclose(nlds.kernel_distances(given, kernel="linear"), expected)
        assert_allclose(nlds.kernel_values(rows, rows[:2], kernel="rbf", gamma=0.1),
                        np.exp(-0.1 * expected[:, :2] ** 2))

    def test_what_does_not_fit_is_named(self):
        eye = np.eye(3)
        for error, words, call in [
                (ValueError, r"b has the shape \(2, 2\), but must have \(any, 3\)",
                 lambda: nlds.kernel_values(eye, np.eye(2), kernel="linear")),
                (TypeError, "complex", lambda: nlds.kernel_values(eye * 1j, kernel="linear")),
                (ValueError, "masked", lambda: nlds.covariances([np.ma.masked_equal(eye, 0)])),
                (ValueError, "'chi' is none of .*'chi2'",
                 lambda: nlds.kernel_values(eye, kernel="chi")),
                (ValueError, "window 1", lambda: nlds.covariances([eye, np.eye(2)])),
                (ValueError, "shape", lambda: nlds.to_descriptors(np.ones((1, 2, 3)))),
                (ValueError, "weights", lambda: nlds.affine_mean([eye, eye], [1])),
                (ValueError, "have 4", lambda: nlds.from_descriptors(np.ones((1, 4)))),
                (ValueError, "one sequence or many", lambda: nlds.identify(eye)),
                (nlds.Error, "covariance 1 is 0", lambda: nlds.to_descriptors([eye, 0 * eye]))]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()

    def test_covariances(self):
        windows = [self.random.normal(size=(length, 3)) for length in (9, 20, 14)]
        matrices = nlds.covariances(windows)
        assert_allclose(matrices, [np.cov(window.T) for window in windows])
        assert_allclose(nlds.covariances(windows, "ledoit_wolf")[1], ledoit_wolf(windows[1])[0])
        logarithms = np.array([scipy.linalg.logm(matrix).ravel() for matrix in matrices])
        descriptors = nlds.to_descriptors(matrices)
        assert_allclose(cdist(descriptors, descriptors), cdist(logarithms, logarithms), atol=1e-12)
        assert_allclose(nlds.from_descriptors(descriptors), matrices)

        mean = nlds.affine_mean(matrices, [1, 0, 3])
        tangent = nlds.to_descriptors(matrices, mean)
        assert_allclose([1, 0, 3] @ tangent, 0, atol=1e-8)
        assert_allclose(nlds.affine_distances([mean], matrices)[0], np.linalg.norm(tangent, axis=1))
        assert_allclose(nlds.from_descriptors(tangent, mean), matrices)

    def test_histograms_of_flow(self):
        flow = np.array([[[0, -3], [1, 0], [0, 4]]])
        assert_allclose(nlds.hoof(flow, 3), [3 / 8, 1 / 8, 4 / 8])
        assert_allclose(nlds.hoof([flow, -flow], 3, mask=[[True, True, False]]),
                        [[0.75, 0.25, 0], [0, 0.25, 0.75]])

    def test_cuboids(self):
        frames = self.random.integers(0, 256, (15, 30, 40))
        flow = self.random.normal(size=(14, 30, 40, 2))
        chosen = nlds.cuboids(frames, flow, points=[[20, 15, 7, 1]], ridge=0)
        assert_allclose(chosen.covariances[0, 6:, 6:],
                        np.cov(flow[2:13, 9:22, 14:27].reshape(-1, 2).T), atol=1e-3)
        assert_allclose(chosen.descriptors, nlds.to_descriptors(chosen.covariances), atol=1e-9)
        found = nlds.cuboids(frames, flow, max_points=5, mask=np.tile(np.arange(40) < 20, (30, 1)))
        self.assertEqual(found.descriptors.shape, (5, 36))
        self.assertLess(found.points[:, 0].max(), 20)

    def test_systems(self):
        slow, fast = (nlds.System.from_matrices([[a]], [[1]], [[1]], mean=[3]) for a in (0.8, 0.5))
        assert_allclose(nlds.system_distances([slow], [fast], measure="martin") ** 2, np.log(4 / 3))
        assert_allclose(slow.forecast(2, [4]), [[3.8], [3.64]])
        systems = again(nlds.identify([each.synthesize(4000, seed=seed)
                                       for seed, each in enumerate([slow, fast, slow])], 1))
        found = systems[0]
        assert_allclose([found.transition[0, 0], found.state_noise[0, 0], found.mean[0],
                         found.output_noise], [0.8, 1, 3, 0], atol=0.2)
        assert_allclose(found.states @ found.observation.T + found.mean, slow.synthesize(4000))
        self.assert_nearest(nlds.nearest_systems([slow, fast], systems, 2),
                            nlds.system_distances([slow, fast], systems))

    def test_vocabularies(self):
        points = self.random.normal(size=(300, 3)) + 6 * self.random.integers(0, 2, (300, 1))
        codebook = again(nlds.Codebook.fit(points, 5))
        words = cdist(points, codebook.words).argmin(axis=1)
        assert_array_equal(codebook.assign(points), words)
        assert_allclose(codebook.signature(points), np.bincount(words) / 300)

        mixture = again(nlds.Mixture.fit(points, 2))
        joint = mixture.weights * scipy.stats.norm.pdf(points[:, None], mixture.means,
                                                       np.sqrt(mixture.variances)).prod(axis=2)
        assert_allclose(mixture.log_densities(points), np.log(joint.sum(axis=1)), atol=1e-4)
        assert_allclose(mixture.posteriors(points), joint / joint.sum(axis=1)[:, None], atol=1e-4)
        vector = again(nlds.FisherEncoder.fit(points, 2, components=3)).encode(points[:40])
        assert_allclose([len(vector), np.linalg.norm(vector)], [12, 1], rtol=1e-5)

    def test_earth_movers_distances(self):
        signatures, ground = self.random.dirichlet(np.ones(5), 4), self.random.random((5, 5))
        expected = np.array([[ot.emd2(a, b, ground) for b in signatures] for a in signatures])
        assert_allclose(nlds.emd_distances(signatures, ground=ground), expected)
        self.assert_nearest(nlds.nearest_signatures(signatures[:3], signatures, 2, ground=ground),
                            expected[:3])
        clouds = [self.random.normal(size=(count, 2)) for count in (3, 7, 5)]
        expected = np.array([[ot.emd2([], [], cdist(a, b, "cityblock")) for b in clouds]
                             for a in clouds])
        sets = again([nlds.PointSet(cloud) for cloud in clouds])
        assert_allclose(nlds.point_set_distances(sets, cost="manhattan"), expected, atol=1e-12)
        self.assert_nearest(nlds.nearest_point_sets(sets, sets, 2, cost="manhattan"), expected)

    def test_what_a_signals_handler_raises_cancels_the_call_and_comes_out(self):
        def give_up(number, _):
            raise TimeoutError(number)

        samples = self.random.normal(size=(2500, 32, 40))
        matrices = samples @ samples.swapaxes(1, 2)  # their pairs would take minutes
        self.addCleanup(nlds.set_threads, 0)
        for threads, number, handler, error in [
                (1, signal.SIGINT, signal.default_int_handler, KeyboardInterrupt),
                (2, signal.SIGINT, signal.default_int_handler, KeyboardInterrupt),
                (1, signal.SIGALRM, give_up, TimeoutError),
                (2, signal.SIGTERM, lambda *_: sys.exit(), SystemExit)]:
            self.addCleanup(signal.signal, number, signal.signal(number, handler))
            nlds.set_threads(threads)
            threading.Timer(0.3, os.kill, [os.getpid(), number]).start()
            with self.assertRaises(error) as caught:
                nlds.affine_distances(matrices)
            self.assertIn("cancelled", str(caught.exception.__context__))
            self.assertIs(signal.getsignal(number), handler)
            self.assertEqual(nlds.affine_distances(matrices[:1]), 0)


if __name__ == "__main__":
    unittest.main()
