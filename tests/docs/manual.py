"""The manual and the headers' comments stay true to the code."""
import re
import unittest
from urllib.parse import unquote

from sources import ROOT, VIDEO_HEADERS, public_calls, read

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^(?: *<!-- snippet: (\S+) -->\n)? *```(\S*)\n(.*?)^ *```$", re.S | re.M)


def unindented(text):
    return "\n" + "\n".join(line.strip() for line in text.splitlines()) + "\n"


def prose(page):
    return BLOCK.sub("", read(page))


def links(page):
    text = re.sub(r"`[^`\n]*`|\$\$.*?\$\$", "", prose(page), flags=re.S)
    targets = re.findall(r"\]\(([^)\s]+)\)", text)
    return [unquote(target).partition("#")[::2] for target in targets if ":" not in target]


def anchors(page):
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)$", prose(page), re.M)}


class Manual(unittest.TestCase):
    def test_snippets_come_from_compiled_examples(self):
        for page in PAGES:
            blocks = BLOCK.findall(read(page))
            with self.subTest(page=page.name):
                self.assertEqual(len(re.findall(r"^ *<!-- snippet:", read(page), re.M)),
                                 sum(source != "" for source, _, _ in blocks), "a stray marker")
            for source, language, code in blocks:
                with self.subTest(page=page.name, block=code.splitlines()[:1]):
                    if source:
                        self.assertTrue(unindented(code) in unindented(read(ROOT / source)),
                                        f"these are not lines of {source}")
                    else:
                        self.assertNotIn(language, ["c", "cpp", "c++"], "it names no example")

    def test_relative_links_resolve(self):
        for page in PAGES:
            for path, anchor in links(page):
                with self.subTest(page=page.name, path=path):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists(), "no such file")
                    if anchor and target.suffix == ".md":
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_leads_to_every_page(self):
        linked = {ROOT / path for path, _ in links(ROOT / "README.md")}
        self.assertEqual(set(ROOT.glob("docs/*.md")) - linked, set())

    def test_calls_that_pages_name_exist(self):
        code = [*ROOT.glob("include/nlds/*"), *ROOT.glob(VIDEO_HEADERS + "/*"),
                *ROOT.glob("lib/**/*.h")]
        known = {name for path in code for name in re.findall(r"\w+", read(path))}
        for page in PAGES:
            with self.subTest(page=page.name):
                self.assertEqual(set(re.findall(r"`(nlds_\w*[a-z0-9])[(`]", prose(page))) - known,
                                 set())

    def test_every_call_states_errors_ownership_and_threads(self):
        self.assertIn("nlds_context_create", public_calls())
        for name, (comment, declaration) in (public_calls() | public_calls(VIDEO_HEADERS)).items():
            with self.subTest(name):
                self.assertIn("@threads", comment)
                if declaration.startswith("nlds_status"):
                    self.assertIn("@errors", comment)
                if re.search(r"nlds_\w+ \*\*", declaration):
                    self.assertIn("_destroy()", comment)


if __name__ == "__main__":
    unittest.main()
