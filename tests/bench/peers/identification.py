"""Identification of one series. The peer solves for the leading eigenvectors alone, uses the
feature map of the geodesic kernel, and calls LAPACK without SciPy's checks."""
import ctypes
from typing import Any, Callable

import nlds
import numpy as np
from harness import Bench, Contest, row
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
Answer = tuple[Matrix, Matrix, Matrix, float]  # the states, A, Q and r
Solver = Callable[[Matrix], tuple[Matrix, Matrix]]  # leading eigenpairs, largest first
FRAMES, BINS, ORDER = 60, 32, 5


def histogram_series(bench: Bench) -> Matrix:
    flows = np.concatenate([flow[1:] for _, flow in bench.clips(3)])[:FRAMES]
    hoof = bench.lib.hoof_create(BINS)
    series = np.empty((FRAMES, BINS))
    for flow, histogram in zip(flows, series, strict=True):
        bench.lib.hoof_compute(hoof, None, flow, None, histogram, BINS, None)
    return series


def solvers() -> dict[str, Solver]:
    from scipy.linalg.lapack import dsyevr

    def numpy_eigh(gram: Matrix) -> tuple[Matrix, Matrix]:
        values, vectors = np.linalg.eigh(gram)
        return values[:-ORDER - 1:-1], vectors[:, :-ORDER - 1:-1]

    def scipy_subset(gram: Matrix) -> tuple[Matrix, Matrix]:
        values, vectors, *_ = dsyevr(gram.T, range="I", il=len(gram) - ORDER + 1, iu=len(gram))
        return values[ORDER - 1::-1], vectors[:, ::-1]
    return {"NumPy eigh": numpy_eigh, "SciPy dsyevr": scipy_subset}


def dynamics(states: Matrix, left_over: float) -> Answer:
    from scipy.linalg.lapack import dgeev, dposv
    earlier, later = states[:-1], states[1:]
    transposed = dposv(earlier.T @ earlier, earlier.T @ later)[1]
    real, imaginary, *_ = dgeev(transposed, compute_vl=0, compute_vr=0)
    transposed *= min(1.0, 0.9999 / np.hypot(real, imaginary).max())
    residuals = later - earlier @ transposed
    return states, transposed.T, residuals.T @ residuals / (FRAMES - 1), left_over / FRAMES


def geodesic_peer(series: Matrix, solve: Solver) -> Answer:
    features = np.sqrt(series / series.sum(1, keepdims=True))
    features -= features.sum(0) / FRAMES
    gram = features.T @ features
    values, vectors = solve(gram)
    return dynamics(features @ vectors, gram.trace() - values.sum())


def chi2_peer(series: Matrix, solve: Solver, chi2_loop: Callable[..., None]) -> Answer:
    scaled = series / series.sum(1, keepdims=True)
    gram = np.empty((FRAMES, FRAMES))
    chi2_loop(scaled, scaled, gram)
    gram = np.exp(0.5 * gram)
    means = gram.sum(0) / FRAMES
    gram -= means
    gram -= (means - means.sum() / FRAMES)[:, None]
    values, vectors = solve(gram)
    return dynamics(vectors * np.sqrt(values), gram.trace() - values.sum())


def contest(bench: Bench, kernel_type: int, peer: Callable[[Matrix, Solver], Answer]) -> Contest:
    lib = bench.lib
    series = histogram_series(bench)
    identifier = lib.identifier_create(lib.kernel_create(kernel_type), ORDER)
    system = ctypes.c_void_p()
    destroy = lib.system_destroy.bind(system)
    fits: dict[nlds.Handle, Callable[[], Any]] = {}

    def ours(context: nlds.Handle) -> None:
        if context not in fits:
            fits[context] = lib.identifier_fit.bind(identifier, context, BINS, series, FRAMES,
                                                    ctypes.byref(system))
        destroy()
        fits[context]()

    def difference(_: None, theirs: Answer) -> float:
        states, transition, noise = (np.empty_like(part, order="C") for part in theirs[:3])
        lib.system_get_states(system, states, states.size)
        lib.system_get_transition(system, transition, transition.size)
        lib.system_get_state_noise(system, noise, noise.size)
        signs = np.sign((states * theirs[0]).sum(0))
        flips = np.outer(signs, signs)
        answer = (states * signs, transition * flips, noise * flips,
                  lib.system_get_output_noise(system))
        return max(float(np.max(np.abs(a - b)) / np.max(np.abs(b))) for a, b in zip(answer, theirs))

    def using(solve: Solver) -> Callable[[], Answer]:
        return lambda: peer(series, solve)
    return Contest(ours, {name: using(solve) for name, solve in solvers().items()},
                   difference=difference)


@row("identify-geodesic", "identification, 60 frames, order 5, geodesic", floor=2)
def geodesic(bench: Bench) -> Contest:
    return contest(bench, bench.lib.KERNEL_GEODESIC, geodesic_peer)


@row("identify-chi2", "identification, 60 frames, order 5, chi2", floor=2)
def chi2(bench: Bench) -> Contest:
    from sklearn.metrics._pairwise_fast import _chi2_kernel_fast
    return contest(bench, bench.lib.KERNEL_CHI2,
                   lambda series, solve: chi2_peer(series, solve, _chi2_kernel_fast))
