"""Covariances like those of EEG trials, their logarithms and the affine-invariant metric."""
from functools import partial

import nlds
import numpy as np
from harness import Contest, row


def trial_covariances(random, count, channels):
    """Sources of unlike and varying strength, mixed into the channels and sampled 500 times."""
    strengths = np.exp(random.normal(size=(channels, 1)) +
                       0.5 * random.normal(size=(count, channels, 1)))
    sources = strengths * random.normal(size=(count, channels, 500))
    trials = random.normal(size=(channels, channels)) @ sources
    return trials @ trials.swapaxes(1, 2) / 500


@row("affine-mean", "affine-invariant mean of 288 matrices, 22 x 22", floor=3)
def affine_mean(bench):
    from pyriemann.geometry.mean import mean_riemann

    lib = bench.lib
    covariances = trial_covariances(bench.random, 288, 22)
    logcov, out = lib.logcov_create(22), np.empty((22, 22))

    def ours(context):
        lib.logcov_affine_mean(logcov, context, covariances, 288, None, out, out.size)
        return out

    # The peer stops at a gradient of 1e-8, and we at 1e-9.
    return Contest(ours, {"pyRiemann": lambda: mean_riemann(covariances)}, tolerance=1e-7)


def from_python(bench, call):
    def ours(context):
        bench.follow(context)
        return call()

    return ours


def affine_distances(channels, bench):
    from pyriemann.geometry.distance import pairwise_distance

    a, b = np.split(trial_covariances(bench.random, 32, channels), 2)
    return Contest(from_python(bench, lambda: nlds.affine_distances(a, b)),
                   {"pyRiemann": lambda: pairwise_distance(a, b, metric="riemann")},
                   tolerance=1e-6, per=(len(a) * len(b), "pair"))


def logarithms(channels, bench):
    from pyriemann.geometry.base import logm
    from pyriemann.geometry.tangentspace import upper

    matrices = trial_covariances(bench.random, 32, channels)
    return Contest(from_python(bench, lambda: nlds.to_descriptors(matrices)),
                   {"pyRiemann": lambda: upper(logm(matrices))},
                   tolerance=1e-6, per=(len(matrices), "matrix"))


def sample_covariances(channels, bench):
    trials = bench.random.normal(size=(32, 500, channels))

    def centred_products():
        centred = trials - trials.mean(axis=1, keepdims=True)
        return centred.swapaxes(1, 2) @ centred / 499

    return Contest(from_python(bench, lambda: nlds.covariances(trials)),
                   {"NumPy centred product": centred_products}, per=(len(trials), "matrix"))


for size in [32, 64, 128]:
    row(f"affine-distances-{size}", f"affine-invariant distances, 16 by 16 of {size} x {size}",
        floor=1.5)(partial(affine_distances, size))
# The peers keep AVX-512 when we are held to AVX2, and these jobs are mostly matrix products.
for size in [64, 128]:
    row(f"logarithms-{size}", f"{size} x {size} logarithm", floor=0.9)(partial(logarithms, size))
row("covariances-128", "covariance of 500 x 128", floor=0.8)(partial(sample_covariances, 128))
