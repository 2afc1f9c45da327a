"""SequenceClassifier, alone and inside scikit-learn, and what both classifiers share."""
import datetime
import decimal
import enum
import pickle
import tempfile
import unittest
from pathlib import Path

import nlds
import numpy as np
import pandas as pd
import sklearn.exceptions
from classify import SWINGS, film
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sources import ROOT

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


def saved_and_loaded(estimator):
    with tempfile.TemporaryDirectory() as folder:
        estimator.save(Path(folder, "model"))
        return type(estimator).load(Path(folder, "model"))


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

    def test_a_pickle_and_a_model_file_give_the_same_labels_and_probabilities(self):
        X, y = (part[:9] for part in sequences(0))
        for labels in (y, y.astype(np.uint8), y.astype(object), y.astype(str), y.astype(bytes),
                       y / 10, y > 10, y.astype("datetime64[D]"), y.astype("timedelta64[s]"),
                       [f"é {label}" for label in y], [f"é {label}".encode() for label in y]):
            classifier = nlds.SequenceClassifier().fit(X, labels)
            for other in saved_and_loaded(classifier), pickle.loads(pickle.dumps(classifier)):
                self.assertEqual(other.classes_.dtype, classifier.classes_.dtype)
                assert_array_equal(other.classes_, classifier.classes_)
                assert_array_equal(other.predict_proba(X), classifier.predict_proba(X))
                self.assertEqual(other.score(X, labels), 1)

    def test_labels_that_a_model_file_cannot_hold_come_back_as_texts_and_score_the_same(self):
        X, y = (part[:9] for part in sequences(0))
        pace = enum.Enum("Pace", {f"at{label}": str(label) for label in SPEEDS}, type=str)
        for labels in ([pace(str(label)) for label in y],
                       [decimal.Decimal(int(label)) for label in y],
                       [datetime.date(2000 + label, 1, 1) for label in y],
                       np.array([np.float32(label / 7) for label in y], object)):
            classifier = nlds.SequenceClassifier().fit(X, labels)
            self.assertEqual(list(classifier.predict(X)), list(labels))
            loaded = saved_and_loaded(classifier)
            self.assertEqual(list(loaded.predict(X)), list(map(str, labels)))
            assert_array_equal(loaded.predict_proba(X), classifier.predict_proba(X))
            self.assertEqual(loaded.score(X, labels), 1)

    def test_numbers_are_scored_against_their_texts(self):
        X, y = (part[:9] for part in sequences(0))
        self.assertEqual(nlds.SequenceClassifier().fit(X, y).score(X, y.astype(str)), 1)

    def test_a_loaded_classifier_has_its_own_parameters(self):
        X, y = sequences(0)
        classifier = nlds.SequenceClassifier(window=20, penalty=0.5, seed=np.int64(7), rate=50,
                                             options={"recognizer/landmarks": 12}).fit(X, y)
        self.assertEqual(saved_and_loaded(classifier).get_params(), classifier.get_params())

        lib = nlds.load()
        with tempfile.TemporaryDirectory() as folder:
            lib.recognizer_set_metadata(classifier.recognizer_, "by another program")
            lib.recognizer_save_file(classifier.recognizer_, Path(folder, "model"))
            foreign = nlds.SequenceClassifier.load(Path(folder, "model"))
            self.assertRaisesRegex(ValueError, "on sequences", nlds.VideoClassifier.load,
                                   Path(folder, "model"))
            self.assertRaises(OSError, nlds.SequenceClassifier.load, Path(folder, "none"))
        self.assertEqual(foreign.get_params(), classifier.get_params())
        assert_array_equal(foreign.classes_, ["100", "30", "4"])
        self.assertEqual(foreign.score(X, y), 1)

    def test_classifiers_that_release_1_1_pickled_give_their_answers(self):
        for kind, X, labels, probabilities in [
                ("sequence", sequences(1)[0][:3], [30, 4, 100], [0.8567, 0.9492, 0.9588]),
                ("video", videos(1, 1)[0], list(SWINGS), [0.4518, 0.7693, 0.7307])]:
            old = pickle.loads((ROOT / f"tests/formats/{kind}-classifier-1.1.pickle").read_bytes())
            assert_array_equal(old.predict(X), labels)
            assert_allclose(old.predict_proba(X).max(axis=1), probabilities, atol=1e-3)
            self.assertEqual(clone(old).get_params(), saved_and_loaded(old).get_params())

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

    def test_a_stretch_far_from_all_classes_is_unknown_unless_the_threshold_is_0(self):
        random = np.random.default_rng(3)
        long = np.concatenate([oscillation(random, 0.6, 150), 3 * random.normal(size=(150, 2))])
        classifier = nlds.SequenceClassifier(window=30, rate=10).fit(*sequences(0))
        known, unknown = pickle.loads(pickle.dumps(classifier.scan(long)))
        start, end, label, _ = unknown
        self.assertEqual((known.label, label, end), (4, "unknown", 300))
        assert_allclose([unknown.start_seconds, unknown.end_seconds], [start / 10, 30])
        self.assertLess(unknown.familiarity, 0.1)
        self.assertLessEqual({span.label for span in classifier.scan(long, 0)}, set(SPEEDS))

    def test_weights_and_labels_that_name_no_classes_are_refused(self):
        X, y = sequences(0)
        fit, random = nlds.SequenceClassifier().fit, np.random.default_rng(0)
        self.assertRaisesRegex(TypeError, "positional", fit, X, y, np.ones(len(y)))
        self.assertRaisesRegex(ValueError, "weights", fit, X, y, groups=random.random(len(y)))
        self.assertRaisesRegex(ValueError, "continuous", fit, X, random.random(len(y)))
        for labels in ([1, np.nan], [1, np.inf], ["a", np.nan], ["a", None],
                       pd.Series(["a", None], dtype="string"), pd.Categorical(["a", None])):
            self.assertRaisesRegex(ValueError, "missing at index 1", fit, X[:2], labels)

    def test_bad_input_is_named_and_leaves_the_model(self):
        X, y = sequences(0)
        classifier = nlds.SequenceClassifier()
        self.assertRaises(sklearn.exceptions.NotFittedError, classifier.predict, X)
        classifier.fit(X, y)
        for bad, words in [(X[0].T, "shape"), (X[0] * np.inf, "inf"), (X[0][:0], "no frames"),
                           (X[0].astype(str), "not real numbers")]:
            with self.assertRaisesRegex(ValueError, "^sequence 2: .*" + words):
                classifier.fit([*X[:2], bad], y[:3])
            with self.assertRaisesRegex(ValueError, "^sequence 0: .*" + words):
                classifier.predict([bad])
        self.assertRaisesRegex(ValueError, "y has the shape", classifier.fit, X, y[1:])
        self.assertRaises(ValueError, classifier.fit, X, np.zeros(len(X)))
        self.assertEqual(classifier.score(X, y), 1)


if __name__ == "__main__":
    unittest.main()
