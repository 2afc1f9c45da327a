"""SequenceSegmenter and VideoSegmenter."""
import pickle
import unittest

import nlds
import numpy as np
from classifiers import saved_and_loaded
from classify import SWINGS, film
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_score

QUICK = {"recognizer/landmarks": 100}


def recordings(seed, count, names=(30, 4, 100)):
    """Noise under the first name, and waves of two speeds under the others."""
    random = np.random.default_rng(seed)
    X, y = [], []
    for _ in range(count):
        kinds = np.repeat([0, 1, 0, 2, 1, 0, 2, 0], random.integers(60, 120, 8))
        wave = np.sin(np.array([0, 0.5, 1.4])[kinds] * np.arange(len(kinds)))
        X.append(wave[:, None] + random.normal(0, 0.2, (len(kinds), 2)))
        y.append(np.array(names)[kinds])
    return X, y


class Sequences(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.segmenter = nlds.SequenceSegmenter(options=QUICK).fit(*recordings(0, 3), list("aab"))

    def test_every_frame_gets_a_label_and_probabilities(self):
        X, y = recordings(1, 2)
        assert_array_equal(self.segmenter.classes_, [4, 30, 100])
        for found, probabilities, truth in zip(self.segmenter.predict(X),
                                               self.segmenter.predict_proba(X), y):
            self.assertEqual((found.dtype, probabilities.shape), (truth.dtype, (len(truth), 3)))
            self.assertGreater(np.mean(found == truth), 0.9)
            self.assertEqual(np.count_nonzero(np.diff(found)), 7)
            likeliest = self.segmenter.classes_[probabilities.argmax(axis=1)]
            self.assertGreater(np.mean(likeliest == truth), 0.9)
            assert_allclose(probabilities.sum(axis=1), 1)
        self.assertEqual(list(map(len, self.segmenter.predict([X[0][:1], X[0][:7]]))), [1, 7])

    def test_it_is_stored_whole(self):
        X, _ = recordings(1, 1)
        for copy in saved_and_loaded(self.segmenter), pickle.loads(pickle.dumps(self.segmenter)):
            assert_array_equal(copy.classes_, [4, 30, 100])
            assert_array_equal(copy.predict_proba(X), self.segmenter.predict_proba(X))

    def test_sensitivity_needs_no_training_and_is_stored(self):
        X, _ = recordings(1, 1)
        eager = saved_and_loaded(self.segmenter).set_params(sensitivity={np.int64(4): 30})
        self.assertEqual(saved_and_loaded(eager).sensitivity, {4: 30})
        self.assertGreater(np.sum(eager.predict(X)[0] == 4),
                           np.sum(self.segmenter.predict(X)[0] == 4))
        assert_array_equal(saved_and_loaded(eager).predict(X), eager.predict(X))

    def test_cross_validation_with_an_empty_label_for_the_background(self):
        X, y = recordings(2, 4, ("", "slow", "quick"))
        scores = cross_val_score(clone(self.segmenter), X, y, groups=[0, 0, 1, 1],
                                 cv=GroupKFold(2), error_score="raise")
        self.assertGreater(scores.min(), 0.9)

    def test_labels_that_do_not_fit_are_refused(self):
        X, y = recordings(0, 2)
        for labels, message in [([4, 30], "2 arrays"), (y[:1], "2 arrays"),
                                ([y[0], y[1][1:]],
                                 r"sequence 1: it has \d+ frames, but \d+ labels"),
                                ([0 * y[0], 0 * y[1]], "two classes")]:
            with self.assertRaisesRegex((ValueError, nlds.Error), message):
                nlds.SequenceSegmenter().fit(X, labels)


def video(seed):
    """Each action in turn, and a pause after it."""
    random = np.random.default_rng(seed)
    steps, labels = [], []
    for label in random.permutation(2 * list(SWINGS)):
        action = list(film(label, random))
        steps += action + 30 * [(action[-1][0], 0 * action[-1][1])]
        labels += len(action) * [label] + 30 * ["rest"]
    return tuple(map(np.array, zip(*steps))), np.array(labels)


class Videos(unittest.TestCase):
    def test_actions_and_rest_are_told_apart(self):
        X, y = zip(*map(video, range(3)))
        segmenter = nlds.VideoSegmenter(height=48, options=QUICK).fit(X[:2], y[:2])
        self.assertGreater(segmenter.score(X[2:], y[2:]), 0.85)

    def test_pictures_are_told_apart_where_nothing_ever_moves(self):
        def stills(lengths):
            labels = np.repeat(np.arange(len(lengths)) % 2, lengths)
            stripes = np.tile(np.uint8(200 * (np.arange(48) // 4 % 2)), (48, 1))
            frames = np.array([stripes, stripes.T])[labels]
            return [(frames, np.zeros((*frames.shape, 2), np.float32))], [labels]

        segmenter = nlds.VideoSegmenter(height=48).fit(*stills([60, 50, 70, 60]))
        self.assertGreater(saved_and_loaded(segmenter).score(*stills([40, 90, 50])), 0.9)


if __name__ == "__main__":
    unittest.main()
