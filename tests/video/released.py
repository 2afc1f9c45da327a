"""A model that nlds-video 1.1 trained gives 1.1's answers, on footage of every shape."""

import unittest
from pathlib import Path

from clips import Case, ffmpeg, film, join

MODEL = str(Path(__file__).parents[1] / "formats/recognizer-video-2.nlds")

# Each clip's label and score, and each video's spans, as 1.1 printed them.
CLIPS = {
    "close_jump.y4m": ("jump", 0.543),
    "close_walk.y4m": ("walk", 0.549),
    "close_wave.y4m": ("wave", 0.435),
    "fast_jump.y4m": ("jump", 0.491),
    "fast_walk.y4m": ("walk", 0.571),
    "fast_wave.y4m": ("wave", 0.511),
    "plain_jump.y4m": ("jump", 0.517),
    "plain_walk.y4m": ("walk", 0.575),
    "plain_wave.y4m": ("wave", 0.537),
    "slow_jump.y4m": ("jump", 0.506),
    "slow_walk.y4m": ("walk", 0.596),
    "slow_wave.y4m": ("wave", 0.468),
    "wide_jump.y4m": ("jump", 0.391),
    "wide_walk.y4m": ("walk", 0.446),
    "wide_wave.y4m": ("wave", 0.483),
}
SCENE = [[0.0, 2.52, "wave"], [2.52, 4.8, "jump"]]
ACTORS = [[0.24, 2.4, "wave", "1", 22, 18, 32, 20],
          [0.32, 2.4, "jump", "2", 186, 70, 12, 36]]


def film_clips(folder):
    for action in ["jump", "walk", "wave"]:
        plain = film(folder / f"plain_{action}.y4m", action, 10)
        film(folder / f"close_{action}.y4m", action, 10, size=(320, 240))
        film(folder / f"fast_{action}.y4m", action, 10, rate=60, frames=86)
        film(folder / f"slow_{action}.y4m", action, 10, rate=15, frames=22)
        ffmpeg("-i", plain, "-vf", "pad=400:240:250:130:gray", folder / f"wide_{action}.y4m")


def film_recordings(folder):
    parts = [film(folder / f"{action}.y4m", action, 12, frames=60) for action in ["wave", "jump"]]
    join(folder / "scene.y4m", parts)
    ffmpeg("-i", parts[0], "-i", parts[1], "-filter_complex",
           "[0]pad=240:120:10:10:gray[a];[a][1]overlay=160:60,format=gray", folder / "actors.y4m")


class Released(Case):
    def assert_spans(self, found, expected):
        self.assertEqual([row[2:4] for row in found], [row[2:4] for row in expected])
        for row, old in zip(found, expected):
            for column in [0, 1, *range(4, len(old))]:
                self.assertAlmostEqual(float(row[column]), old[column],
                                       delta=0.21 if column < 2 else 4)

    def test_clips_keep_their_labels_and_scores(self):
        film_clips(self.folder)
        for name, label, score in self.table("predict", MODEL, *CLIPS):
            with self.subTest(name):
                self.assertEqual(label, CLIPS[name][0])
                self.assertAlmostEqual(float(score), CLIPS[name][1], delta=0.06)

    def test_recordings_keep_their_spans(self):
        film_recordings(self.folder)
        scan = ["scan", MODEL, "--threshold", "0"]
        self.assert_spans(self.table(*scan, "scene.y4m"), SCENE)
        self.assert_spans(self.table(*scan, "actors.y4m", "--actors"), ACTORS)


if __name__ == "__main__":
    unittest.main()
