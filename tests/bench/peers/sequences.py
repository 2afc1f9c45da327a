"""SequenceClassifier, from arrays to labels, against dynamic time warping in peers/sequences.c."""
from unittest import mock

import nlds
import numpy as np
from harness import Contest, row


def gestures(random, count, length, channels):
    """Six variants of one smooth shape, each performed in its own way and pace, with noise.

    They overlap as real gestures do. Classes that lie far apart would let the peer skip most work.
    """
    labels = np.arange(count) % 6
    size = 3, 1, channels
    amplitudes = (random.normal(size=size) + 0.4 * random.normal(size=(6, *size))[labels]
                  + 0.4 * random.normal(size=(count, *size)))
    evenly = np.linspace(0, 1, length)
    times = evenly + random.uniform(-0.1, 0.1, (count, 1)) * np.sin(np.pi * evenly)
    angles = 2 * np.pi * np.arange(1, 4)[:, None, None] * times[:, None, :, None]
    shapes = (amplitudes * np.sin(angles + random.uniform(0, 7, size))).sum(axis=1)
    return shapes + random.normal(0, 0.05, shapes.shape), labels


def contest(bench, known, asked, length, channels):
    X, y = gestures(bench.random, known + asked, length, channels)
    planar, work = np.ascontiguousarray(X.swapaxes(1, 2)), np.empty(2 * length)
    stages = bench.stages()
    searches = [stages.nearest_by_warping.bind(query, planar, known, channels, length, work)
                for query in planar[known:]]

    def ours(context):
        with mock.patch("nlds._classifiers.context", lambda: context):
            return nlds.SequenceClassifier().fit(X[:known], y[:known]).predict(X[known:])

    def extra_mistakes(our_labels, peer_labels):
        return max(np.mean(our_labels != y[known:]) - np.mean(peer_labels != y[known:]), 0)

    return Contest(ours, {"1-NN DTW in C": lambda: y[[search() for search in searches]]},
                   tolerance=0.05, difference=extra_mistakes)


@row("sequences", "fit 180 and predict 180 sequences, 51 x 24", floor=3)
def many_channels(bench):
    return contest(bench, 180, 180, 51, 24)


@row("sequences-long", "fit 50 and predict 150 sequences, 150 x 1", floor=3)
def one_channel(bench):
    return contest(bench, 50, 150, 150, 1)
