"""Pooling a set of points: codebooks, Gaussian mixtures and Fisher vectors."""
from dataclasses import dataclass
from typing import Optional

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Doubles, Indices, configured, context, doubles, filled, lib
from ._library import Handle


def fit(kind: str, points: ArrayLike, **settings: Optional[float]) -> Handle:
    table = doubles("points", points, None, None)
    fitted: Handle = getattr(lib, f"{kind}_fit")(configured(kind, **settings), context(),
                                                 table.shape[1], table, len(table))
    return fitted


@dataclass(frozen=True)
class Codebook:
    """Words from k-means. Points are the rows of a matrix."""

    handle: Handle

    @staticmethod
    def fit(points: ArrayLike, words: int = 300, *, seed: int = 0,
            max_passes: Optional[int] = None) -> "Codebook":
        return Codebook(fit("kmeans", points, word_count=words, seed=seed, max_passes=max_passes))

    @property
    def shape(self) -> tuple[int, int]:
        return lib.codebook_get_word_count(self.handle), lib.codebook_get_dimension(self.handle)

    @property
    def words(self) -> Doubles:
        return filled(lib.codebook_get_words, self.shape, self.handle)

    def assign(self, points: ArrayLike) -> Indices:
        """Each point's nearest word."""
        table = doubles("points", points, None, self.shape[1])
        out = np.empty(len(table), np.uintp)
        lib.codebook_assign(self.handle, context(), table, len(table), out, out.size)
        return out.astype(np.intp)

    def signature(self, points: ArrayLike) -> Doubles:
        """The share of the points on each word."""
        table = doubles("points", points, None, self.shape[1])
        return filled(lib.codebook_signature, self.shape[:1], self.handle, context(), table,
                      len(table))


@dataclass(frozen=True)
class Mixture:
    """Gaussians with diagonal covariances."""

    handle: Handle

    @staticmethod
    def fit(points: ArrayLike, gaussians: int = 64, *, seed: int = 0,
            least_variance: Optional[float] = None, max_passes: Optional[int] = None,
            tolerance: Optional[float] = None) -> "Mixture":
        return Mixture(fit("mixture_fitter", points, gaussian_count=gaussians, seed=seed,
                           least_variance=least_variance, max_passes=max_passes,
                           tolerance=tolerance))

    @property
    def shape(self) -> tuple[int, int]:
        return lib.mixture_get_gaussian_count(self.handle), lib.mixture_get_dimension(self.handle)

    @property
    def weights(self) -> Doubles:
        return filled(lib.mixture_get_weights, self.shape[:1], self.handle)

    @property
    def means(self) -> Doubles:
        return filled(lib.mixture_get_means, self.shape, self.handle)

    @property
    def variances(self) -> Doubles:
        return filled(lib.mixture_get_variances, self.shape, self.handle)

    def posteriors(self, points: ArrayLike) -> Doubles:
        """The probability that each point comes from each Gaussian."""
        table = doubles("points", points, None, self.shape[1])
        return filled(lib.mixture_posteriors, (len(table), self.shape[0]), self.handle, context(),
                      table, len(table))

    def log_densities(self, points: ArrayLike) -> Doubles:
        table = doubles("points", points, None, self.shape[1])
        return filled(lib.mixture_log_densities, (len(table),), self.handle, context(), table,
                      len(table))


@dataclass(frozen=True)
class FisherEncoder:
    """Whitened principal components, and a mixture on them."""

    handle: Handle

    @staticmethod
    def fit(points: ArrayLike, gaussians: int = 64, *, components: int = 48, seed: int = 0,
            least_variance: Optional[float] = None) -> "FisherEncoder":
        return FisherEncoder(fit("fisher_fitter", points, gaussian_count=gaussians, seed=seed,
                                 component_count=components, least_variance=least_variance))

    def encode(self, points: ArrayLike) -> Doubles:
        """One vector of length 1 for the whole set."""
        table = doubles("points", points, None, lib.fisher_encoder_get_dimension(self.handle))
        return filled(lib.fisher_encoder_encode, (lib.fisher_encoder_get_size(self.handle),),
                      self.handle, context(), table, len(table))
