"""Python functions as C callbacks. An exception cannot pass through C, so it waits for the call's
end, and the callback meanwhile answers with a value that stops the work."""
import ctypes
import importlib
import math
import signal
import threading
from typing import Any, Callable, Collection, Optional

STOPPING_ANSWERS = {ctypes.c_int: 1, ctypes.c_double: math.nan}

# The calls under signal's own, whose conversions to enums take longer than most of our calls.
raw_signal = importlib.import_module("_signal")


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


def call_guarded(call: Callable[[], Any], callbacks: Collection[Callback]) -> Any:
    """Makes a call, and raises at its end what a callback raised, or what Ctrl-C did.

    Python handles a signal as it enters a callback, where ctypes would print the exception and
    carry on. So the program's handler runs under a guard for the length of the call.
    """
    handler = raw_signal.getsignal(signal.SIGINT)
    guards = callable(handler) and threading.get_ident() == threading.main_thread().ident

    def guarded(number: int, frame: Any) -> None:
        try:
            handler(number, frame)
        except BaseException as failure:
            for callback in callbacks:
                callback.failure = failure

    try:
        if guards:
            raw_signal.signal(signal.SIGINT, guarded)
        return call()
    finally:
        if guards:
            raw_signal.signal(signal.SIGINT, handler)
        raised = None
        for callback in callbacks:
            raised, callback.failure = raised or callback.failure, None
        if raised is not None:
            raise raised from None
