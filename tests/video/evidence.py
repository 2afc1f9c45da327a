"""--json for predict and evaluate, and what the report says of a miss."""

import json
import re
import shutil
import unittest
from pathlib import Path

from clips import ACTIONS, BY_PERFORMER, Trained, film


class Evidence(Trained):
    def objects(self, *arguments):
        lines = self.run_program(*arguments, "--json").stdout.splitlines()
        return [json.loads(line) for line in lines]

    def test_predict_names_the_nearest_clip_of_a_stored_model(self):
        name = 'a "copy"\t\\.y4m'
        shutil.copy(self.data / "wave/b_wave.y4m", self.folder / name)
        film(self.folder / "still.y4m", "walk", 5, still=True)
        shutil.rmtree(self.data)
        copy, still = self.objects("predict", "--reject", "model", name, "still.y4m")
        self.assertEqual((copy["path"], copy["label"]), (name, "wave"))
        self.assertEqual(copy["nearest"], {"name": "wave/b_wave.y4m", "label": "wave"})
        self.assertGreater(copy["familiarity"], 0.95)
        self.assertEqual(copy["best"][0], {"label": "wave", "probability": copy["probability"]})
        self.assertCountEqual([guess["label"] for guess in copy["best"]], ACTIONS)
        probabilities = [guess["probability"] for guess in copy["best"]]
        self.assertEqual(probabilities, sorted(probabilities, reverse=True))
        self.assertAlmostEqual(sum(probabilities), 1, delta=1e-3)
        self.assertAlmostEqual(copy["score"], float(self.table("predict", "model", name)[0][2]),
                               delta=1e-3)
        self.assertEqual((still["label"], still["best"], still["nearest"]), ("unknown", [], None))

    def test_a_model_without_names_gives_null(self):
        old = Path(__file__).parent.parent / "formats/recognizer-1.nlds"
        nearest = self.objects("predict", old, "data/walk/a_walk.y4m")[0]["nearest"]
        self.assertIsNone(nearest["name"])
        self.assertIn(f"\n  {nearest['label']}: ", self.run_program("info", old).stdout)

    def test_every_method_finds_the_twin_of_a_mislabelled_clip(self):
        shutil.copy(self.data / "wave/c_wave.y4m", self.data / "jump/a_twin.y4m")
        for flags in ["--words 10", "--method mean", "--method cuboids --words 20",
                      "--method cuboids --words 20 --distance euclidean"]:
            [result] = self.objects("evaluate", "data", *BY_PERFORMER, *flags.split())
            twin = next(clip for clip in result["clips"] if clip["name"] == "jump/a_twin.y4m")
            self.assertEqual([twin[key] for key in ["path", "fold", "truth", "label"]],
                             ["data/jump/a_twin.y4m", "group a", "jump", "wave"])
            self.assertEqual(twin["nearest"], {"name": "wave/c_wave.y4m", "label": "wave"})
            pairs = [(clip["truth"], clip["label"]) for clip in result["clips"]]
            right = sum(truth == label for truth, label in pairs)
            self.assertEqual([result[key] for key in ["correct", "total", "accuracy"]],
                             [right, 10, right / 10])
            for row, action in zip(result["classes"], ACTIONS):
                counts = [pairs.count((action, other)) for other in ACTIONS]
                hits = pairs.count((action, action))
                self.assertEqual(row, {
                    "label": action, "count": sum(counts), "confusion": counts,
                    "precision": hits / sum(label == action for _, label in pairs),
                    "recall": hits / sum(counts)})

    def test_the_report_shows_a_miss_beside_its_runner_up_and_nearest_clip(self):
        (self.folder / "test/jump").mkdir(parents=True)
        shutil.copy(self.data / "wave/c_wave.y4m", self.folder / "test/jump/twin.y4m")
        for arguments, frames in [("data --test test --words 10", 6), ("test --model model", 3)]:
            [result] = self.objects("evaluate", *arguments.split(), "--report", "page.html")
            page = (self.folder / "page.html").read_text(encoding="utf-8")
            card = re.search("<figure>.*", page)[0]
            self.assertIn("taken for <b>wave</b> <small>jump/twin.y4m", card)
            self.assertIn(f"runner-up <b>{result['clips'][0]['best'][1]['label']}</b>", card)
            self.assertIn("nearest training clip: <b>wave</b> <small>wave/c_wave.y4m", card)
            self.assertEqual(card.count("<svg"), frames)


unittest.main()
