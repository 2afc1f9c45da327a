"""Interest points in space and time, and the covariances of the cuboids around them."""
from typing import Iterable, NamedTuple, Optional

from numpy.typing import ArrayLike

from ._arrays import Doubles, configured, context, doubles, filled, lib
from ._frames import mask_of, with_flow


class Cuboids(NamedTuple):
    """One row for each cuboid of a video."""

    points: Doubles  # x, y, frame and strength
    covariances: Doubles  # 8 x 8
    descriptors: Doubles  # 36 Log-Euclidean coordinates


def cuboids(frames: Iterable[ArrayLike], flow: Iterable[ArrayLike], *,
            mask: Optional[ArrayLike] = None, points: Optional[ArrayLike] = None,
            sigma: Optional[float] = None, tau: Optional[float] = None,
            max_points: Optional[int] = None, threshold: Optional[float] = None,
            ridge: Optional[float] = None, mirror_rule: bool = False,
            even_contrast: bool = False) -> Cuboids:
    """The cuboids at a video's strongest interest points within `mask`, or at the given `points`.

    A setting of None is the library's default.
    """
    detector = configured("detector", sigma=sigma, tau=tau, max_points=max_points,
                          threshold=threshold)
    clip = configured("cuboids", detector, ridge=ridge, mirror_rule=mirror_rule,
                      even_contrast=even_contrast)
    if points is not None:
        chosen = doubles("points", points, None, lib.POINT_SIZE)
        lib.cuboids_set_points(clip, chosen, len(chosen))
    selected = mask_of(mask)
    for frame, field in with_flow(frames, flow):
        lib.cuboids_add_frame(clip, None, frame, field, selected)
    lib.cuboids_finish(clip, context())
    count, side = lib.cuboids_get_point_count(clip), lib.CUBOID_FEATURES
    return Cuboids(filled(lib.cuboids_get_points, (count, lib.POINT_SIZE), clip),
                   filled(lib.cuboids_get_covariances, (count, side, side), clip),
                   filled(lib.cuboids_get_descriptors, (count, lib.CUBOID_DESCRIPTOR_SIZE), clip))
