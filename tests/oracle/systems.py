"""Delays, means, given systems, forecasts, synthesis and search, against NumPy and SciPy."""
import unittest

import nlds
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import solve_discrete_lyapunov, sqrtm, subspace_angles
from scipy.signal import dlsim

lib = nlds.load()


def result(call, *arguments, shape):
    out = np.empty(shape)
    call(*arguments, out, out.size)
    return out


def kernel(name):
    return lib.kernel_create(getattr(lib, "KERNEL_" + name))


def identify(frame_kernel, frames, order, delays=1, step=1):
    identifier = lib.identifier_create(frame_kernel, order)
    lib.identifier_set_delays(identifier, delays)
    lib.identifier_set_delay_step(identifier, step)
    return lib.identifier_fit(identifier, None, frames.shape[1], frames, len(frames))


def stacked(frames, delays, step):
    count = len(frames) - (delays - 1) * step
    return np.hstack([frames[i * step:i * step + count] for i in range(delays)])


def matrices(random, dimension, order, radius=0.9):
    a, b = random.normal(size=(2, order, order))
    a *= radius / abs(np.linalg.eigvals(a)).max()
    return dict(a=a, c=random.normal(size=(dimension, order)), q=b @ b.T, r=random.uniform(),
                mean=random.normal(size=dimension), first=random.normal(size=order))


def create(a, c, q, r, mean, first):
    return lib.system_create(kernel("LINEAR"), *c.shape, a, c, q, r, mean, first)


def forecast(system, count, recent=None):
    return result(lib.system_forecast, system, None, recent, 0 if recent is None else len(recent),
                  count, shape=(count, lib.system_get_dimension(system)))


def synthesize(system, seed, with_output_noise, count):
    return result(lib.system_synthesize, system, None, seed, with_output_noise, count,
                  shape=(count, lib.system_get_dimension(system)))


def compare(call, name, a, b):
    measure = lib.binet_cauchy_create(getattr(lib, "BINET_CAUCHY_" + name))
    return result(call, measure, None, [a], 1, [b], 1, shape=1)[0]


class Delays(unittest.TestCase):
    def test_delays_equal_stacking_by_hand(self):
        random = np.random.default_rng(0)
        for name in "GEODESIC", "CHI2", "MDPA", "HIST", "LINEAR", "RBF":
            with self.subTest(name):
                frames = random.uniform(size=(40, 5)) * random.uniform(0.1, 1, (40, 1))
                system = identify(kernel(name), frames, 4, 3, 2)
                if name not in ["LINEAR", "RBF"]:
                    frames /= frames.sum(1, keepdims=True)
                banded = kernel(name)
                if name == "MDPA":
                    lib.kernel_set_bands(banded, 3)
                by_hand = identify(banded, stacked(frames, 3, 2), 4)
                assert_allclose(*(result(lib.system_get_states, one, shape=(36, 4))
                                  for one in [system, by_hand]), atol=1e-10)

    def test_means_and_forecasts_of_identified_systems(self):
        random = np.random.default_rng(1)
        for name, count, delays in [("LINEAR", 60, 1), ("LINEAR", 9, 3), ("GEODESIC", 60, 3)]:
            frames = random.uniform(size=(count, 4))
            system = identify(kernel(name), frames, 3, delays, 2)
            features = stacked(frames, delays, 2)
            if name == "GEODESIC":
                features = np.sqrt(stacked(frames / frames.sum(1)[:, None], delays, 2) / delays)
            mean = features.mean(0)
            assert_allclose(result(lib.system_get_mean, system, shape=4 * delays), mean)
            a = result(lib.system_get_transition, system, shape=(3, 3))
            c = result(lib.system_get_observation, system, shape=(4 * delays, 3))
            for recent, last in (None, features[-1]), (frames[:-2], features[-3]):
                expected = np.array([mean + c @ np.linalg.matrix_power(a, t) @ c.T @ (last - mean)
                                     for t in range(1, 6)])[:, -4:]
                if name == "GEODESIC":
                    expected = expected ** 2 / (expected ** 2).sum(1)[:, None]
                assert_allclose(forecast(system, 5, recent), expected, atol=1e-12)

    def test_distances_ignore_mean_and_scale(self):
        frames = np.random.default_rng(2).normal(size=(50, 3)).cumsum(0)
        a, b = (identify(kernel("LINEAR"), one, 4, 2) for one in [frames, 7 * frames + [1, 2, 30]])
        for name in "MAX_SINGULAR_VALUE", "TRACE", "NOISE", "FROBENIUS":
            self.assertLess(compare(lib.binet_cauchy_distances, name, a, b), 1e-10)


