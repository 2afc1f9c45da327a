"""The package with NumPy and libnlds alone: no scikit-learn, and no libnlds-video."""
import os
import pickle
import shutil
import sys
import tempfile
import unittest

import numpy as np

FOLDER = tempfile.TemporaryDirectory()
os.environ["NLDS_LIBRARY"] = shutil.copy(os.environ["NLDS_LIBRARY"], FOLDER.name)
sys.modules["sklearn"] = None

import nlds  # noqa: E402


class Standalone(unittest.TestCase):
    def test_an_estimator_needs_no_scikit_learn(self):
        X = np.sin(np.outer([0.2, 0.21, 0.9, 0.91], np.arange(50)))
        classifier = nlds.SequenceClassifier().set_params(seed=3)
        self.assertRaises(nlds.NotFittedError, classifier.predict, X)
        self.assertRaisesRegex(ValueError, "no parameter 'sed'", classifier.set_params, sed=3)
        classifier = pickle.loads(pickle.dumps(classifier.fit(X, [5, 5, 7, 7])))
        self.assertEqual(classifier.score(X, [5, 5, 7, 7]), 1)
        self.assertIn("seed=3", repr(classifier))

    def test_files_and_bare_frames_name_what_is_missing(self):
        for X in ["a.mp4", "b.mp4"], np.zeros((2, 30, 40, 40)):
            with self.assertRaisesRegex(ImportError, "libnlds-video.*FFmpeg and OpenCV"):
                nlds.VideoClassifier().fit(X, [0, 1])

    def test_the_version_is_the_librarys(self):
        self.assertEqual(nlds.__version__, nlds.load().version_string().decode())


if __name__ == "__main__":
    unittest.main()
