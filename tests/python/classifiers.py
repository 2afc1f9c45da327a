"""SequenceClassifier and VideoClassifier, alone and inside scikit-learn."""
import importlib.util
import pickle
import tempfile
import unittest
from pathlib import Path

import nlds
import numpy as np
from classify import SWINGS, film
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

SPEEDS = {30: 0.25, 4: 0.6, 100: 1.4}  # as texts, these labels sort otherwise


def oscillation(random, speed, length, channels=2):
    angles = speed * np.arange(length)[:, None] + random.uniform(0, 7) + np.arange(channels)
    return np.sin(angles) + random.normal(0, 0.1, angles.shape)


def sequences(seed, channels=2):
    random = np.random.default_rng(seed)
    labels = np.tile(list(SPEEDS), 10)
    return [oscillation(random, SPEEDS[label], random.integers(40, 80), channels)
            for label in labels], labels


def videos(seed, repeats):
    random = np.random.default_rng(seed)
    labels = repeats * list(SWINGS)
    return [tuple(map(np.array, zip(*film(label, random)))) for label in labels], labels


class Sequences(unittest.TestCase):
    def test_labels_keep_their_type_and_columns_follow_the_classes(self):
        classifier = nlds.SequenceClassifier().fit(*sequences(0), groups=list("abcde") * 6)
        X, y = sequences(1)
        assert_array_equal(classifier.classes_, [4, 30, 100])
        assert_array_equal(classifier.predict(X), y)
        probabilities = classifier.predict_proba(X)
        assert_allclose(probabilities.sum(axis=1), 1)
        assert_array_equal(classifier.classes_[probabilities.argmax(axis=1)], y)
        indices, distances = classifier.nearest(sequences(0)[0][3:5], 2)
        assert_array_equal(indices[:, 0], [3, 4])
        self.assertTrue((distances[:, 0] < 1e-6).all() and (distances[:, 1] > 0.01).all())
        self.assertEqual(classifier.predict([]).shape, (0,))
        self.assertEqual(classifier.predict_proba([]).shape, (0, 3))
        self.assertGreater(np.median(classifier.familiarity(X)), 0.5)
        noise = np.random.default_rng(0).normal(size=(60, 2))
        self.assertLess(classifier.familiarity([noise])[0], 0.5)

    def test_scikit_learn_takes_it_with_lists_and_arrays(self):
        X, y = sequences(0, channels=1)
        self.assertTrue(is_classifier(nlds.SequenceClassifier()))
        stacked = np.array([each[:40] for each in X])
        for given in X, stacked, stacked[..., 0]:
            self.assertGreater(cross_val_score(nlds.SequenceClassifier(), given, y).mean(), 0.9)
        pipeline = make_pipeline(nlds.SequenceClassifier())
        self.assertGreater(cross_val_score(pipeline, X, y, scoring="neg_log_loss").mean(), -0.5)
        search = GridSearchCV(nlds.SequenceClassifier(), {"penalty": [0.01, 1]}, cv=2).fit(X, y)
        self.assertEqual(clone(search.best_estimator_).penalty, search.best_params_["penalty"])

    def test_a_pickle_and_a_model_file_give_the_same_probabilities(self):
        X, y = sequences(0)
        classifier = nlds.SequenceClassifier().fit(X, [f"é {label:03}" for label in y])
        with tempfile.TemporaryDirectory() as folder:
            classifier.save(Path(folder, "model"))
            loaded = nlds.SequenceClassifier.load(Path(folder, "model"))
        for other in loaded, pickle.loads(pickle.dumps(classifier)):
            assert_array_equal(other.classes_, classifier.classes_)
            assert_array_equal(other.predict_proba(X), classifier.predict_proba(X))

    def test_a_long_sequence_is_scanned(self):
        random = np.random.default_rng(2)
        long = np.concatenate([oscillation(random, speed, 150) for speed in SPEEDS.values()])
        spans = nlds.SequenceClassifier(window=30).fit(*sequences(0)).scan(long)
        self.assertEqual([span.label for span in spans], list(SPEEDS))
        assert_allclose([span.start for span in spans], [0, 150, 300], atol=30)
        with self.assertRaisesRegex(ValueError, "window"):
            nlds.SequenceClassifier().fit(*sequences(0)).scan(long)

    def test_nan_and_masks_are_missing_values(self):
        X, y = sequences(0)
        padded = np.full((len(X), 90, 2), np.nan)
        for rows, x in zip(padded, X):
            rows[:len(x)] = x
        expected = nlds.SequenceClassifier().fit(X, y).predict_proba(X)
        classifier = nlds.SequenceClassifier().fit(padded, y)
        assert_array_equal(classifier.predict_proba(padded), expected)
        masked = np.ma.masked_array(np.nan_to_num(padded, nan=5), np.isnan(padded))
        assert_array_equal(classifier.predict_proba(masked), expected)
        padded[:, ::7, 1] = np.nan
        self.assertEqual(classifier.score(padded, y), 1)
        padded[4] = -9999
        with self.assertWarnsRegex(UserWarning, "sequence 4"):
            classifier.fit(padded, y)

    def test_bad_input_is_named_and_leaves_the_model(self):
        X, y = sequences(0)
        classifier = nlds.SequenceClassifier()
        self.assertRaises(nlds.NotFittedError, classifier.predict, X)
        classifier.fit(X, y)
        for bad, error, words in [(X[0].T, ValueError, "shape"), (X[0] * np.nan, nlds.Error, "nan"),
                                  (X[0][:0], ValueError, "no frames")]:
            with self.assertRaisesRegex(error, "^sequence 2: .*" + words):
                classifier.fit([*X[:2], bad], y[:3])
            with self.assertRaisesRegex(error, "^sequence 0: .*" + words):
                classifier.predict([bad])
        self.assertRaisesRegex(ValueError, "y has the shape", classifier.fit, X, y[1:])
        self.assertRaisesRegex(ValueError, "missing at index 1", classifier.fit, X[:2], [1, np.nan])
        self.assertEqual(classifier.score(X, y), 1)


