"""Sequences in the layouts that people keep them in give one answer, or an error that names it."""
import unittest

import nlds
import numpy as np
import pandas as pd
from classifiers import saved_and_loaded, sequences
from numpy.testing import assert_array_equal

NAMES = ["x", "y", "z"]
X, Y = (part[:12] for part in sequences(0, channels=3))
EVEN = np.array([each[:40] for each in X])


def probabilities(given, **parameters):
    return nlds.SequenceClassifier(**parameters).fit(given, Y).predict_proba(given)


def tables(names=NAMES):
    return [pd.DataFrame(each, columns=names) for each in X]


class Layouts(unittest.TestCase):
    def test_channels_first_is_read_when_it_is_said_and_else_named(self):
        for usual, turned in (EVEN, EVEN.swapaxes(1, 2)), (X, [each.T for each in X]), (
                X, [table.T for table in tables()]):
            assert_array_equal(probabilities(turned, channels_first=True), probabilities(usual))
            self.assertRaisesRegex(ValueError, "channels_first", probabilities, turned)
            self.assertRaisesRegex(ValueError, "channels_first",
                                   nlds.SequenceClassifier().fit(usual, Y).predict, turned)
        loaded = saved_and_loaded(nlds.SequenceClassifier(channels_first=True).fit(turned, Y))
        assert_array_equal(loaded.predict(turned), Y)

    def test_more_channels_than_frames_are_taken_where_that_is_sure(self):
        wide = np.tile(EVEN, 20)
        self.assertEqual(probabilities(wide, channels_first=False).shape, (12, 3))
        ragged = [each[:30 + i] for i, each in enumerate(wide)]
        self.assertEqual(probabilities(ragged).shape, (12, 3))

    def test_one_sequence_with_other_channels_is_not_called_right(self):
        self.assertRaisesRegex(ValueError, "2 to 3 channels.*the same channels", probabilities,
                               [EVEN[0, :, :2], *EVEN[1:]])

    def test_one_sequence_is_not_taken_for_many(self):
        classifier = nlds.SequenceClassifier().fit(EVEN[..., 0], Y)
        for column in X[0][:, :1], X[0][:, :1].tolist(), tables()[0][["x"]]:
            self.assertRaisesRegex(ValueError, r"cases x time.*\[X\]", classifier.predict, column)
        self.assertRaisesRegex(ValueError, "list of sequences", classifier.predict, X[0][:, 0])
        self.assertRaisesRegex(ValueError, "list of sequences",
                               nlds.SequenceClassifier().fit(X, Y).predict, X[0])

    def test_a_table_indexed_by_case_and_time(self):
        table = pd.concat(tables(), keys=range(12, 0, -1))
        assert_array_equal(probabilities(table), probabilities(X))
        backwards = pd.concat([each[::-1] for each in tables()], keys=range(12))
        assert_array_equal(probabilities(backwards), probabilities(X))
        assert_array_equal(probabilities(table["x"]), probabilities([each[:, 0] for each in X]))

    def test_a_series_in_each_cell(self):
        table = pd.DataFrame({name: [each[name] for each in tables()] for name in NAMES},
                             pd.MultiIndex.from_product([["Ann", "Bo"], range(6)]))
        assert_array_equal(probabilities(table), probabilities(X))
        assert_array_equal(probabilities(table["x"]), probabilities([each[:, 0] for each in X]))
        assert_array_equal(probabilities(table.to_numpy()), probabilities(X))
        table["z"] = [each[:5, 2] for each in X]
        self.assertRaisesRegex(ValueError, "each cell.*row 0", probabilities, table)

    def test_channels_are_matched_by_name(self):
        for names in NAMES, [0, 1, 2]:
            fitted = nlds.SequenceClassifier().fit(tables(names), Y)
            for classifier in fitted, saved_and_loaded(fitted):
                turned = [table[names[::-1]] for table in tables(names)]
                assert_array_equal(classifier.predict_proba(turned), fitted.predict_proba(X))
        mixed = [table[NAMES[::-1]] if i % 2 else table for i, table in enumerate(tables())]
        assert_array_equal(probabilities(mixed), probabilities(X))
        with self.assertRaisesRegex(ValueError, r"\['z'\] are absent and \['w'\] are new"):
            nlds.SequenceClassifier().fit(tables(), Y).predict(tables(["x", "y", "w"]))

    def test_the_times_of_a_wide_table_are_matched_by_name(self):
        table = pd.DataFrame(EVEN[..., 0]).add_prefix("t")
        classifier = nlds.SequenceClassifier().fit(table, Y)
        assert_array_equal(classifier.predict_proba(table[sorted(table)]),
                           probabilities(EVEN[..., 0]))


if __name__ == "__main__":
    unittest.main()
