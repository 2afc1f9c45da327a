"""The low level: every call of the headers, under its C name less the prefix.

    lib = nlds.load()
    kernel = lib.kernel_create(lib.KERNEL_CHI2)
    lib.kernel_distances(kernel, None, 32, a, len(a), b, len(b), out, out.size)

A failing call raises Error. A last argument `nlds_x **out` is left off: the call returns a Handle,
which destroys the object with itself. The type and layout of an array are checked, and so is an
output's capacity; the length of an input is the caller's to state, as in C.
"""
import ctypes
import functools
import operator
import os
import weakref
from pathlib import Path
from typing import Any, Callable, Iterable, Optional, Sequence

import numpy as np

from ._callbacks import Callback, passing_on_failures
from ._headers import NUMBERS, Declarations, base_type, is_written, locate, public_headers
from ._views import Flow, Image

VIEWS: dict[str, Any] = {"nlds_flow": Flow, "nlds_image": Image}


class Error(Exception):
    """A failed call: the library's sentence, with the nlds_status in `status`."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status

    def __reduce__(self) -> tuple[Any, ...]:
        return Error, (self.status, str(self))


class Recipe:
    """The call that created an object and those that set it up. It is unpickled as a Handle."""

    def __init__(self, steps: Iterable[tuple[str, tuple[Any, ...]]]) -> None:
        self.steps = list(steps)

    def __reduce__(self) -> tuple[Any, ...]:
        return follow_recipe, (self.steps,)


def follow_recipe(steps: list[tuple[str, tuple[Any, ...]]]) -> "Handle":
    (name, arguments), *settings = steps
    handle: Handle = getattr(shared_library(), name)(*arguments)
    for name, arguments in settings:
        getattr(shared_library(), name)(handle, *arguments)
    return handle


class Handle:
    """One object of the library. `kind` is its C type, such as "nlds_system".

    It owns the object, unless a getter or a callback only lends it.
    """

    def __init__(self, library: "Library", kind: str, address: Optional[int],
                 sources: Sequence[Any] = (), owns: bool = True) -> None:
        self.library = library
        self.kind = kind
        self.pointer = ctypes.c_void_p(address)
        self.recipe: Optional[Recipe] = None
        # An object copies what it needs from those that it is made of, their callbacks included.
        self.callbacks: dict[Any, Callback] = {
            id(callback): callback
            for source in sources if isinstance(source, Handle) and source.kind != "nlds_context"
            for callback in source.callbacks.values()}
        if owns:
            # Not at exit, when another thread may still be inside a call.
            weakref.finalize(self, library.dll[kind + "_destroy"], self.pointer).atexit = False
        else:
            self.lenders = sources

    def __repr__(self) -> str:
        return f"<{self.kind} at {self.pointer.value or 0:#x}>"

    def __reduce__(self) -> tuple[Any, ...]:
        name = self.kind.removeprefix("nlds_")
        if self.recipe is not None:
            return self.recipe.__reduce__()
        if f"{name}_save" not in self.library.declarations.calls:
            raise TypeError(f"this {self.kind} cannot be pickled: it has no stored form, and holds "
                            "more than its settings")
        stored = np.empty(getattr(self.library, f"{name}_get_saved_size")(self), np.uint8)
        getattr(self.library, f"{name}_save")(self, stored, stored.size)
        return follow_recipe, ([(f"{name}_load", (stored, stored.size))],)


def to_number(declaration: str, value: Any) -> Any:
    kind = NUMBERS.get(base_type(declaration), ctypes.c_int)
    number = kind(value)
    if kind not in (ctypes.c_bool, ctypes.c_double, ctypes.c_float):
        if number.value != operator.index(value):
            raise OverflowError(f"`{declaration}` cannot hold {value}")
    return number


def to_pointer(declaration: str, value: Any) -> Any:
    """Converts a value for a pointer parameter, such as "const double *frames"."""
    target = base_type(declaration)
    if declaration.count("*") == 2:
        if isinstance(value, (list, tuple)) and not is_written(declaration):
            member = declaration[:declaration.index("*") + 1].replace("NLDS_CXX_CONST", "const")
            return (ctypes.c_void_p * len(value))(
                *(ctypes.cast(to_pointer(member, item), ctypes.c_void_p) for item in value))
    elif isinstance(value, (str, bytes, os.PathLike)) and target == "char":
        if b"\0" in os.fsencode(value):
            raise ValueError(f"`{declaration}` was given a text with a NUL in it")
        return ctypes.c_char_p(os.fsencode(value))
    elif isinstance(value, bytes) and not is_written(declaration):
        return value
    elif isinstance(value, Handle) and value.kind == target:
        return value.pointer
    elif isinstance(value, np.ndarray):
        if target in VIEWS:
            return ctypes.byref(VIEWS[target](value))
        typed = target == "void" or (target in NUMBERS and value.dtype == NUMBERS[target])
        if typed and value.flags["CARRAY" if is_written(declaration) else "C"]:
            return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, (Handle, np.ndarray, list, tuple, str, bytes, int, float)):
        raise TypeError(f"`{declaration}` was given a value of another type or layout")
    return ctypes.byref(value) if isinstance(value, (Flow, Image)) else value


def is_python_function(value: Any) -> bool:
    return callable(value) and not hasattr(value, "restype")


class Function:
    """One call of the library."""

    def __init__(self, library: "Library", name: str) -> None:
        self.library = library
        self.name = name
        self.head, self.parameters = library.declarations.calls[name]
        self.returns_status = base_type(self.head) == "nlds_status"
        self.returns_object = base_type(self.head) in library.declarations.objects
        self.call = library.dll["nlds_" + name]
        self.call.restype = library.c_type(self.head)
        first = self.parameters[0] if self.parameters else ""
        self.changes_first = (is_written(first) and first.count("*") == 1
                              and name.startswith(base_type(first).removeprefix("nlds_") + "_"))

    def bind(self, *arguments: Any) -> Callable[[], Any]:
        """The call with its arguments converted once, to be made many times."""
        return self.prepare(arguments)[0]

    def prepare(self, arguments: Sequence[Any]) -> tuple[Callable[[], Any], dict[Any, Callback]]:
        """The bound call, and the callbacks that were made of its arguments."""
        if len(arguments) != len(self.parameters):
            raise TypeError(f"nlds_{self.name} takes ({', '.join(self.parameters)})")
        if self.name.endswith("_destroy") and isinstance(arguments[0], Handle):
            raise TypeError("a Handle destroys its own object; drop it instead")
        converted = []
        new_callbacks: dict[Any, Callback] = {}
        lists = []
        for index, (declaration, value) in enumerate(zip(self.parameters, arguments)):
            if "*" not in declaration:
                converted.append(to_number(declaration, value))
            elif is_python_function(value):
                new_callbacks[self.name] = self.library.callback(declaration, value)
                converted.append(new_callbacks[self.name].pointer)
            elif isinstance(value, list) and "**" in declaration:
                converted.append((ctypes.c_void_p * self.capacity_after(index, arguments, 1))())
                lists.append((value, converted[-1], base_type(declaration)))
            else:
                converted.append(to_pointer(declaration, value))
                if isinstance(value, np.ndarray) and is_written(declaration):
                    room = value.nbytes if base_type(declaration) == "void" else value.size
                    if self.capacity_after(index, arguments, 0) > room:
                        raise ValueError(f"`{declaration}` has room for {room}, which is less than "
                                         "the capacity that is given for it")
        handles = [item for value in arguments
                   for item in (value if isinstance(value, (list, tuple)) else [value])
                   if isinstance(item, Handle)]

        def run() -> Any:
            callbacks = [each for handle in handles for each in handle.callbacks.values()]
            if not callbacks:
                return finish(self.call(*converted))
            with passing_on_failures(callbacks):
                return finish(self.call(*converted))

        def finish(result: Any) -> Any:
            if self.returns_status and result != 0:
                raise Error(result, self.library.last_error().decode(errors="replace"))
            for given, addresses, kind in lists:
                made = [Handle(self.library, kind, each, handles) for each in addresses if each]
                given[:len(made)] = made
            if self.changes_first and isinstance(arguments[0], Handle):
                arguments[0].callbacks.update(new_callbacks)
                self.record_change(arguments[0], arguments[1:])
            if self.returns_object and result is not None:
                return Handle(self.library, base_type(self.head), result, handles, owns=False)
            return result

        return run, new_callbacks

    def capacity_after(self, index: int, arguments: Sequence[Any], otherwise: int) -> int:
        """The capacity that follows an output, perhaps after others that share it."""
        for declaration, value in zip(self.parameters[index + 1:], arguments[index + 1:]):
            if declaration.endswith("capacity"):
                return operator.index(value)
            # A single number, such as `distance` before `flow`, has no capacity.
            if not (is_written(declaration) and self.parameters[index].endswith("s")):
                break
        return otherwise

    def record_change(self, handle: Handle, arguments: Sequence[Any]) -> None:
        if handle.recipe is None or "_set_" not in self.name:
            handle.recipe = None
            return
        try:
            step = self.name, self.library.frozen(arguments)
        except TypeError:
            handle.recipe = None
            return
        # Of two settings of one thing only the later counts, so a recipe does not grow.
        kept = [(name, values) for name, values in handle.recipe.steps if name != self.name
                or any(isinstance(value, int) and value != new
                       for value, new in zip(values[:-1], step[1]))]
        handle.recipe = Recipe([*kept, step])

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) + 1 != len(self.parameters) or "**" not in self.parameters[-1]:
            return self.bind(*arguments)()
        made: list[Handle] = []
        run, callbacks = self.prepare((*arguments, made))
        run()
        handle = made[0]
        handle.callbacks.update(callbacks)
        has_stored_form = handle.kind[len("nlds_"):] + "_save" in self.library.declarations.calls
        if "_create" in self.name and not (has_stored_form and arguments):
            try:
                handle.recipe = Recipe([(self.name, self.library.frozen(arguments))])
            except TypeError:
                pass
        return handle


class Library:
    """The calls and constants that `headers` declare, as attributes."""

    def __init__(self, path: str, headers: Iterable[Path]) -> None:
        self.dll = ctypes.CDLL(path)
        self.declarations = Declarations(headers)
        self.changing_kinds = {
            base_type(parameters[0]) for name, (_, parameters) in self.declarations.calls.items()
            if parameters and is_written(parameters[0]) and "**" not in parameters[0]
            and not name.endswith("_destroy")}
        vars(self).update(self.declarations.constants())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self.declarations.calls:
            raise AttributeError(f"the headers declare no nlds_{name}")
        setattr(self, name, Function(self, name))
        return getattr(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_library, ()

    def c_type(self, declaration: str) -> Any:
        """The ctypes type of a result, or of a callback's parameter."""
        target = base_type(declaration)
        if "*" not in declaration:
            return {**NUMBERS, **VIEWS, "void": None}.get(target, ctypes.c_int)
        if target in NUMBERS:
            return ctypes.POINTER(NUMBERS[target])
        return ctypes.c_char_p if target == "char" else ctypes.c_void_p

    def callback(self, declaration: str, function: Callable[..., Any]) -> Callback:
        name = base_type(declaration).removeprefix("nlds_")
        if name not in self.declarations.callbacks:
            raise TypeError(f"`{declaration}` was given a function")
        head, parameters = self.declarations.callbacks[name]
        kinds = [base_type(parameter) for parameter in parameters]

        def with_handles(*values: Any) -> Any:
            return function(*(Handle(self, kind, value, owns=False)
                              if kind in self.declarations.objects else value
                              for kind, value in zip(kinds, values)))

        types = [self.c_type(parameter) for parameter in parameters]
        if self.declarations.objects.isdisjoint(kinds):
            return Callback(function, self.c_type(head), types)
        return Callback(with_handles, self.c_type(head), types)

    def frozen(self, value: Any) -> Any:
        """An argument as it is now, for a recipe; TypeError if it cannot be kept so."""
        if isinstance(value, (list, tuple)):
            return tuple(self.frozen(item) for item in value)
        if isinstance(value, np.ndarray):
            return value.copy()
        if isinstance(value, Handle):
            if value.kind == "nlds_context":
                return None
            if value.recipe is not None:
                return value.recipe
            if value.kind not in self.changing_kinds:
                return value
        if value is None or isinstance(value, (int, float, str, bytes, np.generic)):
            return value
        raise TypeError(value)


def load() -> Library:
    """The installed library, or the one that NLDS_LIBRARY and NLDS_INCLUDE name."""
    return Library(locate("NLDS_LIBRARY", "libdir", "/libnlds.so.1"), public_headers())


@functools.cache
def shared_library() -> Library:
    """The one that the array functions and unpickled handles use."""
    return load()
