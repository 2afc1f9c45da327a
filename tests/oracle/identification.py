"""Identification against the definition, computed with NumPy's full eigendecomposition."""
import unittest

import nlds
import numpy as np

lib = nlds.load()
KERNELS = ["GEODESIC", "CHI2", "MDPA", "HIST", "LINEAR", "RBF"]


def gram_matrix(kernel, frames):
    if kernel == "LINEAR":
        return frames @ frames.T
    if kernel != "RBF":
        frames = frames / frames.sum(1, keepdims=True)
    a, b = frames[:, None], frames[None]
    return {
        "GEODESIC": lambda: np.sqrt(a * b).sum(2),
        "CHI2": lambda: np.exp(-((a - b) ** 2 / np.maximum(a + b, 1e-300)).sum(2) / 2),
        "MDPA": lambda: np.exp(-abs(a.cumsum(2) - b.cumsum(2)).sum(2)),
        "HIST": lambda: np.minimum(a, b).sum(2),
        "RBF": lambda: np.exp(-((a - b) ** 2).sum(2)),
    }[kernel]()


def by_definition(gram, order):
    count = len(gram)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(centring @ gram @ centring)
    values, vectors = values[::-1], vectors[:, ::-1]
    wanted = order = min(order, count - 2, int((values > 1e-10 * np.trace(gram)).sum()))

    def parts_a_tie(cut):
        return cut > 0 and values[cut - 1] - values[cut] <= 1e-6 * values[cut - 1]
    while parts_a_tie(order):
        order -= 1
    if order == 0:
        order = wanted
        while parts_a_tie(order):
            order += 1
    states = vectors[:, :order] * np.sqrt(values[:order])
    transition = states[1:].T @ np.linalg.pinv(states[:-1].T)
    radius = abs(np.linalg.eigvals(transition)).max()
    transition *= min(1, 0.9999 / radius)
    residuals = states[1:] - states[:-1] @ transition.T
    return dict(states=states, eigenvalues=values[:order], transition=transition, radius=radius,
                state_noise=residuals.T @ residuals / (count - 1),
                output_noise=values[order:].sum() / count)


def fetch(system, name, *shape):
    out = np.empty(shape)
    getattr(lib, "system_get_" + name)(system, out, out.size)
    return out


def oscillation(random, count, dimension, noise):
    phases = np.outer(np.arange(count), random.uniform(0.2, 1.2, 3)) + random.uniform(0, 6, 3)
    waves = np.hstack([np.cos(phases), np.sin(phases)]) @ random.normal(size=(6, dimension))
    return np.exp(0.3 * waves + noise * random.normal(size=waves.shape)) / np.sqrt(dimension)


class Identification(unittest.TestCase):
    def check(self, kernel, frames, order, tolerance=1e-9):
        count, dimension = frames.shape
        identifier = lib.identifier_create(lib.kernel_create(getattr(lib, "KERNEL_" + kernel)),
                                           order)
        system = lib.identifier_fit(identifier, None, dimension, frames, count)
        expected = by_definition(gram_matrix(kernel, frames), order)
        order = len(expected["eigenvalues"])
        self.assertEqual(lib.system_get_order(system), order)
        self.assertEqual(lib.system_was_scaled(system), expected["radius"] > 0.9999)

        def agree(actual, wanted, scale):
            np.testing.assert_allclose(actual, wanted, rtol=0, atol=tolerance * scale)
        largest = expected["eigenvalues"][0]
        agree(fetch(system, "eigenvalues", order), expected["eigenvalues"], largest)
        agree(lib.system_get_output_noise(system), expected["output_noise"], largest / count)

        # Signs, and the basis within a tie, are free: `turn` leads from our basis to NumPy's.
        states = fetch(system, "states", count, order)
        left, _, right = np.linalg.svd(states.T @ expected["states"])
        turn = left @ right
        agree(states @ turn, expected["states"], np.sqrt(largest))
        for name, scale in ("transition", 100), ("state_noise", largest / count):
            agree(turn.T @ fetch(system, name, order, order) @ turn, expected[name], scale)
        gain = fetch(system, "noise_gain", order, order)
        agree(turn.T @ gain @ gain @ turn, expected["state_noise"], largest / count)
        if kernel == "LINEAR":
            observation = fetch(system, "observation", dimension, order)
            agree(observation.T @ observation, np.eye(order), 1)
            agree((frames - frames.mean(0)) @ observation, states, np.sqrt(largest))

    def test_random_shapes(self):
        random = np.random.default_rng(1)
        for kernel in KERNELS * 40:
            count, dimension, order = random.integers([3, 2, 1], [90, 70, 13]).tolist()
            with self.subTest(kernel=kernel, count=count, dimension=dimension, order=order):
                self.check(kernel, oscillation(random, count, dimension, 0.2), order)

    def test_long_series(self):
        random = np.random.default_rng(2)
        for kernel, noise, order in zip(KERNELS, [0.1, 0.1, 3, 0.01, 1, 0.2], [5, 5, 3, 9, 5, 7]):
            with self.subTest(kernel=kernel):
                self.check(kernel, oscillation(random, 530, 12, noise), order)

    def test_long_and_wide_series(self):
        random = np.random.default_rng(3)
        for shape in (420, 390), (390, 421):
            self.check("LINEAR", oscillation(random, *shape, 0.1), 5)
            self.check("LINEAR", random.normal(size=shape), 5)

    def test_ties(self):
        for count in 24, 396:
            angles = 2 * np.pi * np.arange(count) / 12
            circle = np.exp(np.cos(angles[:, None] - 2 * np.pi * np.arange(12) / 12))
            turns = np.eye(12)[np.arange(count) % 12]
            for kernel in "GEODESIC", "CHI2", "HIST", "RBF":
                for frames, order in (circle, 1), (circle, 3), (circle, 4), (turns, 2):
                    with self.subTest(kernel=kernel, count=count, order=order):
                        self.check(kernel, frames, order)


if __name__ == "__main__":
    unittest.main()
