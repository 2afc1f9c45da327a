"""The two structs of view.h, over NumPy arrays."""
import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

LAYOUT = [("width", ctypes.c_size_t), ("height", ctypes.c_size_t),
          ("pixel_stride", ctypes.c_ssize_t), ("row_stride", ctypes.c_ssize_t)]


class Flow(ctypes.Structure):
    """An nlds_flow that views a float32 array of height x width x 2, in any strides."""

    _fields_ = [("u", ctypes.c_void_p), ("v", ctypes.c_void_p), *LAYOUT]

    def __init__(self, array: NDArray[np.float32]) -> None:
        if array.dtype != np.float32 or array.shape[2:] != (2,):
            raise TypeError(f"flow is {array.dtype} {array.shape}, not float32 (height, width, 2)")
        u = array.ctypes.data
        super().__init__(u, u + array.strides[2], *array.shape[1::-1], *array.strides[1::-1])
        self.array = array


class Image(ctypes.Structure):
    """An nlds_image that views a uint8 or float32 array of height x width, in any strides."""

    _fields_ = [("data", ctypes.c_void_p), *LAYOUT, ("type", ctypes.c_int)]

    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype not in (np.uint8, np.float32) or array.ndim != 2:
            raise TypeError(f"the image is {array.dtype} {array.shape}, "
                            "not uint8 or float32 (height, width)")
        super().__init__(array.ctypes.data, *array.shape[::-1], *array.strides[::-1],
                         array.dtype == np.float32)
        self.array = array
