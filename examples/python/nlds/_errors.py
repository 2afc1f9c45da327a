"""The package's exceptions and warnings."""
import inspect
import warnings
from typing import Any


class Error(Exception):
    """A failed call: the library's sentence, with the nlds_status in `status`."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.status, str(self))


class InputError(Error, ValueError):
    """The library refused what it was given."""


class FileError(Error, OSError):
    """The library could not read or write a file."""


class NotRealError(TypeError, ValueError):
    """Texts or complex numbers as data: a TypeError to NumPy, and a ValueError to scikit-learn."""


def error_for(status_name: str) -> type[Error]:
    return {"NLDS_ERROR_FILE": FileError, "NLDS_ERROR_MEMORY": Error,
            "NLDS_ERROR_CANCELLED": Error}.get(status_name, InputError)


def warn(sentence: str, category: type[Warning] = UserWarning) -> None:
    """Warns from the caller's line, however deep in the package the cause was found."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(sentence, category, level)
