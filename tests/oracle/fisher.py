"""Gaussian mixtures and whitening against scikit-learn, and Fisher vectors against NumPy."""
import unittest
import warnings

import nlds
import numpy as np
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

lib = nlds.load()


def contexts():
    for level in range(lib.context_get_simd(None) + 1):
        context = lib.context_create()
        lib.context_set_simd(context, level)
        yield context


def clusters(seed, count, dimension, groups, spacing):
    random = np.random.default_rng(seed)
    centres = spacing * random.normal(size=(groups, dimension))
    deviations = random.uniform(0.5, 1.5, (groups, dimension))
    labels = random.integers(groups, size=count)
    return centres[labels] + deviations[labels] * random.normal(size=(count, dimension))


def result(call, *arguments, shape):
    out = np.empty(shape)
    call(*arguments, out, out.size)
    return out


def parts(mixture):
    shape = lib.mixture_get_gaussian_count(mixture), lib.mixture_get_dimension(mixture)
    return (result(lib.mixture_get_weights, mixture, shape=shape[0]),
            result(lib.mixture_get_means, mixture, shape=shape),
            result(lib.mixture_get_variances, mixture, shape=shape))


def fit(context, points, gaussians, passes=100, tolerance=1e-3):
    fitter = lib.mixture_fitter_create()
    lib.mixture_fitter_set_gaussian_count(fitter, gaussians)
    lib.mixture_fitter_set_max_passes(fitter, passes)
    lib.mixture_fitter_set_tolerance(fitter, tolerance)
    return lib.mixture_fitter_fit(fitter, context, points.shape[1], points, len(points))


def log_densities(context, mixture, points):
    return result(lib.mixture_log_densities, mixture, context, points, len(points),
                  shape=len(points))


def fisher_vector(points, weights, means, variances, least_posterior):
    residuals = (points[:, None] - means) / np.sqrt(variances)
    logarithms = np.log(weights) - (residuals ** 2 + np.log(variances)).sum(2) / 2
    posteriors = np.exp(logarithms - logarithms.max(1, keepdims=True))
    posteriors /= posteriors.sum(1, keepdims=True)
    posteriors[posteriors < least_posterior] = 0
    shares = posteriors[:, :, None] / np.sqrt(weights)[:, None]
    vector = np.ravel([(shares * residuals).mean(0),
                       (shares * (residuals ** 2 - 1)).mean(0) / np.sqrt(2)])
    vector = np.sign(vector) * np.sqrt(abs(vector))
    return vector / np.linalg.norm(vector)


class Mixtures(unittest.TestCase):
    def test_passes_from_one_start_go_where_scikit_learns_do(self):
        for context in contexts():
            for dimension, gaussians in [(1, 2), (5, 3), (19, 17)]:
                points = clusters(dimension, 4000, dimension, gaussians, 1) * 30 + 100
                weights, means, variances = parts(fit(context, points, gaussians, passes=0))
                peer = GaussianMixture(gaussians, covariance_type="diag", reg_covar=0, tol=0,
                                       max_iter=6, init_params="random", weights_init=weights,
                                       means_init=means, precisions_init=1 / variances)
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    peer.fit(points)
                weights, means, variances = parts(fit(context, points, gaussians, 6, 0))
                assert_allclose(weights, peer.weights_, rtol=2e-3)
                assert_allclose(means, peer.means_, atol=30 * 2e-3)
                assert_allclose(variances, peer.covariances_, rtol=5e-3)

    def test_default_fits_are_as_likely_as_scikit_learns(self):
        """Either may find the better local optimum: a single gain varies by about 0.02."""
        gains = []
        for seed in range(12):
            points = clusters(seed, 3000, 6, 12, 1)
            peer = GaussianMixture(12, covariance_type="diag", random_state=seed).fit(points)
            gains.append(log_densities(None, fit(None, points, 12), points).mean()
                         - peer.score(points))
        self.assertGreater(np.mean(gains), -0.02)

    def test_posteriors_and_densities_of_a_given_mixture(self):
        points = clusters(0, 1700, 7, 20, 1) * np.logspace(-3, 3, 7)
        peer = GaussianMixture(20, covariance_type="diag", reg_covar=1e-9, random_state=0)
        peer.fit(points)
        mixture = lib.mixture_create(7, peer.weights_, peer.means_, peer.covariances_, 20)
        for ours, theirs in zip(parts(mixture), [peer.weights_, peer.means_, peer.covariances_]):
            assert_allclose((ours - theirs) / abs(theirs).max(0), 0, atol=1e-6)
        for context in contexts():
            assert_allclose(log_densities(context, mixture, points), peer.score_samples(points),
                            atol=3e-5)
            assert_allclose(result(lib.mixture_posteriors, mixture, context, points, len(points),
                                   shape=(len(points), 20)), peer.predict_proba(points), atol=1e-5)


class FisherVectors(unittest.TestCase):
    def test_whitening_and_vectors(self):
        points = clusters(1, 5000, 30, 9, 1) * np.linspace(1, 3, 30) + 1e6
        fitter = lib.fisher_fitter_create()
        lib.fisher_fitter_set_component_count(fitter, 11)
        lib.fisher_fitter_set_gaussian_count(fitter, 7)
        peer = PCA(11, whiten=True, svd_solver="full").fit_transform(points)
        peer /= peer.std(0)
        for context in contexts():
            encoder = lib.fisher_fitter_fit(fitter, context, 30, points, len(points))
            mean = result(lib.fisher_encoder_get_mean, encoder, shape=30)
            whitening = result(lib.fisher_encoder_get_whitening, encoder, shape=(30, 11))
            whitened = (points - mean) @ whitening
            assert_allclose(whitened * np.sign((whitened * peer).sum(0)), peer, atol=1e-4)
            mixture = parts(lib.fisher_encoder_copy_mixture(encoder))
            for count in [1, 100, 3500]:
                ours = result(lib.fisher_encoder_encode, encoder, context, points, count,
                              shape=2 * 7 * 11)
                assert_allclose(ours, fisher_vector(whitened[:count], *mixture, 1e-4), atol=2e-4)
                self.assertGreater(ours @ fisher_vector(whitened[:count], *mixture, 0), 0.999)


if __name__ == "__main__":
    unittest.main()
