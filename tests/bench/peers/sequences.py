"""SequenceClassifier, from arrays to labels, against MiniRocket and its ridge classifier."""
import os

import nlds
import numpy as np
from harness import Contest, row


def gestures(random, count, length, channels):
    """Six variants of one smooth shape, each performed in its own way and pace, with noise."""
    labels = np.arange(count) % 6
    size = 3, 1, channels
    amplitudes = (random.normal(size=size) + 0.4 * random.normal(size=(6, *size))[labels]
                  + 0.4 * random.normal(size=(count, *size)))
    evenly = np.linspace(0, 1, length)
    times = evenly + random.uniform(-0.1, 0.1, (count, 1)) * np.sin(np.pi * evenly)
    angles = 2 * np.pi * np.arange(1, 4)[:, None, None] * times[:, None, :, None]
    shapes = (amplitudes * np.sin(angles + random.uniform(0, 7, size))).sum(axis=1)
    return shapes + random.normal(0, 0.05, shapes.shape), labels


def load(bench, name, known, asked, length, channels):
    """The real set, training split first, if NLDS_SERIES names its folder; else one of its size."""
    if "NLDS_SERIES" not in os.environ:
        return gestures(bench.random, known + asked, length, channels)
    from aeon.datasets import load_from_tsfile

    splits = [load_from_tsfile(os.path.join(os.environ["NLDS_SERIES"], f"{name}_{split}.ts"))
              for split in ["TRAIN", "TEST"]]
    X, y = map(np.concatenate, zip(*splits))
    return np.ascontiguousarray(X.swapaxes(1, 2)), y


def contest(bench, name, known, *sizes):
    from aeon.classification.convolution_based import RocketClassifier

    X, y = load(bench, name, known, *sizes)
    planar = np.ascontiguousarray(X.swapaxes(1, 2))

    def ours(context):
        bench.follow(context)
        return nlds.SequenceClassifier().fit(X[:known], y[:known]).predict(X[known:])

    def minirocket():
        peer = RocketClassifier(rocket_transform="minirocket", random_state=0)
        return peer.fit(planar[:known], y[:known]).predict(planar[known:])

    def extra_mistakes(our_labels, peer_labels):
        return max(np.mean(our_labels != y[known:]) - np.mean(peer_labels != y[known:]), 0)

    return Contest(ours, {"aeon's MiniRocket": minirocket}, tolerance=0.05,
                   difference=extra_mistakes)


@row("sequences", "fit 180 and predict 180 sequences, 51 x 24", floor=3, environment="aeon")
def many_channels(bench):
    return contest(bench, "NATOPS", 180, 180, 51, 24)


@row("sequences-long", "fit 50 and predict 150 sequences, 150 x 1", floor=3, environment="aeon")
def one_channel(bench):
    return contest(bench, "GunPoint", 50, 150, 150, 1)
