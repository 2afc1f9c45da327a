"""The exact Earth Mover's Distance, between signatures and between sets of points."""
from dataclasses import dataclass
from typing import Iterable, Optional

from numpy.typing import ArrayLike

from ._arrays import (Doubles, Indices, context, doubles, filled, lib, member, nearest,
                      optional_doubles, series)
from ._library import Handle


def make_problem(a: ArrayLike, b: ArrayLike, ground: ArrayLike) -> tuple[Handle, Doubles, Doubles]:
    costs = doubles("ground", ground, None, None)
    rows, columns = costs.shape
    first = doubles("the first set of signatures", a, None, rows)
    second = doubles("the second set of signatures", first if b is a else b, None, columns)
    return lib.emd_create(costs, rows, columns), first, second


def emd_distances(a: ArrayLike, b: Optional[ArrayLike] = None, *, ground: ArrayLike) -> Doubles:
    """All distances between signatures, one a row, under a matrix of costs between their words."""
    emd, first, second = make_problem(a, a if b is None else b, ground)
    return filled(lib.emd_distances, (len(first), len(second)), emd, context(), first, len(first),
                  second, len(second))


def nearest_signatures(queries: ArrayLike, candidates: ArrayLike, k: int = 1, *,
                       ground: ArrayLike) -> tuple[Indices, Doubles]:
    """The indices and distances of each query's k nearest candidates, nearest first."""
    emd, asked, known = make_problem(queries, candidates, ground)
    return nearest(lib.emd_k_nearest, (len(asked), k), emd, context(), k, asked, len(asked), known,
                   len(known))


@dataclass(init=False)
class PointSet:
    """Points, one a row, with a weight each. Without weights, each has 1 / count."""

    handle: Handle

    def __init__(self, points: ArrayLike, weights: Optional[ArrayLike] = None) -> None:
        table = series("points", points)
        self.handle = lib.point_set_create(table.shape[1], table, len(table),
                                           optional_doubles("weights", weights, len(table)))


def point_set_distances(a: Iterable[PointSet], b: Optional[Iterable[PointSet]] = None, *,
                        cost: str = "euclidean") -> Doubles:
    """All distances, under the cost "euclidean", "manhattan", "chebyshev" or "squared"."""
    first = [points.handle for points in a]
    second = first if b is None else [points.handle for points in b]
    return filled(lib.point_set_distances, (len(first), len(second)), context(),
                  member("POINT_COST", cost), first, len(first), second, len(second))


def nearest_point_sets(queries: Iterable[PointSet], candidates: Iterable[PointSet], k: int = 1, *,
                       cost: str = "euclidean") -> tuple[Indices, Doubles]:
    """The indices and distances of each query's k nearest candidates, nearest first."""
    asked = [points.handle for points in queries]
    known = [points.handle for points in candidates]
    return nearest(lib.point_set_k_nearest, (len(asked), k), context(), member("POINT_COST", cost),
                   k, asked, len(asked), known, len(known))