class Given(unittest.TestCase):
    def test_forecasts_are_those_of_scipy_in_any_basis(self):
        random = np.random.default_rng(3)
        for dimension, order, spread in [(1, 1, 0), (3, 3, 0), (9, 4, 5), (40, 17, 2)]:
            given = matrices(random, dimension, order)
            given["c"] *= np.logspace(0, -spread, order)
            system = create(**given)
            model = given["a"], np.zeros((order, 1)), given["c"], np.zeros((dimension, 1)), 1
            expected = dlsim(model, np.zeros(21), x0=given["first"])[1] + given["mean"]
            assert_allclose(forecast(system, 20), expected[1:], atol=1e-8)
            assert_allclose(forecast(system, 10, expected[:11]), expected[11:], atol=1e-8)
            c = result(lib.system_get_observation, system, shape=(dimension, order))
            assert_allclose(c.T @ c, np.eye(order), atol=1e-13)

    def test_kernels_equal_their_sums_over_frames(self):
        """Each is written on frames alone, so that no basis of the state enters."""
        random = np.random.default_rng(4)
        pair = matrices(random, 6, 3), matrices(random, 6, 4)
        systems = [create(**given) for given in pair]

        def responses(given, start):
            inverse = np.linalg.pinv(given["c"])
            step = np.sqrt(0.9) * given["c"] @ given["a"] @ inverse
            return np.array([np.linalg.matrix_power(step, t) @ start for t in range(300)])

        def driven(floor):
            parts = []
            for given in pair:
                noise = given["q"] + floor * solve_discrete_lyapunov(given["a"], given["q"])
                basis, triangle = np.linalg.qr(given["c"])
                parts.append(responses(given,
                                       basis @ sqrtm(triangle @ noise @ triangle.T) @ basis.T))
            return np.vdot(*parts)

        free = np.vdot(*(responses(given, given["c"] @ given["first"]) for given in pair))
        trace = free + (0.9 * driven(0) + np.sqrt(pair[0]["r"] * pair[1]["r"])) / 0.1
        assert_allclose(compare(lib.binet_cauchy_values, "TRACE", *systems), trace, 1e-9)
        assert_allclose(compare(lib.binet_cauchy_values, "NOISE", *systems), driven(0.01), 1e-9)

    def test_the_martin_distance_is_that_of_the_observability_matrices(self):
        random = np.random.default_rng(5)
        pair = matrices(random, 4, 3), matrices(random, 4, 3)
        angles = subspace_angles(*(np.vstack([given["c"] @ np.linalg.matrix_power(given["a"], t)
                                              for t in range(400)]) for given in pair))
        a, b = ([create(**given)] for given in pair)
        assert_allclose(result(lib.martin_distances, None, a, 1, b, 1, shape=1) ** 2,
                        -2 * np.log(np.cos(angles)).sum(), 1e-9)

    def test_a_long_synthesis_has_the_models_moments(self):
        given = matrices(np.random.default_rng(6), 5, 2, 0.7)
        system = create(**given)
        clean, noisy = (synthesize(system, 1, noise, 200_000) for noise in [False, True])
        a, c = given["a"], given["c"]
        covariance = solve_discrete_lyapunov(a, given["q"])
        centred = clean - given["mean"]
        slack = 0.02 * abs(c @ covariance @ c.T).max()
        assert_allclose(centred[0], c @ given["first"])
        assert_allclose(centred.T @ centred / len(clean), c @ covariance @ c.T, atol=slack)
        assert_allclose(centred[1:].T @ centred[:-1] / len(clean), c @ a @ covariance @ c.T,
                        atol=slack)
        assert_allclose(np.cov((noisy - clean).T) * 5 / given["r"], np.eye(5), atol=0.02)
        found = identify(kernel("LINEAR"), clean, 2)
        self.assertLess(compare(lib.binet_cauchy_distances, "NOISE", found, system), 1e-3)
        assert_array_equal(synthesize(system, 1, True, 9), noisy[:9])
        self.assertTrue((synthesize(system, 2, False, 9)[1:] != clean[1:9]).all())


class Search(unittest.TestCase):
    def test_the_nearest_are_a_stable_sort_of_the_distances(self):
        """Members repeat, unequal orders are infinitely far, and queries fill several batches."""
        random = np.random.default_rng(7)
        systems = [create(**matrices(random, 4, 1 + i % 3)) for i in range(300)]
        members = systems[:250] * 8
        measure = lib.binet_cauchy_create(lib.BINET_CAUCHY_NOISE)
        for collection in [lib.collection_create(measure, None, members, 2000),
                           lib.collection_create_martin(None, members, 2000)]:
            matrix = result(lib.collection_distances, collection, None, systems, 300,
                            shape=(300, 2000))
            order = np.argsort(matrix, kind="stable")
            for k in 1, 11, 2000:
                indices = np.empty((300, k), np.uintp)
                distances = result(lib.collection_k_nearest, collection, lib.context_create(),
                                   k, systems, 300, indices, shape=(300, k))
                assert_array_equal(indices, order[:, :k])
                assert_array_equal(distances, np.take_along_axis(matrix, order[:, :k], 1))


if __name__ == "__main__":
    unittest.main()
