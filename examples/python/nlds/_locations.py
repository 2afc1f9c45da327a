"""Where the shared libraries and their declarations are."""
import functools
import json
import os
import re
from pathlib import Path
from typing import Iterable, Optional

from ._headers import Declarations, public_headers, read_headers

PACKAGE = Path(__file__).resolve().parent
BUILT = PACKAGE / "built"  # setup.py fills it


@functools.cache
def built_declarations() -> Declarations:
    """Those that were stored with the package; in a checkout, those of its headers."""
    stored = BUILT / "declarations.json"
    if stored.exists():
        return Declarations(**json.loads(stored.read_text(encoding="utf-8")))
    headers = public_headers(PACKAGE.parent.parent.parent)
    if not headers:
        raise ImportError(f"{PACKAGE} was copied, not built: install the package with pip")
    return read_headers(headers)


def find_library(name: str, folders: Iterable[Path]) -> Optional[Path]:
    pattern = rf"(lib)?{name}(\.so[.\d]*|[.\d]*\.dylib|(-\d+)?\.dll)"
    return next((path for folder in folders for path in sorted(folder.glob("*nlds*"))
                 if re.fullmatch(pattern, path.name)), None)


def library_path() -> Path:
    named = os.environ.get("NLDS_LIBRARY")
    if named:
        # A bare name is left to the system's search.
        return Path(named).absolute() if os.path.dirname(named) else Path(named)
    path = find_library("nlds", [BUILT])
    if path is None:
        raise ImportError(f"{PACKAGE} holds no libnlds: install the package with pip, or set "
                          "NLDS_LIBRARY")
    return path


def video_library_path(library: Path) -> Path:
    """The libnlds-video that belongs to a libnlds: beside it, or in the same build folder."""
    folders = [library.parent, library.parent.parent / "examples/video/reader"]
    path = find_library("nlds-video", folders if library.is_absolute() else [])
    if path is None:
        raise ImportError(
            "reading video files and computing flow need libnlds-video, which was not built with "
            f"{library}. Install the development packages of FFmpeg and OpenCV, and then this "
            "package again. Or give frames, and a flow function or each video as (frames, flow).")
    return path
