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
SIGNALS = sorted(map(int, signal.valid_signals()))


class Callback:
    def __init__(self, function: Callable[..., Any], result: Any, parameters: list[Any]) -> None:
        self.failure: Optional[BaseException] = None

        def guarded(*arguments: Any) -> Any:
            try:
                if self.failure is None:
                    answer = function(*arguments)
                    if result is ctypes.c_int:
                        return answer if type(answer) is int else int(bool(answer))
                    return None if result is None else float(answer)
            except BaseException as failure:
                self.failure = failure
            return STOPPING_ANSWERS.get(result)

        self.pointer = ctypes.CFUNCTYPE(result, *parameters)(guarded)


def call_guarded(call: Callable[[], Any], callbacks: Collection[Callback]) -> Any:
    """Makes a call, and raises at its end what a callback raised, or what a signal's handler did.

    Python handles a signal as it enters a callback, where ctypes would print the exception and
    carry on. So the program's handlers run under a guard for the length of the call.
    """
    handlers = program_handlers()
    is_running = True

    def guarded(number: int, frame: Any) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as failure:
            if not is_running:
                raise
            for callback in callbacks:
                callback.failure = failure

    try:
        for number in handlers:
            raw_signal.signal(number, guarded)
        return call()
    finally:
        is_running = False
        raised = None
        for callback in callbacks:
            raised, callback.failure = raised or callback.failure, None
        for number, handler in handlers.items():
            # A handler may have set another in its own place.
            if raw_signal.getsignal(number) is guarded:
                raw_signal.signal(number, handler)
        if raised is not None:
            raise raised from None


def program_handlers() -> dict[int, Any]:
    """The handlers in Python that can run on this thread, by their signals."""
    if threading.get_ident() != threading.main_thread().ident:
        return {}
    return {number: handler for number, handler in zip(SIGNALS, map(raw_signal.getsignal, SIGNALS))
            if callable(handler)}
