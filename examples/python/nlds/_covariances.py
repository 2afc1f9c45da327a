"""Covariance matrices: estimates, Log-Euclidean descriptors and the affine-invariant metric."""
import math
from typing import Iterable, Optional

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (Doubles, configured, context, doubles, filled, lib, member, optional_doubles,
                      series, two_sets)


def squares(name: str, value: ArrayLike) -> Doubles:
    array = doubles(name, value, None, None, None)
    return doubles(name, array, None, array.shape[2], array.shape[2])


def covariances(windows: Iterable[ArrayLike], shrinkage: str = "none") -> Doubles:
    """count x d x d, from windows of time x d. The shrinkage may be "ledoit_wolf" or "oas"."""
    tables: list[Doubles] = []
    for i, window in enumerate(windows):
        tables.append(series(f"window {i}", window, tables[0].shape[1] if tables else None))
    if not tables:
        raise ValueError("there are no windows")
    lengths = np.array([len(table) for table in tables], np.uintp)
    d = tables[0].shape[1]
    if isinstance(windows, np.ndarray) and windows.dtype == np.float64:
        samples = series("windows", windows.reshape(lengths.sum(), d))  # spares a copy
    else:
        samples = np.concatenate(tables)
    logcov = configured("logcov", d, shrinkage=member("SHRINKAGE", shrinkage))
    return filled(lib.logcov_estimate_covariances, (len(tables), d, d), logcov, context(), samples,
                  len(samples), np.cumsum(lengths) - lengths, lengths, len(tables))


def to_descriptors(matrices: ArrayLike, reference: Optional[ArrayLike] = None, *,
                   ridge: float = 0, floor: float = 0) -> Doubles:
    """count x d (d + 1) / 2: Log-Euclidean descriptors, or those at a reference matrix."""
    given = squares("matrices", matrices)
    count, d, _ = given.shape
    logcov = configured("logcov", d, ridge=ridge, floor=floor)
    shape = count, lib.logcov_get_size(logcov)
    if reference is None:
        return filled(lib.logcov_from_covariances, shape, logcov, context(), given, count)
    return filled(lib.logcov_to_tangent, shape, logcov, context(),
                  doubles("reference", reference, d, d), given, count)


def from_descriptors(descriptors: ArrayLike, reference: Optional[ArrayLike] = None) -> Doubles:
    """count x d x d: the way back from to_descriptors()."""
    given = doubles("descriptors", descriptors, None, None)
    count, size = given.shape
    d = math.isqrt(2 * size)
    if d * (d + 1) != 2 * size:
        raise ValueError(f"a descriptor has d (d + 1) / 2 numbers, but these have {size}")
    logcov = lib.logcov_create(d)
    if reference is None:
        return filled(lib.logcov_to_covariances, (count, d, d), logcov, context(), given, count)
    return filled(lib.logcov_from_tangent, (count, d, d), logcov, context(),
                  doubles("reference", reference, d, d), given, count)


def affine_distances(a: ArrayLike, b: Optional[ArrayLike] = None, *, ridge: float = 0,
                     floor: float = 0) -> Doubles:
    """The affine-invariant distance from each matrix of `a` to each of `b`, or of `a` itself."""
    first, second = two_sets(a, b, 3)
    logcov = configured("logcov", squares("a", first).shape[1], ridge=ridge, floor=floor)
    return filled(lib.logcov_affine_distances, (len(first), len(second)), logcov, context(), first,
                  len(first), second, len(second))


def affine_mean(matrices: ArrayLike, weights: Optional[ArrayLike] = None, *, ridge: float = 0,
                floor: float = 0) -> Doubles:
    """The affine-invariant (Riemannian) mean of count x d x d matrices."""
    given = squares("matrices", matrices)
    count, d, _ = given.shape
    return filled(lib.logcov_affine_mean, (d, d), configured("logcov", d, ridge=ridge, floor=floor),
                  context(), given, count, optional_doubles("weights", weights, count))
