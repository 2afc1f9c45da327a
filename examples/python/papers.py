"""The two papers' methods, each as a nearest-neighbour classifier of videos.

A video is the tuple (frames, flow), as nlds.frames_and_flow("walk.mp4") gives it. These are
synthetic.
"""
from typing import Any, Sequence

import nlds
import numpy as np
from classify import SWINGS, film
from numpy.typing import NDArray

Videos = Sequence[tuple[Any, Any]]


def nearest_by_dynamics(known: Videos, asked: Videos) -> NDArray[np.intp]:
    """Chaudhry et al.: systems on histograms of flow, under a Binet-Cauchy kernel."""
    histograms = [nlds.hoof(flow, bins=32) for _, flow in [*known, *asked]]
    systems = nlds.identify(histograms, order=5, kernel="geodesic")
    nearest, _ = nlds.nearest_systems(systems[len(known):], systems[:len(known)])
    return nearest[:, 0]


def nearest_by_cuboids(known: Videos, asked: Videos) -> NDArray[np.intp]:
    """Yuan et al.: Log-Euclidean covariances of cuboids, under the Earth Mover's Distance."""
    descriptors = [nlds.cuboids(frames, flow).descriptors for frames, flow in [*known, *asked]]
    codebook = nlds.Codebook.fit(np.concatenate(descriptors[:len(known)]), words=100)
    signatures = [codebook.signature(each) for each in descriptors]
    ground = nlds.kernel_distances(codebook.words, kernel="linear")
    nearest, _ = nlds.nearest_signatures(signatures[len(known):], signatures[:len(known)],
                                         ground=ground)
    return nearest[:, 0]


def main() -> int:
    random = np.random.default_rng(0)
    actions = np.array(6 * list(SWINGS))
    films = [list(zip(*film(action, random))) for action in actions]
    videos = [(np.array(frames), np.array(flow[1:])) for frames, flow in films]
    mistakes = 0
    for method in nearest_by_dynamics, nearest_by_cuboids:
        found = actions[method(videos[3:], videos[:3])]
        print(f"{method.__name__} takes {actions[:3]} for {found}")
        mistakes += int(np.sum(found != actions[:3]))
    return mistakes


if __name__ == "__main__":
    raise SystemExit(main())
