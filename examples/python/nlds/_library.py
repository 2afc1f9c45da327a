"""The low level: every call of the headers, under its C name less the prefix.

    lib = nlds.load()
    kernel = lib.kernel_create(lib.KERNEL_CHI2)
    lib.kernel_distances(kernel, None, 32, a, len(a), b, len(b), out, out.size)

A failing call raises Error. A last argument `nlds_x **out` is left off: the call returns a Handle,
which destroys the object with itself. The type and layout of an array are checked, and so is an
output's capacity; the length of an input is the caller's to state, as in C.
"""
import contextlib
import ctypes
import functools
import operator
import os
from pathlib import Path
from typing import Any, Callable, Iterable, Optional, Sequence

import numpy as np

from ._callbacks import Callback, call_guarded
from ._errors import error_for
from ._headers import Declarations, base_type, is_written
from ._locations import built_declarations, library_path, video_library_path
from ._views import VIEWS, Flow, Image

NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool, "double": ctypes.c_double, "float": ctypes.c_float,
    "int": ctypes.c_int, "ptrdiff_t": ctypes.c_ssize_t, "size_t": ctypes.c_size_t,
    "unsigned": ctypes.c_uint, "unsigned char": ctypes.c_ubyte,
    **{f"{name}_t": getattr(ctypes, f"c_{name}")
       for name in "int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()},
}
DTYPES = {name: np.dtype(kind) for name, kind in NUMBERS.items()}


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

    It owns the object, unless a getter or a callback only lends it. It keeps its `lenders` alive.
    """

    def __init__(self, library: "Library", kind: str, address: Optional[int],
                 sources: Sequence["Handle"] = (), owns: bool = True) -> None:
        self.destroy = library.symbol(kind + "_destroy") if owns else None
        self.library = library
        self.kind = kind
        self.pointer = ctypes.c_void_p(address)
        self.recipe: Optional[Recipe] = None
        self.lenders = [] if owns else list(sources)
        # An object copies what it needs from those that it is made of, their callbacks included.
        self.callbacks: dict[Any, Callback] = {}
        for source in sources:
            if source.callbacks and source.kind != "nlds_context":
                self.callbacks.update((id(each), each) for each in source.callbacks.values())

    def __del__(self) -> None:
        if self.destroy is not None:
            self.destroy(self.pointer)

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
    number = NUMBERS.get(base_type(declaration), ctypes.c_int)(value)
    if type(number.value) is int and number.value != value:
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
    elif isinstance(value, np.ndarray):
        if target in VIEWS:
            return ctypes.byref(VIEWS[target](value))
        typed = target == "void" or (target in DTYPES and value.dtype == DTYPES[target])
        if typed and value.flags["CARRAY" if is_written(declaration) else "C"]:
            return ctypes.c_void_p(value.ctypes.data)
    elif target == "char" and isinstance(value, (str, bytes, os.PathLike)):
        if b"\0" in os.fsencode(value):
            raise ValueError(f"`{declaration}` was given a text with a NUL in it")
        return ctypes.c_char_p(os.fsencode(value))
    elif isinstance(value, bytes) and not is_written(declaration):
        return value
    elif isinstance(value, Handle) and target in (value.kind, "void"):
        return value.pointer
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
        self.call = library.symbol("nlds_" + name)
        self.call.restype = library.c_type(self.head)
        # What each parameter points to, if it is a plain pointer.
        self.targets = [base_type(each) if each.count("*") == 1 else None
                        for each in self.parameters]
        self.changes_first = (bool(self.parameters) and is_written(self.parameters[0])
                              and f"nlds_{name}".startswith(f"{self.targets[0]}_"))
        self.creates = bool(self.parameters) and "**" in self.parameters[-1]
        # An object with a stored form needs a recipe only while it is empty.
        self.starts_recipe = self.creates and "_create" in name and (
            len(self.parameters) == 1 or base_type(self.parameters[-1]).removeprefix("nlds_")
            + "_save" not in library.declarations.calls)

    def __call__(self, *arguments: Any) -> Any:
        if not self.creates or len(arguments) + 1 != len(self.parameters):
            return BoundCall(self, arguments)()
        made: list[Handle] = []
        call = BoundCall(self, (*arguments, made))
        call()
        made[0].callbacks.update(call.new_callbacks)
        made[0].lenders += call.lenders()
        if self.starts_recipe:
            with contextlib.suppress(TypeError):
                made[0].recipe = Recipe([(self.name, self.library.frozen(arguments))])
        return made[0]

    def bind(self, *arguments: Any) -> Callable[[], Any]:
        """The call with its arguments converted once, to be made many times."""
        return BoundCall(self, arguments)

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


class BoundCall:
    """A function with its arguments converted."""

    def __init__(self, function: Function, arguments: Sequence[Any]) -> None:
        if len(arguments) != len(function.parameters):
            raise TypeError(f"nlds_{function.name} takes ({', '.join(function.parameters)})")
        if function.name.endswith("_destroy") and isinstance(arguments[0], Handle):
            raise TypeError("a Handle destroys its own object; drop it instead")
        self.function = function
        self.arguments = arguments
        self.handles: list[Handle] = []
        self.new_callbacks: dict[Any, Callback] = {}
        self.receivers: list[tuple[list[Handle], Any, str]] = []
        self.converted = list(map(self.convert, range(len(arguments)), arguments))

    def convert(self, index: int, value: Any) -> Any:
        function = self.function
        if type(value) is Handle and value.kind == function.targets[index]:
            self.handles.append(value)
            return value.pointer
        declaration = function.parameters[index]
        if "*" not in declaration:
            return to_number(declaration, value)
        if isinstance(value, list) and "**" in declaration:
            addresses = (ctypes.c_void_p * function.capacity_after(index, self.arguments, 1))()
            self.receivers.append((value, addresses, base_type(declaration)))
            return addresses
        if isinstance(value, Function):
            return value.call
        if is_python_function(value):
            self.new_callbacks[function.name] = function.library.callback(declaration, value)
            return self.new_callbacks[function.name].pointer
        pointer = to_pointer(declaration, value)
        if isinstance(value, (list, tuple)):
            self.handles += [item for item in value if isinstance(item, Handle)]
        elif isinstance(value, np.ndarray) and is_written(declaration):
            room = value.nbytes if function.targets[index] == "void" else value.size
            if function.capacity_after(index, self.arguments, 0) > room:
                raise ValueError(f"`{declaration}` has room for {room}, which is less than the "
                                 "capacity that is given for it")
        return pointer

    def lenders(self) -> list[Handle]:
        """What a new object may go on using: all that is not const, as a feed's clip is not."""
        return [value for declaration, value in zip(self.function.parameters, self.arguments)
                if isinstance(value, Handle) and is_written(declaration)
                and value.kind != "nlds_context"]

    def __call__(self) -> Any:
        callbacks: list[Callback] = []
        for handle in self.handles:
            callbacks += handle.callbacks.values()
        return call_guarded(self.run, callbacks) if callbacks else self.run()

    def run(self) -> Any:
        function, library = self.function, self.function.library
        result = function.call(*self.converted)
        if function.returns_status and result != 0:
            sentence = library.last_error().decode(errors="replace")
            raise error_for(library.status_name(result).decode())(result, sentence)
        for receiver, addresses, kind in self.receivers:
            made = [Handle(library, kind, each, self.handles) for each in addresses if each]
            receiver[:len(made)] = made
        if function.changes_first and isinstance(self.arguments[0], Handle):
            self.arguments[0].callbacks.update(self.new_callbacks)
            function.record_change(self.arguments[0], self.arguments[1:])
        if function.returns_object and result is not None:
            return Handle(library, base_type(function.head), result, self.handles, owns=False)
        return result


