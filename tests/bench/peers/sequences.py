"""SequenceClassifier, from arrays to labels, against dynamic time warping in peers/sequences.c."""
from unittest import mock

import nlds
import numpy as np
from harness import Contest, row


def gestures(random, count, length, channels):
    """Six smooth shapes, each performed at an uneven pace, with noise."""
    labels = np.arange(count) % 6
    amplitudes, phases = random.normal(size=(2, 6, 3, 1, channels))
    evenly = np.linspace(0, 1, length)
    times = evenly + random.uniform(-0.1, 0.1, (count, 1)) * np.sin(np.pi * evenly)
    angles = 2 * np.pi * np.arange(1, 4)[:, None, None] * times[:, None, :, None]
    shapes = (amplitudes[labels] * np.sin(angles + 3 * phases[labels])).sum(axis=1)
    return shapes + random.normal(0, 0.3, shapes.shape), labels


def contest(bench, known, asked, length, channels):
    X, y = gestures(bench.random, known + asked, length, channels)
    planar, work = np.ascontiguousarray(X.swapaxes(1, 2)), np.empty(2 * length)
    stages = bench.stages()
    searches = [stages.nearest_by_warping.bind(query, planar, known, channels, length, work)
                for query in planar[known:]]

    def ours(context):
        with mock.patch("nlds._classifiers.context", lambda: context):
            return nlds.SequenceClassifier().fit(X[:known], y[:known]).predict(X[known:])

    return Contest(ours, {"1-NN DTW in C": lambda: y[[search() for search in searches]]},
                   tolerance=0.02, difference=lambda a, b: np.mean(a != b))


@row("sequences", "fit 180 and predict 180 sequences, 51 x 24", floor=3)
def many_channels(bench):
    return contest(bench, 180, 180, 51, 24)


@row("sequences-long", "fit 50 and predict 150 sequences, 150 x 1", floor=3)
def one_channel(bench):
    return contest(bench, 50, 150, 150, 1)
