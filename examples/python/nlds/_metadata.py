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
    """What JSON has no form for. The library knows a label of any other type by its text too."""
    is_number = isinstance(value, (np.number, np.bool_))
    return value.item() if is_number else str(value)


def write_metadata(recognizer: Handle, parameters: Parameters, arrays: Arrays) -> None:
    # A dictionary goes as pairs, since JSON would turn keys that are labels into texts.
    kept = {name: {"pairs": list(value.items())} if isinstance(value, dict) else value
            for name, value in parameters.items() if not callable(value)}
    lists = {name: {"dtype": array.dtype.str,
                    "values": list(array.astype(str) if array.dtype.kind == "S" else array)}
             for name, array in arrays.items()}
    text = json.dumps({"python": {"parameters": kept, "arrays": lists}}, default=plain)
    lib.recognizer_set_metadata(recognizer, text)


def read_metadata(recognizer: Handle) -> tuple[Parameters, Arrays]:
    """Both are empty if another program wrote the model."""
    try:
        kept = json.loads(lib.recognizer_get_metadata(recognizer))["python"]
        return ({name: dict(value["pairs"]) if isinstance(value, dict) else value
                 for name, value in kept["parameters"].items()},
                {name: np.array(array["values"], array["dtype"])
                 for name, array in kept["arrays"].items()})
    except (AttributeError, KeyError, TypeError, ValueError):
        return {}, {}
