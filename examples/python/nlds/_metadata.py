"""What an estimator keeps in a model file beyond the model: JSON, as the recognizer's metadata."""
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import lib
from ._library import Handle

Parameters = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def plain(value: Any) -> Any:
    """A parameter that JSON has no form for."""
    is_number = isinstance(value, (np.number, np.bool_))
    return value.item() if is_number else str(value)


def stored_array(array: NDArray[Any]) -> dict[str, Any]:
    """Objects that JSON cannot bring back become their texts, by which the library knows them."""
    if array.dtype.kind not in "OU":
        return {"dtype": array.dtype.str, "hex": array.tobytes().hex()}
    values = array.tolist()
    if all(type(value) in (str, int, float, bool) for value in values):
        return {"dtype": array.dtype.str, "values": values}
    return {"dtype": "U", "values": list(map(str, values))}


def loaded_array(stored: dict[str, Any]) -> NDArray[Any]:
    if "hex" in stored:
        return np.frombuffer(bytearray.fromhex(stored["hex"]), stored["dtype"])
    return np.array(stored["values"], stored["dtype"])


def write_metadata(recognizer: Handle, parameters: Parameters, arrays: Arrays) -> None:
    # A dictionary goes as pairs, since JSON would turn keys that are labels into texts.
    kept = {name: {"pairs": list(value.items())} if isinstance(value, dict) else value
            for name, value in parameters.items() if not callable(value)}
    lists = {name: stored_array(array) for name, array in arrays.items()}
    text = json.dumps({"python": {"parameters": kept, "arrays": lists}}, default=plain)
    lib.recognizer_set_metadata(recognizer, text)


def read_metadata(recognizer: Handle) -> tuple[Parameters, Arrays]:
    """Both are empty if another program wrote the model."""
    try:
        kept = json.loads(lib.recognizer_get_metadata(recognizer))["python"]
        return ({name: dict(value["pairs"]) if isinstance(value, dict) else value
                 for name, value in kept["parameters"].items()},
                {name: loaded_array(array) for name, array in kept["arrays"].items()})
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}, {}
