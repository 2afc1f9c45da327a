"""The caller's frames, flow and masks, as arrays that the library takes."""
import itertools
from typing import Any, Iterable, Iterator, Optional, Sized

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import check_shape, real

Flow = NDArray[np.float32]

COLOUR_COUNTS = (1, 3, 4)  # grey, colour, and colour with alpha


def grey(frame: ArrayLike) -> NDArray[Any]:
    """Height x width, of uint8, uint16 or float32. Colours are averaged, so their order is free."""
    pixels = real("a frame", frame)
    dtype = pixel_type(pixels)
    if pixels.ndim == 3:
        planes = colour_planes(pixels)
        pixels = planes[0].astype(np.float32)
        for plane in planes[1:3]:
            pixels += plane
        pixels /= len(planes[:3])
        white = 1 if dtype == np.float32 else np.iinfo(dtype).max
        if len(planes) == 4 and planes[3].min() < white:
            # Over mid-grey, a figure that is all in the alpha plane shows, be it black or white.
            pixels += (white / 2 - pixels) * (1 - planes[3] / white)
        pixels = pixels if dtype == np.float32 else np.rint(pixels)
    check_shape("a frame", pixels, None, None)
    return np.require(pixels, dtype, ["A", "E"])


def pixel_type(pixels: NDArray[Any]) -> Any:
    if pixels.dtype.kind not in "iu":
        return np.float32
    if pixels.dtype.kind == "u" and pixels.itemsize <= 2:
        return np.uint8 if pixels.itemsize == 1 else np.uint16
    if pixels.size > 0 and (pixels.min() < 0 or pixels.max() > 255):
        raise ValueError("a frame holds whole numbers beyond 0 to 255: make it uint16, or scale it "
                         "to 0 to 1")
    return np.uint8


def colour_planes(pixels: NDArray[Any]) -> NDArray[Any]:
    if pixels.shape[2] in COLOUR_COUNTS:
        return np.moveaxis(pixels, 2, 0)
    if pixels.shape[0] in COLOUR_COUNTS:
        return pixels
    raise ValueError(f"a frame has the shape {pixels.shape}, but its last axis or its first must "
                     "hold 1, 3 or 4 colours")


def each_frame(frames: Iterable[Any]) -> Iterator[Any]:
    """An array of colours x time x height x width, as PyTorch has it, is read by time."""
    shape: tuple[int, ...] = tuple(getattr(frames, "shape", ()))
    if len(shape) == 2 or (len(shape) == 3 and {shape[0], shape[2]} & {3, 4}):
        raise ValueError(f"it has the shape {shape} of one frame: pass a list of videos, even of "
                         "one")
    if len(shape) == 4 and [size in COLOUR_COUNTS for size in shape] == [True, False, False, False]:
        frames = np.moveaxis(np.asarray(frames), 0, 3)
    return iter(frames)


def flow_field(name: str, value: ArrayLike) -> Flow:
    field = np.require(real(name, value), np.float32, ["A", "E"])
    if field.ndim == 3 and field.shape[0] == 2 and field.shape[2] != 2:
        field = np.moveaxis(field, 0, 2)
    check_shape(name, field, None, None, 2)
    return field


def counted(values: Iterable[Any]) -> Any:
    """Copies, since a generator may write the next value into the same array."""
    return values if isinstance(values, Sized) else [np.array(value) for value in values]


def with_flow(frames: Any, flow: Iterable[Any]) -> Iterator[tuple[NDArray[Any], Optional[Flow]]]:
    """Each grey frame with the field that leads to it. Only their numbers tell which that is."""
    frames, fields = counted(each_frame(frames)), counted(flow)
    if len(fields) not in (len(frames) - 1, len(frames)):
        raise ValueError(f"it has {len(frames)} frames and {len(fields)} fields of flow")
    steps = itertools.islice(fields, len(fields) - len(frames) + 1, None)
    return zip(map(grey, frames),
               itertools.chain([None], (flow_field("flow", field) for field in steps)))


def mask_of(mask: Optional[ArrayLike]) -> Optional[NDArray[np.uint8]]:
    return None if mask is None else (real("mask", mask) > 0).view(np.uint8)
