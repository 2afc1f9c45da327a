"""The two structs of view.h, over NumPy arrays."""
import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

LAYOUT = [("width", ctypes.c_size_t), ("height", ctypes.c_size_t),
          ("pixel_stride", ctypes.c_ssize_t), ("row_stride", ctypes.c_ssize_t)]
# In the order of nlds_pixel_type.
PIXEL_TYPES: list[Any] = [np.dtype(np.uint8), np.dtype(np.float32), np.dtype(np.uint16)]


def copy_strided(address: int, dtype: Any, shape: tuple[int, ...],
                 strides: tuple[int, ...]) -> NDArray[Any]:
    memory = (ctypes.c_char * np.dtype(dtype).itemsize).from_address(address)
    first = np.frombuffer(memoryview(memory), dtype)
    return np.lib.stride_tricks.as_strided(first, shape, strides).copy()


class Flow(ctypes.Structure):
    """An nlds_flow that views a float32 array of height x width x 2, in any strides."""

    _fields_ = [("u", ctypes.c_void_p), ("v", ctypes.c_void_p), *LAYOUT]

    def __init__(self, array: NDArray[np.float32]) -> None:
        if array.dtype != np.float32 or array.shape[2:] != (2,):
            raise TypeError(f"flow is {array.dtype} {array.shape}, not float32 (height, width, 2)")
        u = array.ctypes.data
        super().__init__(u, u + array.strides[2], *array.shape[1::-1], *array.strides[1::-1])
        self.array = array

    def to_array(self) -> NDArray[np.float32]:
        return copy_strided(self.u, np.float32, (self.height, self.width, 2),
                            (self.row_stride, self.pixel_stride, self.v - self.u))


class Image(ctypes.Structure):
    """An nlds_image that views an array of height x width, in any strides."""

    _fields_ = [("data", ctypes.c_void_p), *LAYOUT, ("type", ctypes.c_int)]

    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype not in PIXEL_TYPES or array.ndim != 2:
            raise TypeError(f"the image is {array.dtype} {array.shape}, not (height, width) of "
                            + " or ".join(map(str, PIXEL_TYPES)))
        super().__init__(array.ctypes.data, *array.shape[::-1], *array.strides[::-1],
                         PIXEL_TYPES.index(array.dtype))
        self.array = array

    def to_array(self) -> NDArray[Any]:
        return copy_strided(self.data, PIXEL_TYPES[self.type], (self.height, self.width),
                            (self.row_stride, self.pixel_stride))


VIEWS: dict[str, Any] = {"nlds_flow": Flow, "nlds_image": Image}