class Library:
    """The declared calls and constants, as attributes."""

    def __init__(self, path: Path, declarations: Declarations) -> None:
        self.path = path
        self.dll = ctypes.CDLL(str(path))
        self.declarations = declarations
        self.changing_kinds = {
            base_type(parameters[0]) for name, (_, parameters) in self.declarations.calls.items()
            if parameters and is_written(parameters[0]) and "**" not in parameters[0]
            and not name.endswith("_destroy")}
        vars(self).update(self.declarations.constants)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self.declarations.calls:
            raise AttributeError(f"the headers declare no nlds_{name}")
        setattr(self, name, Function(self, name))
        return getattr(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_library, ()

    @functools.cached_property
    def video_dll(self) -> ctypes.CDLL:
        """Loaded on first use, since it brings FFmpeg and OpenCV with it."""
        return ctypes.CDLL(str(video_library_path(self.path)))

    def symbol(self, name: str) -> Any:
        return getattr(self.video_dll if name.startswith("nlds_video_") else self.dll, name)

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

        def lent(kind: str, value: Any) -> Any:
            if kind in VIEWS and value is not None:
                return VIEWS[kind].from_address(value).to_array()
            is_object = kind in self.declarations.objects and value is not None
            return Handle(self, kind, value, owns=False) if is_object else value

        def converting(*values: Any) -> Any:
            return function(*map(lent, kinds, values))

        types = [self.c_type(parameter) for parameter in parameters]
        if set(kinds).isdisjoint([*self.declarations.objects, *VIEWS]):
            return Callback(function, self.c_type(head), types)
        return Callback(converting, self.c_type(head), types)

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
    """The package's own library, or the one that NLDS_LIBRARY names."""
    return Library(library_path(), built_declarations())


@functools.cache
def shared_library() -> Library:
    """The one that the array functions and unpickled handles use."""
    return load()