class Videos(unittest.TestCase):
    def test_frames_with_their_flow(self):
        X, y = videos(0, 4)
        self.assertGreater(cross_val_score(nlds.VideoClassifier(), X, y, cv=2).mean(), 0.9)
        classifier = pickle.loads(pickle.dumps(nlds.VideoClassifier().fit(X[:6], y[:6])))
        frames, flow = X[7]
        expected = classifier.predict_proba([X[7]])
        colour = np.repeat(frames[..., None], 3, axis=3).astype(int)
        assert_array_equal(classifier.predict_proba([(colour, flow[1:].astype(float))]), expected)
        self.assertEqual([span.label for span in classifier.scan(X[7])], [y[7]])
        wide = [np.concatenate([a, np.zeros_like(a), b], axis=2) for a, b in zip(X[0], X[1])]
        left, right = sorted(classifier.scan_actors(tuple(wide)), key=lambda span: span.boxes[0, 0])
        self.assertEqual([left.label, right.label, left.actor + right.actor], [*y[:2], 3])
        self.assertEqual(right.boxes.shape, (right.end - right.start, 4))
        assert_allclose(np.mean(right.boxes[:, 0] + right.boxes[:, 2] / 2), 240, atol=8)

        self.assertRaisesRegex(ValueError, "another flow", classifier.predict, [frames])
        self.assertRaisesRegex(ValueError, "38 fields", classifier.predict, [(frames, flow[2:])])
        self.assertRaisesRegex(ValueError, "255", classifier.predict, [(colour * 4, flow)])
        self.assertRaisesRegex(TypeError, "path", classifier.predict, ["a.mp4"])
        self.assertRaisesRegex(ValueError, "list of videos", classifier.predict,
                               np.zeros((5, 40, 40, 3), np.uint8))
        fields = iter(flow[1:])
        classifier.set_params(flow=lambda earlier, later: next(fields))
        assert_array_equal(classifier.predict_proba([iter(frames)]), expected)

    @unittest.skipUnless(importlib.util.find_spec("cv2"), "needs OpenCV")
    def test_frames_alone(self):
        X, y = videos(0, 3)
        X = [frames for frames, _ in X]
        classifier = nlds.VideoClassifier().fit(X[:6], y[:6])
        larger = [frames.repeat(2, axis=1).repeat(2, axis=2) / 255 for frames in X[6:]]
        assert_array_equal(classifier.predict(X[6:] + larger), 2 * y[6:])


if __name__ == "__main__":
    unittest.main()
