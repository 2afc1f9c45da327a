"""Embedders and novelty detectors."""
import pickle
import tempfile
import unittest
from pathlib import Path

import nlds
import numpy as np
from classifiers import sequences
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline


def waves(seed, count, speed=0.5, length=40):
    random = np.random.default_rng(seed)
    return [np.sin(speed * np.arange(length) + random.uniform(0, 7))
            + random.normal(0, 0.2, length) for _ in range(count)]


def crossing(pace, row=16, frames=24):
    """A textured square that moves sideways, with its exact flow."""
    y, x = np.mgrid[:48, :64]
    pictures, flow = [], np.zeros((frames - 1, 48, 64, 2), np.float32)
    for t in range(frames):
        within = x - 32 - pace * (t - frames / 2)
        inside = (abs(within) < 7) & (abs(y - row) < 7)
        pictures.append(np.where(inside, 0.35 + 0.3 * np.sin(0.9 * within) * np.cos(0.7 * y),
                                 0.7 + 0.1 * np.sin(x) * np.sin(y)))
        flow[t:t + 1, inside, 0] = pace
    return np.array(pictures), flow


def reloaded(estimator, kind=None):
    with tempfile.TemporaryDirectory() as folder:
        estimator.save(Path(folder) / "model")
        return (kind or type(estimator)).load(Path(folder) / "model")


class Embedders(unittest.TestCase):
    def test_a_pipeline_classifies_the_vectors_and_stored_forms_keep_them(self):
        X, y = sequences(0)
        pipeline = make_pipeline(nlds.SequenceEmbedder(seed=3), KNeighborsClassifier(1)).fit(X, y)
        self.assertGreater(pipeline.score(*sequences(1)), 0.9)
        embedder = pipeline[0]
        vectors = embedder.transform(X)
        self.assertEqual(vectors.shape, (len(X), len(embedder.get_feature_names_out())))
        for again in reloaded(embedder), pickle.loads(pickle.dumps(embedder)):
            self.assertEqual(again.get_params(), embedder.get_params())
            np.testing.assert_array_equal(again.transform(X), vectors)
        with self.assertRaisesRegex(ValueError, "trained to embed"):
            reloaded(embedder, nlds.SequenceClassifier)

    def test_a_classifiers_vectors_follow_its_own_distances(self):
        X, y = sequences(0)
        classifier = nlds.SequenceClassifier().fit(X, y)
        indices, distances = classifier.nearest(X, len(X))
        own = np.take_along_axis(distances, np.argsort(indices), 1)[np.triu_indices(len(X), 1)]
        self.assertGreater(spearmanr(own, pdist(classifier.embed(X)))[0], 0.999)
        np.testing.assert_array_equal(reloaded(classifier, nlds.SequenceEmbedder).transform(X),
                                      classifier.embed(X))

    def test_videos_lie_with_those_of_their_pace(self):
        videos = [crossing(pace, row) for pace in (0.5, 2) for row in (16, 20, 30)]
        vectors = nlds.VideoEmbedder(height=48).fit_transform(videos)
        nearest = np.argsort(-vectors @ vectors.T)[:, 1]
        np.testing.assert_array_equal(nearest // 3, [0, 0, 0, 1, 1, 1])


class Detectors(unittest.TestCase):
    def test_the_rate_holds_and_changes_without_fitting_again(self):
        detector = nlds.SequenceNoveltyDetector().fit(waves(0, 60), groups=np.arange(60) // 6)
        usual, odd = waves(1, 200), waves(2, 10, speed=1.2)
        self.assertLessEqual(np.mean(detector.predict(usual) == -1), 0.02)
        self.assertEqual(set(detector.predict(odd)), {-1})
        detector.set_params(false_alarm_rate=0.4)
        self.assertTrue(0.1 < np.mean(detector.predict(usual) == -1) < 0.8)
        np.testing.assert_allclose(detector.decision_function(odd),
                                   detector.score_samples(odd) - np.log10(0.4))
        again = reloaded(detector)
        self.assertEqual(again.get_params(), detector.get_params())
        np.testing.assert_array_equal(again.score_samples(odd), detector.score_samples(odd))

    def test_scan_finds_the_odd_part_of_a_long_sequence(self):
        detector = nlds.SequenceNoveltyDetector(1e-4, window=32).fit(waves(0, 1, length=2000))
        sequence = waves(1, 1, length=400)[0]
        sequence[200:280] = waves(2, 1, speed=1.5, length=80)[0]
        (span,) = detector.scan(sequence)
        self.assertEqual(span.label, "unusual")
        np.testing.assert_allclose([span.start, span.end], [200, 280], atol=16)

    def test_a_quiet_channel_that_changes_and_a_sensor_that_fails_are_unusual(self):
        random = np.random.default_rng(0)
        X = np.round(random.normal(500, 10, (34, 40, 3)))
        X[..., 2] = 0.1
        X[30, 15:25, 2], X[31, 15:25, 0], X[32, 15:25, 0] = 0.2, 0, 4095
        X[33] = X[33].astype(np.float32)
        detector = nlds.SequenceNoveltyDetector().fit(X[:30])
        self.assertEqual(list(reloaded(detector).predict(X[30:])), [-1, -1, -1, 1])

    def test_videos_that_go_the_wrong_way_or_elsewhere_are_unusual(self):
        normal = [crossing(pace) for pace in np.random.default_rng(0).uniform(0.9, 1.1, 10)]
        detector = nlds.VideoNoveltyDetector(height=48).fit(normal)
        self.assertEqual(list(detector.predict([crossing(1), crossing(-1), crossing(1, 38)])),
                         [1, -1, -1])
        (span,) = detector.scan(crossing(1, 38))
        x, y, width, height = span.boxes[len(span.boxes) // 2]
        np.testing.assert_allclose([x + width / 2, y + height / 2], [32, 38], atol=6)

    def test_a_bad_rate_is_named(self):
        with self.assertRaisesRegex(ValueError, "rate of false alarms"):
            nlds.SequenceNoveltyDetector(0).fit(waves(0, 9))


if __name__ == "__main__":
    unittest.main()
