"""Writes the frames and Farneback flow that the peer table runs on: clips.py OUT [VIDEOS]."""
import sys
from pathlib import Path
from typing import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

CLIP_COUNT = 90
MOST_FRAMES = 150
MOST_PIXELS = 320 * 240
VIDEO_SUFFIXES = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm"}
Frames = list[NDArray[np.uint8]]


def decode(path: Path) -> Frames:
    capture = cv2.VideoCapture(str(path))
    frames: Frames = []
    while len(frames) < MOST_FRAMES and capture.grab():
        grey = cv2.cvtColor(capture.retrieve()[1], cv2.COLOR_BGR2GRAY)
        scale = min(1.0, (MOST_PIXELS / grey.size) ** 0.5)
        frames.append(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    if len(frames) < 2:
        sys.exit(f"{path} cannot be decoded")
    return frames


def real_clips(folder: Path) -> Iterator[Frames]:
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in VIDEO_SUFFIXES)
    if not paths:
        sys.exit(f"{folder} holds no videos")
    for index in np.linspace(0, len(paths) - 1, min(CLIP_COUNT, len(paths))).astype(int):
        yield decode(paths[index])


def generated_clips() -> Iterator[Frames]:
    """Discs that swing about a drifting centre, over a textured and noisy ground."""
    random = np.random.default_rng(0)
    for _ in range(CLIP_COUNT):
        ground = cv2.GaussianBlur(random.normal(140, 60, (144, 180)), None, 2)
        drift, pace = random.uniform(-1, 1), random.uniform(0.2, 0.6)
        places, swings, phases = random.uniform(-1, 1, (3, 6, 2))
        frames = []
        for time in range(60):
            frame = ground + random.normal(0, 1.5, ground.shape)
            centres = ((90 + drift * (time - 30), 72) + places * (10, 30)
                       + 12 * swings * np.sin(pace * time + np.pi * phases))
            for disc, (x, y) in enumerate(centres):
                cv2.circle(frame, (int(x), int(y)), 6, 20 + 12 * disc, -1)
            frames.append(frame.clip(0, 255).astype(np.uint8))
        yield frames


def main() -> None:
    clips = real_clips(Path(sys.argv[2])) if len(sys.argv) > 2 else generated_clips()
    for index, frames in enumerate(clips):
        flow = np.zeros((len(frames), *frames[0].shape, 2), np.float32)
        for time in range(1, len(frames)):
            flow[time] = cv2.calcOpticalFlowFarneback(frames[time - 1], frames[time], None,
                                                      0.5, 3, 9, 3, 5, 1.1, 0)
        np.save(Path(sys.argv[1], f"{index:02}.frames.npy"), np.array(frames))
        np.save(Path(sys.argv[1], f"{index:02}.flow.npy"), flow)


if __name__ == "__main__":
    main()
