"""What the tests of the source tree share."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VIDEO_HEADERS = "examples/video/reader/include/nlds"


def read(path):
    return path.read_text(encoding="utf-8")


def public_calls(folder="include/nlds"):
    """{name: (comment, declaration)}. The comment is empty unless it stands just above."""
    pattern = r"(/\*\*(?:(?!\*/).)*\*/\n)?^NLDS_API\s([^;(]*?(\w+)\([^;]*);"
    return {name: (comment, declaration)
            for header in sorted(ROOT.glob(folder + "/*.h"))
            for comment, declaration, name in re.findall(pattern, read(header), re.S | re.M)}
