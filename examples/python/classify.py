"""Trains a recognizer on NumPy arrays, and asks it about clips that it has not seen.

The clips are synthetic: a patterned square that moves in one of three ways. With real video, the
frames would come from a decoder and the flow from cv2.calcOpticalFlowFarneback.
"""
import sys
from typing import Iterator

import nlds
import numpy as np
from numpy.typing import NDArray

Frames = Iterator[tuple[NDArray[np.uint8], NDArray[np.float32]]]

# How far the square swings: across by the sine, and down by the sine and the cosine.
SWINGS = {"shake": (12, 0, 0), "bounce": (0, 12, 0), "circle": (12, 0, 12)}


def film(action: str, random: np.random.Generator) -> Frames:
    """Yields each frame with the flow that leads to it from the frame before."""
    across, down, around = SWINGS[action]
    angles = random.uniform(0, 2 * np.pi) + random.uniform(0.3, 0.5) * np.arange(40)
    xs = np.rint(38 + across * np.sin(angles)).astype(int)
    ys = np.rint(26 + down * np.sin(angles) + around * np.cos(angles)).astype(int)
    pattern = np.kron(random.integers(100, 256, (5, 5)), np.ones((4, 4)))
    for t, (x, y) in enumerate(zip(xs, ys)):
        frame = np.zeros((72, 96), np.uint8)
        frame[y:y + 20, x:x + 20] = pattern
        flow = np.zeros((72, 96, 2), np.float32)
        old_x, old_y = xs[max(t - 1, 0)], ys[max(t - 1, 0)]
        flow[old_y:old_y + 20, old_x:old_x + 20] = x - old_x, y - old_y
        yield frame, flow


def make_clip(lib: nlds.Library, recognizer: nlds.Handle, frames: Frames) -> nlds.Handle:
    clip: nlds.Handle = lib.clip_create(recognizer)
    for frame, flow in frames:
        lib.clip_add_frame(clip, None, frame, flow)
    lib.clip_finish(clip, None)
    return clip


def main() -> int:
    random = np.random.default_rng(0)
    lib = nlds.load()
    recognizer = lib.recognizer_create()
    for action in 4 * list(SWINGS):
        clip = make_clip(lib, recognizer, film(action, random))
        lib.recognizer_add_clip(recognizer, clip, action)
    lib.recognizer_train(recognizer, None)

    mistakes = 0
    for action in SWINGS:
        clip = make_clip(lib, recognizer, film(action, random))
        prediction = lib.recognizer_predict(recognizer, None, clip)
        scores = np.empty(len(SWINGS))
        lib.prediction_get_scores(prediction, scores, scores.size)
        label = lib.prediction_get_label(prediction).decode()
        print(f"{action} is taken for {label}, with scores {scores.round(2)}")
        mistakes += label != action
    return mistakes


if __name__ == "__main__":
    sys.exit(main())
