"""What a row of the peer table is made of. The rows themselves are in peers/."""
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional

import nlds
import numpy as np
from nlds import _arrays
from nlds._headers import public_headers, read_headers
from numpy.typing import NDArray

Clip = tuple[NDArray[np.uint8], NDArray[np.float32]]


class Bench:
    """The library and the input that a row works with."""

    def __init__(self, clip_folder: Path) -> None:
        self.lib = nlds.load()
        self.random = np.random.default_rng(0)
        self.clip_folder = clip_folder

    def clips(self, count: int) -> list[Clip]:
        """Frames (T x H x W) and flow (T x H x W x 2) of `count` clips; all, if there are fewer.

        flow[t] leads from frame t - 1 to frame t, and flow[0] is zero.
        """
        paths = sorted(self.clip_folder.glob("*.frames.npy"))
        chosen = np.linspace(0, len(paths) - 1, min(count, len(paths))).astype(int)
        return [(np.load(paths[i], mmap_mode="c").view(np.ndarray),
                 np.load(str(paths[i]).replace(".frames.npy", ".flow.npy"), mmap_mode="c")
                 .view(np.ndarray)) for i in chosen]

    def follow(self, context: nlds.Handle) -> None:
        """Makes the package's high level work as this context does."""
        nlds.set_threads(1)
        self.lib.context_set_simd(_arrays.context(), self.lib.context_get_simd(context))

    def stages(self) -> nlds.Library:
        """The calls of peers/*.c, which reach stages that have no public call of their own."""
        sources = sorted((Path(__file__).parent / "peers").glob("*.c"))
        return nlds.Library(Path(os.environ["NLDS_STAGES"]),
                            read_headers(public_headers(Path(__file__).parents[2]) + sources))


@dataclass
class Contest:
    """One job, as libnlds and its peers do it. Each callable is timed and returns its answer."""

    ours: Callable[[nlds.Handle], Any]  # is given a one-thread context
    peers: dict[str, Callable[[], Any]]  # the fastest is reported
    tolerance: float = 1e-10  # as a share of the largest size in the peer's answer
    difference: Optional[Callable[[Any, Any], float]] = None  # of ours and a peer's answer
    same_job: bool = True  # if not, there are no answers to compare
    per: tuple[int, str] = (1, "")  # such as (pixel_count, "pixel")


@dataclass
class Row:
    name: str
    job: str
    floor: float
    environment: str
    prepare: Callable[[Bench], Contest]


ROWS: list[Row] = []


def row(name: str, job: str, floor: float,
        environment: str = "peers") -> Callable[[Callable[[Bench], Contest]], None]:
    """Adds a row. It runs in conda-forge's environment "peers" or "aeon", or in the "system" one.

    All read every file in peers/, so a row imports its peer inside its function.
    """
    return lambda prepare: ROWS.append(Row(name, job, floor, environment, prepare))
