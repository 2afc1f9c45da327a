"""Histograms of flow, kernels on frames, and dynamical systems."""
from dataclasses import dataclass
from typing import Iterable, Optional

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (Doubles, Indices, configured, context, doubles, filled, lib, member, nearest,
                      optional_doubles, real, series, two_sets)
from ._frames import flow_field, mask_of
from ._library import Handle


def hoof(flow: ArrayLike, bins: int = 32, *, bands: int = 1, least_length: float = 0,
         mask: Optional[ArrayLike] = None) -> Doubles:
    """The histogram of flow of height x width x 2; for a stack of such, one histogram a row."""
    fields = real("flow", flow)
    settings = configured("hoof", bins, bands=bands, least_length=least_length)
    selected = mask_of(mask)
    stack = fields if fields.ndim == 4 else fields[None]
    out = np.empty((len(stack), lib.hoof_get_size(settings)))
    for field, row in zip(stack, out):
        lib.hoof_compute(settings, context(), flow_field("flow", field), selected, row, row.size,
                         None)
    return out if fields.ndim == 4 else out.ravel()


def make_kernel(name: str, gamma: Optional[float], bands: Optional[int]) -> Handle:
    return configured("kernel", member("KERNEL", name), gamma=gamma, bands=bands)


def kernel_values(a: ArrayLike, b: Optional[ArrayLike] = None, *, kernel: str,
                  gamma: Optional[float] = None, bands: Optional[int] = None) -> Doubles:
    """A kernel between all rows: "geodesic", "chi2", "mdpa", "hist", "linear" or "rbf"."""
    first, second = two_sets(a, b, 2)
    return filled(lib.kernel_values, (len(first), len(second)), make_kernel(kernel, gamma, bands),
                  context(), first.shape[1], first, len(first), second, len(second))


def kernel_distances(a: ArrayLike, b: Optional[ArrayLike] = None, *, kernel: str,
                     bands: Optional[int] = None) -> Doubles:
    """The distance that belongs to a kernel of kernel_values(), between all rows."""
    first, second = two_sets(a, b, 2)
    return filled(lib.kernel_distances, (len(first), len(second)), make_kernel(kernel, None, bands),
                  context(), first.shape[1], first, len(first), second, len(second))


@dataclass(frozen=True)
class System:
    """x[t + 1] = A x[t] + v, and a frame's features are mean + C x[t] + w. See identify()."""

    handle: Handle

    @staticmethod
    def from_matrices(transition: ArrayLike, observation: ArrayLike, state_noise: ArrayLike, *,
                      output_noise: float = 0, mean: Optional[ArrayLike] = None,
                      first_state: Optional[ArrayLike] = None, kernel: str = "linear") -> "System":
        c = doubles("observation", observation, None, None)
        dimension, order = c.shape
        return System(lib.system_create(
            make_kernel(kernel, None, None), dimension, order,
            doubles("transition", transition, order, order), c,
            doubles("state_noise", state_noise, order, order), output_noise,
            optional_doubles("mean", mean, dimension),
            optional_doubles("first_state", first_state, order)))

    @property
    def order(self) -> int:
        return int(lib.system_get_order(self.handle))

    @property
    def dimension(self) -> int:
        return int(lib.system_get_dimension(self.handle))

    @property
    def transition(self) -> Doubles:
        """A."""
        return filled(lib.system_get_transition, (self.order, self.order), self.handle)

    @property
    def observation(self) -> Doubles:
        """C, which only the linear and geodesic kernels have."""
        rows = self.dimension * lib.system_get_delays(self.handle)
        return filled(lib.system_get_observation, (rows, self.order), self.handle)

    @property
    def mean(self) -> Doubles:
        rows = self.dimension * lib.system_get_delays(self.handle)
        return filled(lib.system_get_mean, (rows,), self.handle)

    @property
    def state_noise(self) -> Doubles:
        """Q, the covariance of v."""
        return filled(lib.system_get_state_noise, (self.order, self.order), self.handle)

    @property
    def output_noise(self) -> float:
        """The variance of w, summed over the features."""
        return float(lib.system_get_output_noise(self.handle))

    @property
    def states(self) -> Doubles:
        count = max(lib.system_get_frame_count(self.handle), 1)
        return filled(lib.system_get_states, (count, self.order), self.handle)

    def forecast(self, count: int, recent: Optional[ArrayLike] = None) -> Doubles:
        """The frames that follow the system's own series, or `recent`."""
        past = np.empty(0) if recent is None else series("recent", recent, self.dimension)
        return filled(lib.system_forecast, (count, self.dimension), self.handle, context(), past,
                      len(past), count)

    def synthesize(self, count: int, *, seed: int = 0, output_noise: bool = False) -> Doubles:
        """A random series from the model."""
        return filled(lib.system_synthesize, (count, self.dimension), self.handle, context(), seed,
                      output_noise, count)


def identify(sequences: Iterable[ArrayLike], order: int = 5, *, kernel: str = "linear",
             gamma: Optional[float] = None, bands: Optional[int] = None, delays: int = 1,
             delay_step: int = 1) -> list[System]:
    """One system for each sequence of time x channels."""
    if isinstance(sequences, np.ndarray) and sequences.ndim == 2:
        raise ValueError("a matrix could be one sequence or many: pass [matrix] or list(matrix)")
    tables: list[Doubles] = []
    for i, sequence in enumerate(sequences):
        tables.append(series(f"sequence {i}", sequence, tables[0].shape[1] if tables else None))
    identifier = configured("identifier", make_kernel(kernel, gamma, bands), order, delays=delays,
                            delay_step=delay_step)
    handles: list[Handle] = []
    if tables:
        lengths = np.array([len(table) for table in tables], np.uintp)
        lib.identifier_fit_many(identifier, context(), tables[0].shape[1], tables, lengths,
                                len(tables), handles, len(tables))
    return [System(handle) for handle in handles]


def make_measure(name: str, decay: Optional[float]) -> Optional[Handle]:
    """A Binet-Cauchy kernel, or None for Martin's distance."""
    if name != "martin":
        return configured("binet_cauchy", member("BINET_CAUCHY", name), decay=decay)
    if decay is not None:
        raise ValueError("the Martin distance has no decay")
    return None


def system_distances(a: Iterable[System], b: Optional[Iterable[System]] = None, *,
                     measure: str = "noise", decay: Optional[float] = None) -> Doubles:
    """All distances, by "noise", "frobenius", "trace", "max_singular_value" or "martin"."""
    first = [system.handle for system in a]
    second = first if b is None else [system.handle for system in b]
    kernel = make_measure(measure, decay)
    arguments = context(), first, len(first), second, len(second)
    if kernel is None:
        return filled(lib.martin_distances, (len(first), len(second)), *arguments)
    return filled(lib.binet_cauchy_distances, (len(first), len(second)), kernel, *arguments)


def nearest_systems(queries: Iterable[System], candidates: Iterable[System], k: int = 1, *,
                    measure: str = "noise", decay: Optional[float] = None
                    ) -> tuple[Indices, Doubles]:
    """The indices and distances of each query's k nearest candidates, nearest first."""
    asked = [system.handle for system in queries]
    known = [system.handle for system in candidates]
    kernel = make_measure(measure, decay)
    collection = (lib.collection_create_martin(context(), known, len(known)) if kernel is None
                  else lib.collection_create(kernel, context(), known, len(known)))
    return nearest(lib.collection_k_nearest, (len(asked), k), collection, context(), k, asked,
                   len(asked))
