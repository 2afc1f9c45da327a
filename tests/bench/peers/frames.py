"""HOOF, and distances between histograms."""
import functools
from typing import Callable

import nlds
import numpy as np
from harness import Bench, Contest, row
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

BINS = 32
COUNT = 2000


@row("hoof", "HOOF, 32 bins", floor=4, environment="system")
def hoof(bench: Bench) -> Contest:
    import cv2

    lib = bench.lib
    settings = lib.hoof_create(BINS)
    fields = [np.array(flow[len(flow) // 2]) for _, flow in bench.clips(10)]
    histograms = np.empty((len(fields), BINS))

    @functools.cache
    def calls(context: nlds.Handle) -> list[Callable[[], object]]:
        return [lib.hoof_compute.bind(settings, context, field, None, histogram, BINS, None)
                for field, histogram in zip(fields, histograms)]

    def ours(context: nlds.Handle) -> Matrix:
        for call in calls(context):
            call()
        return histograms

    # The peer is given planes, which it prefers, and allocates no large array while it is timed.
    planes = [cv2.split(field) for field in fields]
    kinds = np.float32, np.float32, np.intp, np.float64
    buffers = {u.shape: [np.empty(u.shape, kind) for kind in kinds] for u, _ in planes}

    def opencv() -> Matrix:
        out = np.empty((len(planes), BINS))
        for histogram, (u, v) in zip(out, planes):
            length, angle, index, weight = buffers[u.shape]
            cv2.cartToPolar(v, u, length, angle)
            angle *= np.float32(BINS / np.pi)
            index[:], weight[:] = angle, length
            # Measured from straight down, a full turn folds onto the bins once counted.
            turn = np.bincount(index.ravel(), weight.ravel(), 2 * BINS + 1)
            histogram[:] = turn[BINS - 1::-1] + turn[BINS:2 * BINS]
            histogram[-1] += turn[2 * BINS]
            histogram /= histogram.sum()
        return out

    # OpenCV's angles are good to about 0.3 degrees, so some vectors change bins.
    return Contest(ours, {"cartToPolar + bincount": opencv}, tolerance=0.02,
                   per=(sum(field[..., 0].size for field in fields), "pixel"))


def histogram_contest(bench: Bench, kernel_type: int, peer_name: str,
                      peer: Callable[[Matrix, Matrix, Matrix], Matrix]) -> Contest:
    lib = bench.lib
    kernel = lib.kernel_create(kernel_type)
    a, b = bench.random.dirichlet(np.ones(BINS), (2, COUNT))
    out, peer_out = np.empty((2, COUNT, COUNT))

    def ours(context: nlds.Handle) -> Matrix:
        lib.kernel_distances(kernel, context, BINS, a, COUNT, b, COUNT, out, out.size)
        return out

    return Contest(ours, {peer_name: lambda: peer(a, b, peer_out)}, tolerance=1e-13)


@row("chi2", "chi2 distances, 2000 x 2000 x 32", floor=7)
def chi2(bench: Bench) -> Contest:
    # The compiled loop under additive_chi2_kernel, without its checks and allocation.
    from sklearn.metrics._pairwise_fast import _chi2_kernel_fast

    def peer(a: Matrix, b: Matrix, out: Matrix) -> Matrix:
        _chi2_kernel_fast(a, b, out)
        out *= -0.5
        return out

    return histogram_contest(bench, bench.lib.KERNEL_CHI2, "scikit-learn", peer)


@row("hist", "HIST distances, 2000 x 2000 x 32", floor=3.5)
def hist(bench: Bench) -> Contest:
    from scipy.spatial.distance import cdist

    return histogram_contest(bench, bench.lib.KERNEL_HIST, "SciPy cdist",
                             lambda a, b, out: cdist(a / 2, b / 2, "cityblock", out=out))


@row("mdpa", "MDPA distances, 2000 x 2000 x 32", floor=3.5)
def mdpa(bench: Bench) -> Contest:
    from scipy.spatial.distance import cdist

    return histogram_contest(
        bench, bench.lib.KERNEL_MDPA, "SciPy cdist",
        lambda a, b, out: cdist(a.cumsum(axis=1), b.cumsum(axis=1), "cityblock", out=out))
