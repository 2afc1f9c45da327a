"""The command line, the methods and the report."""

import os
import pty
import re
import subprocess
import unittest
from html.parser import HTMLParser

from clips import ACTIONS, BY_PERFORMER, Case, film


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags += [tag] + [name for name, _ in attributes]
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.text += text


class Evaluate(Case):
    def test_each_method_tells_the_actions_apart(self):
        for options, described in [
            ("", "fused ("),
            ("--method hoof --kernel chi2 --bins 16 --order 2", "16 bins, chi2 kernel, order 2"),
            ("--method mean", "32 bins, geodesic distance"),
            ("--method cuboids --words 20 --seed 3", "20 words, seed 3, EMD"),
            ("--method cuboids --words 10 --distance euclidean", "Euclidean distance"),
        ]:
            with self.subTest(options):
                result = self.run_program("evaluate", "data", *BY_PERFORMER, *options.split())
                self.assertIn(described, result.stdout)
                self.assertIn("scored: trimmed clips", result.stdout)
                self.assertIn("leave one group out, 3 groups (a, b, c)", result.stdout)
                self.assertEqual([line.split() for line in result.stdout.splitlines()[-6:]], [
                    ACTIONS, "jump 3 0 0".split(), "walk 0 3 0".split(), "wave 0 0 3".split(),
                    [], "accuracy: 9/9 (100.0%)".split()])
                self.assertEqual(result.stderr, "")

    def test_columns_line_up_under_wide_letters_and_loose_accents(self):
        (self.data / "jump").rename(self.data / "sautx\u0301")
        (self.data / "wave").rename(self.data / "挥手")
        self.assertIn("       sautx\u0301  walk  挥手\n"
                      "sautx\u0301      3     0     0\n"
                      "walk       0     3     0\n"
                      "挥手       0     0     3\n",
                      self.run_program("evaluate", "data", "--method", "mean").stdout)

    def test_the_tested_group_is_not_learnt(self):
        """Only twins of these clips, in their own group, carry their label."""
        for name in ["c_1.y4m", "c_2.y4m"]:
            film(self.data / "bend" / name, "bend", 0)
        for method in ["fused", "hoof", "cuboids"]:
            result = self.run_program("evaluate", "data", "--method", method, *BY_PERFORMER)
            self.assertRegex(result.stdout, r"\nbend +0 ")
            self.assertIn("all clips of bend are in group c", result.stderr)

    def test_stratified_folds_take_small_classes(self):
        for seed in range(3):
            film(self.data / "bend" / f"{seed}.y4m", "bend", seed)
        result = self.run_program("evaluate", "data", "--method", "mean", "--seed", "7")
        self.assertIn("10 stratified folds, seed 7", result.stdout)
        self.assertTrue(result.stdout.endswith("accuracy: 12/12 (100.0%)\n"))

    def test_the_report_is_self_contained_and_names_stay_text(self):
        label = "\"'><script>&amp;"
        (self.data / "wave").rename(self.data / label)
        film(self.data / "walk" / "d<iframe>\udcff.y4m", "jump", 7)
        self.run_program("evaluate", "data", "--method", "cuboids", "--words", "20",
                         "--group", "^[a-z](<i)?", "--report", "page.html")
        page = Page(self.folder / "page.html")
        self.assertIn("walk taken for jump walk/d<iframe>\\xff.y4m", page.text)
        self.assertIn(f"{label} {label}/a_wave.y4m", page.text)
        self.assertIn("(a, b, c, d<i)", page.text)
        self.assertFalse({"script", "iframe", "i", "link"} & set(page.tags))
        self.assertEqual(page.tags.count("img"), 3)
        self.assertGreater(page.tags.count("rect"), 9)
        self.assertTrue(all(address.startswith("data:image/") for address in page.addresses))

    def test_only_the_cuboid_method_enlarges_a_small_video(self):
        """The report shows a missed clip's frames as they were used."""
        film(self.data / "walk/d.y4m", "wave", 7, size=(48, 36))
        for method, enlarged in [("fused", False), ("mean", False), ("cuboids", True)]:
            self.run_program("evaluate", "data", "--method", method, *BY_PERFORMER,
                             "--report", "page.html")
            page = (self.folder / "page.html").read_text(encoding="utf-8")
            self.assertIn("walk/d.y4m</small></figcaption><div class=strip><svg role=img viewBox="
                          + ('"0 0 64 48"' if enlarged else '"0 0 48 36"'), page)

    def test_the_printed_flow_reads_back(self):
        evaluate = ["evaluate", "data", "--method", "mean"]
        self.assertIn("flow: farneback scale=0.5 levels=3 radius=4 iterations=3 polynomial=5 "
                      "sigma=1.1 deflicker=0\n", self.run_program(*evaluate).stdout)
        film(self.data / "walk/tiny.y4m", "walk", 0, size=(200, 9))
        first = self.run_program(*evaluate, "--flow", "dis alpha=12.5").stdout
        flow = re.search("flow: (dis finest=.* alpha=12.5 .*)", first)[1]
        self.assertEqual(self.run_program(*evaluate, "--flow", flow).stdout, first)
        for flow, phrase in [("raft", "dis, farneback or files, not raft"),
                             ("dis size=3", "no setting size"), ("dis patch=8.5", "whole number"),
                             ("dis stride=9", "must not exceed"), ("dis alpha", "from 0.01")]:
            self.assert_refused(evaluate + ["--flow", flow], phrase, status=2)

    def test_mistakes_on_the_command_line(self):
        for arguments, phrase in [
            ("", "a command is needed"),
            ("classify data", "classify is not a command"),
            ("evaluate data --bogus", "--bogus is not an option"),
            ("evaluate data --kernel chi2", "--kernel does not apply to --method fused"),
            ("evaluate data --method hoof --seed 1 --group a", "--seed does not apply"),
            ("evaluate data --method svm", "fused, hoof, mean or cuboids, not svm"),
            ("evaluate data --bins -3", "--bins must be a whole number from 2"),
            ("predict model video --words 5", "--words does not apply to predict"),
            ("train data", "train takes DIR -o MODEL"),
            ("train data -o", "--output"),
        ]:
            self.assert_refused(arguments.split(), phrase, status=2)

    def test_brackets_and_the_names_of_commands_are_plain_text(self):
        for old, new in [("data", "[a,b]"), ("[a,b]", "scan")]:
            (self.folder / old).rename(self.folder / new)
            result = self.run_program("--method", "hoof", "--method=mean", "evaluate", new,
                                      "--group", "[a-c]")
            self.assertIn(f"from {new}\n", result.stdout)
            self.assertIn("method: mean", result.stdout)

    def test_help_and_version(self):
        self.assertIn("nlds-video scan MODEL VIDEO", self.run_program("scan", "--help").stdout)
        self.assertRegex(self.run_program("--version").stdout, r"^nlds-video \d+\.\d+\.\d+\n$")

    def test_a_terminal_gets_a_progress_bar(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([os.environ["NLDS_VIDEO"], "evaluate", self.data, "--method", "mean"],
                       stdout=subprocess.DEVNULL, stderr=terminal, check=True)
        os.write(terminal, b"end")
        shown = b""
        while not shown.endswith(b"end"):
            shown += os.read(screen, 4096)
        self.assertIn(b"reading clips [" + b"#" * 30 + b"] 9/9", shown)


unittest.main()
