"""The affine-invariant metric, on covariances like those of EEG trials."""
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
