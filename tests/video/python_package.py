"""The Python package reads files and computes flow as nlds-video does."""
import json
import os
import pickle
import signal
import subprocess
import threading
import unittest
from pathlib import Path

import nlds
import numpy as np
from clips import ACTIONS, Trained, ffmpeg, film, join
from numpy.testing import assert_allclose, assert_array_equal

FORMATS = Path(__file__).parents[1] / "formats"


def decoded(path):
    """Colour frames, as a user's own decoder would give them."""
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo",
                                   "-pix_fmt", "rgb24", "-"])
    return np.frombuffer(raw, np.uint8).reshape(-1, 48, 64, 3)


class Package(Trained):
    def setUp(self):
        super().setUp()
        self.classifier = nlds.VideoClassifier.load(self.folder / "model")
        self.paths = sorted(self.data.glob("*/*"))
        self.labels = [path.parent.name for path in self.paths]
        self.new = [film(self.folder / f"{action}.y4m", action, 7) for action in ACTIONS]

    def assert_agrees_with_program(self, classifier, model):
        output = self.run_program("predict", "--json", model, *self.new).stdout
        verdicts = [json.loads(line) for line in output.splitlines()]
        assert_array_equal(classifier.predict(self.new), [each["label"] for each in verdicts])
        assert_allclose(classifier.predict_proba(self.new).max(axis=1),
                        [each["probability"] for each in verdicts], atol=1e-4)
        assert_allclose(classifier.familiarity(self.new),
                        [each["familiarity"] for each in verdicts], atol=1e-4)

    def test_models_pass_both_ways_and_give_the_same_scores(self):
        self.assert_agrees_with_program(self.classifier, "model")
        self.assertEqual(self.classifier.get_params()["options"], {"cuboids/word count": 30})
        own = nlds.VideoClassifier(options={"cuboids/word count": 30}).fit(self.paths, self.labels)
        self.assert_agrees_with_program(own, "model")
        own.save(self.folder / "own")
        self.assert_agrees_with_program(own, "own")

    def test_frames_get_the_flow_that_files_get(self):
        frames = [decoded(path) for path in self.new]
        assert_allclose(self.classifier.predict_proba(frames),
                        self.classifier.predict_proba(self.new), atol=0.05)
        own = nlds.VideoClassifier("farneback", height=48)
        own.fit(map(decoded, self.paths), self.labels)
        own.save(self.folder / "own")
        self.assert_agrees_with_program(own, "own")
        assert_array_equal(own.predict(frames), ACTIONS)

    def test_a_model_that_release_1_1_trained_on_bare_frames_gives_its_labels(self):
        old = pickle.loads((FORMATS / "frames-classifier-1.1.pickle").read_bytes())
        for X in self.new, [decoded(path) for path in self.new]:
            assert_array_equal(old.predict(X), ACTIONS)
            assert_allclose(old.predict_proba(X).max(axis=1), [0.644, 0.377, 0.403], atol=0.02)

    def test_the_rate_is_the_files_own_unless_it_is_set(self):
        paths = [film(self.folder / f"{action}50.y4m", action, 1, rate=50) for action in ACTIONS]
        for rate, expected in (None, 50), (30, 30):
            fitted = nlds.VideoClassifier(rate=rate).fit(paths, ACTIONS)
            self.assertEqual(nlds.load().recognizer_get_frame_rate(fitted.recognizer_), expected)

    def test_spans_are_those_of_the_program_in_the_files_frames(self):
        parts = [film(self.folder / f"long {action}.y4m", action, 7, rate=50, frames=120)
                 for action in ("wave", "jump")]
        long = join(self.folder / "long.y4m", parts)
        spans, lines = self.classifier.scan(long), self.table("scan", "model", long)
        self.assertEqual([span.label for span in spans], [line[2] for line in lines])
        seconds = np.array([line[:2] for line in lines], float)
        assert_allclose([[span.start_seconds, span.end_seconds] for span in spans], seconds,
                        atol=0.01)
        assert_allclose([span[:2] for span in spans], 50 * seconds, atol=1)
        halves = [nlds.Video(long, end=2.4), nlds.Video(long, start=2.4)]
        assert_array_equal(self.classifier.predict(halves), ["wave", "jump"])

    def test_a_segmenter_gives_a_label_for_each_frame_at_any_rate(self):
        parts = [film(self.folder / f"long {action}.y4m", action, 7, frames=50)
                 for action in ("wave", "jump")]
        segmenter = nlds.VideoSegmenter().fit([join(self.folder / "long.y4m", 2 * parts)],
                                              [np.repeat([0, 1, 0, 1], 50)])
        for rate, frames in (10, 17), (15, 24), (30, 41), (60, 59), (60, 62):
            path = film(self.folder / f"{rate} {frames}.y4m", "wave", 3, rate=rate, frames=frames)
            self.assertEqual(len(segmenter.predict([path])[0]), frames)

    def test_frames_and_flow_of_a_file(self):
        frames, flow = nlds.frames_and_flow(self.new[1])
        self.assertEqual((frames.shape, flow.shape), ((36, 48, 64), (35, 48, 64, 2)))
        self.assertEqual(self.classifier.predict([(frames, flow)]), ACTIONS[1])

    def test_damage_is_a_warning_and_a_bad_file_an_error(self):
        damaged = self.folder / "damaged.avi"
        ffmpeg("-i", self.new[2], "-c:v", "mjpeg", "-q:v", "2", damaged)
        content = bytearray(damaged.read_bytes())
        start = content.index(b"\xff\xd8", len(content) // 2)
        content[start:start + 400] = bytes(400)
        damaged.write_bytes(content)
        with self.assertWarnsRegex(UserWarning, "damaged.avi: it is damaged"):
            assert_array_equal(self.classifier.predict([self.new[0], damaged]), ACTIONS[::2])
        with self.assertRaisesRegex(OSError, "^video 1: .*none.mp4"):
            self.classifier.predict([self.new[0], self.folder / "none.mp4"])
        with self.assertRaisesRegex(ValueError, "flow function needs frames"):
            self.classifier.set_params(flow=lambda earlier, later: None).predict(self.new)

    def test_ctrl_c_ends_the_wait_for_silent_pipes(self):
        pipes = [self.folder / name for name in ("first pipe", "second pipe")]
        for pipe in pipes:
            os.mkfifo(pipe)
            self.addCleanup(os.close, os.open(pipe, os.O_RDWR))
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        self.addCleanup(nlds.set_threads, 0)
        for threads in 1, 2:
            nlds.set_threads(threads)
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            self.assertRaises(KeyboardInterrupt, self.classifier.predict, pipes)


if __name__ == "__main__":
    unittest.main()
