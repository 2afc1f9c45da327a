"""What the functions on arrays share: conversion, shapes, names of enum members and the context."""
import itertools
import os
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, Callable, Iterator, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import NotRealError
from ._library import Handle, shared_library

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]

ITEMS_A_THREAD = 16


class LazyLibrary:
    """Loads on first use, so that the package can be imported without the library."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, getattr(shared_library(), name))
        return vars(self)[name]


lib = LazyLibrary()
thread_count = 0
per_thread = threading.local()


def set_threads(count: int) -> None:
    """Sets the threads of each call above the low level; 0, as at first, means all cores."""
    global thread_count
    lib.context_set_threads(lib.context_create(), count)
    thread_count = count


def context() -> Handle:
    """This thread's context. Its callback does nothing but let Python notice Ctrl-C."""
    if getattr(per_thread, "count", None) != thread_count:
        per_thread.context = lib.context_create()
        lib.context_set_threads(per_thread.context, thread_count)
        lib.context_set_progress(per_thread.context, lambda *_: False, None)
        per_thread.count = thread_count
    made: Handle = per_thread.context
    return made


def map_on_threads(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """As map(), but in batches, so that no thread runs while the caller uses a result."""
    threads = min(lib.context_get_threads(context()), len(items))
    if threads < 2:
        yield from map(function, items)
        return
    is_abandoned = threading.Event()

    def start_thread() -> None:
        lib.context_set_threads(context(), 1)
        lib.context_set_progress(context(), lambda *_: is_abandoned.is_set(), None)

    size = ITEMS_A_THREAD * threads
    with ThreadPoolExecutor(threads, initializer=start_thread) as pool:
        for start in range(0, len(items), size):
            try:
                batch = [pool.submit(function, item) for item in items[start:start + size]]
                wait(batch)
            except BaseException:
                is_abandoned.set()
                pool.shutdown(cancel_futures=True)
                raise
            yield from (future.result() for future in batch)


def real(name: str, value: ArrayLike) -> NDArray[Any]:
    """Refuses what a plain conversion would lose: imaginary parts, and masks."""
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise ValueError(f"{name} has masked entries; fill them or leave them out")
    array = np.asarray(value)
    if array.dtype.kind == "c":
        raise NotRealError(f"Complex data not supported: {name} holds {array.dtype}")
    if array.dtype.kind not in "biufO":
        raise NotRealError(f"{name} holds {array.dtype}, not real numbers")
    return array


def check_shape(name: str, array: NDArray[Any], *shape: Optional[int]) -> None:
    if array.ndim != len(shape) or any(
            wanted not in (None, size) for wanted, size in zip(shape, array.shape)):
        sizes = ", ".join("any" if size is None else str(size) for size in shape)
        raise ValueError(f"{name} has the shape {array.shape}, but must have ({sizes})")


def doubles(name: str, value: ArrayLike, *shape: Optional[int]) -> Doubles:
    """Packed doubles of a shape, in which None is any size."""
    array = real(name, value)
    if not (array.dtype == np.float64 and array.flags.c_contiguous and array.flags.aligned):
        array = np.array(array, np.float64, order="C")
    check_shape(name, array, *shape)
    return array


def optional_doubles(name: str, value: Optional[ArrayLike], size: int) -> Optional[Doubles]:
    return None if value is None else doubles(name, value, size)


def two_sets(a: ArrayLike, b: Optional[ArrayLike], ndim: int) -> tuple[Doubles, Doubles]:
    """Sets with members of one shape. Without `b` it is `a` itself, which halves the work."""
    first = doubles("a", a, *[None] * ndim)
    return first, first if b is None or b is a else doubles("b", b, None, *first.shape[1:])


def series(name: str, value: ArrayLike, channels: Optional[int] = None) -> Doubles:
    """Time x channels; a plain vector is one channel."""
    array = real(name, value)
    return doubles(name, array[:, None] if array.ndim == 1 else array, None, channels)


def member(enum: str, name: str) -> int:
    """The value of an enum's member: ("KERNEL", "chi2") gives NLDS_KERNEL_CHI2."""
    members = lib.declarations.enums[enum]
    if name not in members:
        raise ValueError(f"{name!r} is none of {', '.join(map(repr, members))}")
    value: int = getattr(lib, f"{enum}_{name.upper()}")
    return value


def filled(call: Any, shape: tuple[int, ...], *arguments: Any) -> Doubles:
    """The result of a call that ends in an output and its capacity."""
    out = np.empty(shape)
    call(*arguments, out, out.size)
    return out


def number(call: Any, *arguments: Any) -> float:
    """The result of a call that ends in one `double` output."""
    out = np.empty(1)
    call(*arguments, out)
    return float(out[0])


def texts(call: Any, *arguments: Any) -> list[str]:
    """The results of a call that ends in an index, and gives NULL past the last text."""
    found = (call(*arguments, index) for index in itertools.count())
    return [os.fsdecode(text) for text in itertools.takewhile(lambda text: text is not None, found)]


def nearest(call: Any, shape: tuple[int, ...], *arguments: Any) -> tuple[Indices, Doubles]:
    """The results of a call that ends in indices, distances and their capacity."""
    indices, distances = np.empty(shape, np.uintp), np.empty(shape)
    call(*arguments, indices, distances, indices.size)
    return indices.astype(np.intp), distances


def configured(kind: str, *arguments: Any, **settings: Any) -> Handle:
    """A new object, with the library's defaults for settings that are None."""
    handle: Handle = getattr(lib, f"{kind}_create")(*arguments)
    for name, value in settings.items():
        if value is not None:
            getattr(lib, f"{kind}_set_{name}")(handle, value)
    return handle
