"""The estimators pass scikit-learn's own checks, and work under its routing of metadata."""
import unittest
import warnings
from unittest import mock

import nlds
import numpy as np
import sklearn
from classifiers import sequences
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

OTHER_LENGTH = "it wants a matrix of another width refused, but sequences may differ in length"
OWN_WORDS = "one short sequence is refused, but in the library's words"
NEW_ITEMS = "it wants outliers among the training items, but those are what is normal"

# Each estimator, with the checks that cannot apply to it and why.
ESTIMATORS = [
    (nlds.SequenceClassifier(), {"check_classifiers_train": OTHER_LENGTH,
                                 "check_n_features_in_after_fitting": OTHER_LENGTH}),
    # These take videos or a label for each frame. Their tags say that they learn from no matrices,
    # so scikit-learn leaves out the checks on data.
    (nlds.VideoClassifier(), {}),
    (nlds.VideoEmbedder(), {}),
    (nlds.VideoNoveltyDetector(), {}),
    (nlds.SequenceEmbedder(), {"check_fit2d_1sample": OWN_WORDS,
                               "check_n_features_in_after_fitting": OTHER_LENGTH,
                               "check_transformer_general": OTHER_LENGTH}),
    (nlds.SequenceNoveltyDetector(), {"check_fit2d_1sample": OWN_WORDS,
                                      "check_n_features_in_after_fitting": OTHER_LENGTH,
                                      "check_outliers_fit_predict": NEW_ITEMS,
                                      "check_outliers_train": NEW_ITEMS}),
    (nlds.SequenceSegmenter(), {}),
    (nlds.VideoSegmenter(), {}),
]


def checks_of(estimator):
    if hasattr(estimator_checks, "estimator_checks_generator"):
        return estimator_checks.estimator_checks_generator(estimator)
    return estimator_checks.check_estimator(estimator, generate_only=True)  # before 1.6


class Conformance(unittest.TestCase):
    def test_check_estimator(self):
        for estimator, exempt in ESTIMATORS:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                for instance, check in checks_of(estimator):
                    name = getattr(check, "func", check).__name__
                    if name not in exempt:
                        with self.subTest(name, estimator=estimator):
                            check(instance)

    @unittest.skipUnless("enable_metadata_routing" in sklearn.get_config(),
                         "needs scikit-learn 1.4")
    def test_a_pipeline_routes_groups(self):
        X, y = sequences(0)
        groups = np.arange(len(y)) // 6
        for classifier in nlds.SequenceClassifier, lambda: nlds.SequenceClassifier(
                ).set_fit_request(groups=True):
            with sklearn.config_context(enable_metadata_routing=True), mock.patch(
                    "nlds._classifiers.encode_groups", wraps=nlds._labels.encode_groups) as heard:
                scores = cross_val_score(make_pipeline(classifier()), X, y, cv=GroupKFold(5),
                                         params={"groups": groups}, error_score="raise")
            self.assertGreater(scores.min(), 0.8)
            self.assertEqual([len(set(call.args[0])) for call in heard.call_args_list], [4] * 5)


if __name__ == "__main__":
    unittest.main()
