"""VideoClassifier on the caller's frames and the caller's flow, which need no libnlds-video."""
import pickle
import unittest

import nlds
import numpy as np
from classifiers import saved_and_loaded, videos
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score

X, Y = videos(0, 4)


def centre(frame):
    rows, columns = np.nonzero(frame > 50)
    return np.array([columns.mean(), rows.mean()])


def square_flow(earlier, later):
    """Exact for one bright square on black."""
    return (earlier > 50)[..., None] * (centre(later) - centre(earlier))


class ReadyMadeFlow(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.classifier = pickle.loads(pickle.dumps(nlds.VideoClassifier().fit(X[:6], Y[:6])))
        cls.frames, cls.flow = X[7]
        cls.expected = cls.classifier.predict_proba([X[7]])

    def test_scikit_learn_takes_it(self):
        self.assertGreater(cross_val_score(nlds.VideoClassifier(height=72), X, Y, cv=2).mean(), 0.9)

    def test_colours_may_come_first_or_last_and_with_alpha(self):
        colour = np.repeat(self.frames[..., None], 3, axis=3)
        opaque = np.concatenate([colour, np.full_like(colour[..., :1], 255)], axis=3)
        for frames in (colour.astype(int), colour.transpose(0, 3, 1, 2), opaque,
                       colour.transpose(3, 0, 1, 2), opaque.transpose(0, 3, 1, 2)):
            assert_array_equal(self.classifier.predict_proba([(frames, self.flow)]), self.expected)
        silhouette = np.concatenate([0 * colour, self.frames[..., None]], axis=3)
        self.assertEqual(self.classifier.predict([(silhouette, self.flow)]), Y[7])

    def test_pixels_may_be_floats_or_16_bits(self):
        deep = self.frames.astype(np.uint16)
        for frames in self.frames / 255, deep * 257, (deep * 257).astype(">u2"), deep * 4:
            assert_allclose(self.classifier.predict_proba([(frames, self.flow)]), self.expected,
                            atol=0.02)

    def test_frames_and_flow_may_be_generators_that_reuse_an_array(self):
        def stream(arrays):
            buffer = np.empty_like(arrays[0])
            for array in arrays:
                buffer[:] = array
                yield buffer

        for flow in self.flow, self.flow[1:].astype(float), self.flow.transpose(0, 3, 1, 2):
            for video in (stream(self.frames), flow), (self.frames, stream(flow)):
                assert_array_equal(self.classifier.predict_proba([video]), self.expected)

    def test_a_function_stands_in_for_ready_made_flow(self):
        fields = iter(self.flow[1:])
        classifier = saved_and_loaded(self.classifier).set_params(flow=lambda *_: next(fields))
        assert_array_equal(classifier.predict_proba([iter(self.frames)]), self.expected)

    def test_the_scene_and_its_actors_are_scanned(self):
        self.assertEqual([span.label for span in self.classifier.scan(X[7])], [Y[7]])
        wide = tuple(np.concatenate([a, np.zeros_like(a), b], axis=2) for a, b in zip(X[0], X[1]))
        left, right = sorted(self.classifier.scan_actors(wide), key=lambda span: span.boxes[0, 0])
        self.assertEqual([left.label, right.label, left.actor + right.actor], [*Y[:2], 3])
        self.assertEqual(right.boxes.shape, (right.end - right.start, 4))
        assert_allclose(np.mean(right.boxes[:, 0] + right.boxes[:, 2] / 2), 240, atol=8)

    def test_a_mask_hides_what_it_covers(self):
        wide = [np.concatenate([a, b], axis=2) for a, b in zip(X[0], X[1])]
        halves = [nlds.Video(*wide, mask=mask) for mask in ([[1, 0]], [[0, 1]])]
        assert_array_equal(self.classifier.predict(halves), Y[:2])

    def test_what_does_not_fit_is_named(self):
        frames, flow = X[7]
        for given, words in [([frames], "another flow"), ([(frames, flow[2:])], "38 fields"),
                             ([(frames.astype(int) * 4, flow)], "255"),
                             ([(flow, flow)], "last axis"), ("walk.mp4", "list of videos"),
                             ([(np.zeros((40, 40, 3)), flow)], "list of videos"),
                             ([nlds.Video(frames, flow, rate=50)], "50 frames a second.* 25")]:
            self.assertRaisesRegex(ValueError, words, self.classifier.predict, given)


class FlowFunction(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.classifier = nlds.VideoClassifier(square_flow, height=72, rate=20)
        cls.classifier.fit([frames for frames, _ in X[:6]], Y[:6])

    def test_the_model_records_its_rate(self):
        self.assertEqual(nlds.load().recognizer_get_frame_rate(self.classifier.recognizer_), 20)
        loaded = saved_and_loaded(self.classifier)
        self.assertRaisesRegex(ValueError, "Set a flow function", loaded.predict, [X[7][0]])
        self.assertEqual(loaded.set_params(flow=square_flow).predict([X[7][0]]), Y[7])

    def test_spans_are_in_the_callers_frames_at_any_rate(self):
        frames = X[7][0]
        usual, = self.classifier.scan(frames)
        fast, = self.classifier.scan(nlds.Video(frames.repeat(3, axis=0), rate=60))
        self.assertEqual([usual.label, usual.end, fast.label, fast.end], [Y[7], 40, Y[7], 120])
        assert_allclose([usual.end_seconds, fast.end_seconds], 2)
        actor, = self.classifier.scan_actors(nlds.Video(frames.repeat(3, axis=0), rate=60))
        self.assertEqual(len(actor.boxes), actor.end - actor.start)
        self.assertGreater(len(actor.boxes), 80)

    def test_a_rate_that_is_too_low_is_a_warning(self):
        with self.assertWarnsRegex(UserWarning, "^video 0: .* 2 frames a second") as caught:
            self.classifier.predict([nlds.Video(X[7][0][:5], rate=2)])
        self.assertEqual(caught.filename, __file__)

    def test_what_the_function_does_wrong_comes_out(self):
        for function, error, words in [(lambda *_: 1 / 0, ZeroDivisionError, "zero"),
                                       (lambda *_: np.zeros((3, 3, 2)), ValueError, "gave")]:
            with self.assertRaisesRegex(error, words):
                nlds.frames_and_flow(X[0][0], function)

    def test_frames_and_flow_are_those_of_a_video(self):
        frames, flow = nlds.frames_and_flow(X[0][0], square_flow)
        assert_array_equal(frames, X[0][0])
        assert_allclose(flow, X[0][1][1:], atol=1e-4)


if __name__ == "__main__":
    unittest.main()
