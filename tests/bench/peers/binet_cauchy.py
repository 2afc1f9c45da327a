"""The max-singular-value kernel between all pairs of 90 systems, set-up included."""
from functools import partial

import nlds
import numpy as np
from harness import Bench, Contest, row
from numpy.typing import NDArray

Array = NDArray[np.float64]

COUNT = 90
BINS = 32
DECAY = 0.9


def identify(bench: Bench, order: int) -> list[nlds.Handle]:
    """Geodesic systems of the clips' HOOF; with too few clips, of later and later starts too."""
    lib = bench.lib
    hoof = lib.hoof_create(BINS)
    identifier = lib.identifier_create(lib.kernel_create(lib.KERNEL_GEODESIC), order)
    series = []
    for _, flows in bench.clips(COUNT):
        series.append(np.empty((len(flows) - 1, BINS)))
        for flow, histogram in zip(flows[1:], series[-1]):
            lib.hoof_compute(hoof, None, flow, None, histogram, BINS, None)
    systems = []
    for start in range(COUNT):
        for frames in series:
            system = lib.identifier_fit(identifier, None, BINS, frames[start:], len(frames) - start)
            if lib.system_get_order(system) == order:
                systems.append(system)
            if len(systems) == COUNT:
                return systems
    raise ValueError(f"the clips do not give {COUNT} systems of order {order}")


def in_eigenbasis(transitions: Array, observations: Array, batch: int) -> Array:
    """The Stein equation is a division there. Only the upper triangle is computed, `batch` rows
    at a time, and the largest singular value comes from eigvalsh, which is faster than svd."""
    count, order, _ = transitions.shape
    eigenvalues, vectors = np.linalg.eig(transitions)
    inverses = np.linalg.inv(vectors)
    outputs = np.ascontiguousarray((observations @ vectors).transpose(0, 2, 1)).reshape(-1, BINS)
    values = np.empty((count, count))
    for first in range(0, count, batch):
        rest = count - first
        i, j = np.triu_indices(min(batch, rest), m=rest)
        overlaps = outputs[first * order:(first + batch) * order] @ outputs[first * order:].T
        solutions = overlaps.reshape(-1, order, rest, order)[i, :, j]
        i, j = i + first, j + first
        solutions /= 1 - DECAY * eigenvalues[i, :, None] * eigenvalues[j, None, :]
        p = np.ascontiguousarray((inverses[i].transpose(0, 2, 1) @ solutions @ inverses[j]).real)
        values[i, j] = values[j, i] = np.sqrt(np.linalg.eigvalsh(p @ p.transpose(0, 2, 1))[:, -1])
    return values


def all_pairs(order: int, bench: Bench) -> Contest:
    lib = bench.lib
    systems = identify(bench, order)
    transitions = np.empty((COUNT, order, order))
    observations = np.empty((COUNT, BINS, order))
    for system, transition, observation in zip(systems, transitions, observations):
        lib.system_get_transition(system, transition, transition.size)
        lib.system_get_observation(system, observation, observation.size)
    kernel = lib.binet_cauchy_create(lib.BINET_CAUCHY_MAX_SINGULAR_VALUE)
    values = np.empty((COUNT, COUNT))
    calls = {}

    def ours(context: nlds.Handle) -> Array:
        if context not in calls:
            calls[context] = lib.binet_cauchy_values.bind(
                kernel, context, systems, COUNT, systems, COUNT, values, values.size)
        calls[context]()
        return values

    peers = {f"NumPy in the eigenbasis, batches of {batch}":
             partial(in_eigenbasis, transitions, observations, batch) for batch in (2, 10)}
    return Contest(ours, peers, tolerance=1e-8, per=(COUNT * (COUNT + 1) // 2, "pair"))


for size, floor in (5, 15), (10, 10), (20, 7):
    row(f"pairs{size}", f"max singular value, all pairs of {COUNT} systems, order {size}",
        floor)(partial(all_pairs, size))
