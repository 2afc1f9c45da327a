"""Python functions as C callbacks. An exception cannot pass through C, so it waits for the call's
end, and the callback meanwhile answers with a value that stops the work."""
import contextlib
import ctypes
import math
import signal
import threading
from typing import Any, Callable, Collection, Iterator, Optional

STOPPING_ANSWERS = {ctypes.c_int: 1, ctypes.c_double: math.nan}


class Callback:
    def __init__(self, function: Callable[..., Any], result: Any, parameters: list[Any]) -> None:
        self.failure: Optional[BaseException] = None

        def guarded(*arguments: Any) -> Any:
            try:
                if self.failure is None:
                    answer = function(*arguments)
                    if result is ctypes.c_int:
                        return int(bool(answer))
                    return None if result is None else float(answer)
            except BaseException as failure:
                self.failure = failure
            return STOPPING_ANSWERS.get(result)

        self.pointer = ctypes.CFUNCTYPE(result, *parameters)(guarded)


@contextlib.contextmanager
def passing_on_failures(callbacks: Collection[Callback]) -> Iterator[None]:
    """Raises at the end what a callback raised, or what Ctrl-C did.

    Python handles a signal as it enters a callback, where ctypes would print the exception and
    carry on. So the program's handler runs under a guard for the length of the call.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT) if on_main_thread else None

    def guarded(number: int, frame: Any) -> None:
        assert callable(handler)
        try:
            handler(number, frame)
        except BaseException as failure:
            for callback in callbacks:
                callback.failure = failure

    if callable(handler):
        signal.signal(signal.SIGINT, guarded)
    try:
        yield
    finally:
        if callable(handler):
            signal.signal(signal.SIGINT, handler)
        failures = [callback.failure for callback in callbacks if callback.failure is not None]
        for callback in callbacks:
            callback.failure = None
        if failures:
            raise failures[0] from None
