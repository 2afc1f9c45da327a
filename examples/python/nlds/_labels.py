"""The caller's labels and groups."""
import os
from enum import Enum
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Indices, check_shape, lib
from ._errors import warn
from ._library import Handle
from ._sklearn import DataConversionWarning


def is_missing(value: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas's NA answers a comparison with itself.
    same = value == value
    return value is None or not (isinstance(same, (bool, np.bool_)) and same)


def label_vector(name: str, values: Optional[ArrayLike], count: int) -> NDArray[Any]:
    """One value for each of `count` items, none of them missing."""
    if values is None:
        raise ValueError(f"this requires {name} to be passed, but the target {name} is None")
    array = np.asarray(values)
    given = np.asarray(values, object) if array.dtype.kind in "SU" else array
    # NumPy would cut the members of an enum of texts short, so that some became one class.
    if array.dtype.kind == "U" and any(isinstance(value, Enum) for value in given.flat):
        array = given
    if array.shape == (count, 1):
        warn(f"A column-vector {name} was passed when a 1d array was expected.",
             DataConversionWarning)
        array = array[:, 0]
    check_shape(name, array, count)
    if array.dtype.kind not in "biu":
        given = given.ravel()  # among texts, `array` has NaN as "nan"
        missing = ~np.isfinite(array) if array.dtype.kind == "f" else list(map(is_missing, given))
        for index in np.flatnonzero(missing):
            raise ValueError(f"{name} is missing at index {index}, which holds {given[index]}")
    return array


def are_right(predicted: NDArray[Any], truth: NDArray[Any]) -> NDArray[np.bool_]:
    """Where one side has only the labels' texts, as a loaded model may, texts are compared."""
    if (predicted.dtype.kind == "U") != (truth.dtype.kind == "U"):
        predicted, truth = (np.array(list(map(str, each))) for each in (predicted, truth))
    return np.asarray(predicted == truth)


def has_fractions(values: NDArray[Any]) -> bool:
    return any(isinstance(value, (float, np.floating)) and value % 1 != 0 for value in values)


def encode_labels(y: Optional[ArrayLike], count: int) -> tuple[NDArray[Any], Indices]:
    """The classes, sorted, and each label's place among them."""
    classes, places = np.unique(label_vector("y", y, count), return_inverse=True)
    if has_fractions(classes) and 2 * len(classes) > count:
        raise ValueError(f"Unknown label type: y is continuous, with {len(classes)} values among "
                         f"{count} items. It must name classes.")
    return classes, places


def encode_groups(groups: Optional[ArrayLike], count: int) -> Optional[Indices]:
    """A number for each item's group."""
    if groups is None:
        return None
    names, places = np.unique(label_vector("groups", groups, count), return_inverse=True)
    if has_fractions(names):
        raise ValueError("groups holds fractions, as weights would; it must name groups")
    return np.asarray(places)


def labels_of(recognizer: Handle) -> list[str]:
    return [os.fsdecode(lib.recognizer_get_label(recognizer, i))
            for i in range(lib.recognizer_get_class_count(recognizer))]


def class_places(recognizer: Handle, classes: NDArray[Any]) -> list[int]:
    """For each of the recognizer's classes, its place in `classes`."""
    place = {str(label): i for i, label in enumerate(classes)}
    return [place[label] for label in labels_of(recognizer)]
