"""libnlds through ctypes, with NumPy arrays.

Argument types and constants come from the C headers, so every call is here under its C name less
the prefix, with the arguments that its header documents:

    lib = nlds.load()
    kernel = lib.kernel_create(lib.KERNEL_CHI2)
    lib.kernel_distances(kernel, None, 32, a, len(a), b, len(b), out, out.size)

A failing call raises Error. A last argument `nlds_x **out` is left off: the call returns a Handle,
which destroys the object with itself. The type and layout of an array are checked; its length is
the caller's to state, as in C.
"""
import ctypes
import os
import re
import subprocess
import weakref
from pathlib import Path
from typing import Any, Callable, Iterable, Optional

import numpy as np
from numpy.typing import NDArray

NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool, "double": ctypes.c_double, "float": ctypes.c_float,
    "int": ctypes.c_int, "ptrdiff_t": ctypes.c_ssize_t, "size_t": ctypes.c_size_t,
    "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64, "unsigned char": ctypes.c_ubyte,
}
LAYOUT = [("width", ctypes.c_size_t), ("height", ctypes.c_size_t),
          ("pixel_stride", ctypes.c_ssize_t), ("row_stride", ctypes.c_ssize_t)]


class Error(Exception):
    """A failed call: the library's sentence, with the nlds_status in `status`."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


class Flow(ctypes.Structure):
    """An nlds_flow that views a float32 array of height x width x 2, in any strides."""

    _fields_ = [("u", ctypes.c_void_p), ("v", ctypes.c_void_p), *LAYOUT]

    def __init__(self, array: NDArray[np.float32]) -> None:
        if array.dtype != np.float32 or array.shape[2:] != (2,):
            raise TypeError(f"flow is {array.dtype} {array.shape}, not float32 (height, width, 2)")
        u = array.ctypes.data
        super().__init__(u, u + array.strides[2], *array.shape[1::-1], *array.strides[1::-1])
        self.array = array


class Image(ctypes.Structure):
    """An nlds_image that views a uint8 or float32 array of height x width, in any strides."""

    _fields_ = [("data", ctypes.c_void_p), *LAYOUT, ("type", ctypes.c_int)]

    def __init__(self, array: NDArray[Any]) -> None:
        if array.dtype not in (np.uint8, np.float32) or array.ndim != 2:
            raise TypeError(f"the image is {array.dtype} {array.shape}, "
                            "not uint8 or float32 (height, width)")
        super().__init__(array.ctypes.data, *array.shape[::-1], *array.strides[::-1],
                         array.dtype == np.float32)
        self.array = array


class Handle:
    """Owns one object of the library. `kind` is its C type, such as "nlds_system"."""

    def __init__(self, library: "Library", kind: str, address: Optional[int]) -> None:
        self.kind = kind
        self.pointer = ctypes.c_void_p(address)
        weakref.finalize(self, library.dll[kind + "_destroy"], self.pointer)


def to_pointer(declaration: str, value: Any) -> Any:
    """Converts a value for a pointer parameter, such as "const double *frames"."""
    target = base_type(declaration)
    if isinstance(value, (list, tuple)) and declaration.count("*") == 2:
        member = declaration[:declaration.index("*") + 1]
        return (ctypes.c_void_p * len(value))(*(to_pointer(member, item) for item in value))
    if isinstance(value, (str, Path)) and target == "char":
        return ctypes.c_char_p(os.fsencode(value))
    if isinstance(value, Handle) and value.kind == target:
        return value.pointer
    if isinstance(value, np.ndarray) and declaration.count("*") == 1:
        if target in ("nlds_flow", "nlds_image"):
            return ctypes.byref(Flow(value) if target == "nlds_flow" else Image(value))
        typed = target == "void" or (target in NUMBERS and value.dtype == NUMBERS[target])
        if typed and value.flags["C" if "const" in declaration else "CARRAY"]:
            return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, (Handle, np.ndarray, list, tuple, str, int, float)):
        raise TypeError(f"`{declaration}` was given a value of another type or layout")
    return ctypes.byref(value) if isinstance(value, (Flow, Image)) else value


def base_type(declaration: str) -> str:
    bare = re.sub(r"\b(const|NLDS_CXX_CONST)\b", "", declaration)
    return (bare.split("*")[0] if "*" in bare else bare.rsplit(None, 1)[0]).strip()


class Function:
    """One call of the library."""

    def __init__(self, library: "Library", head: str, parameters: str) -> None:
        self.library = library
        self.name = re.split(r"[ *]", head)[-1]
        self.parameters = [part.strip() for part in parameters.split(",") if part != "void"]
        self.returns_status = base_type(head) == "nlds_status"
        self.call = library.dll[self.name]
        result: dict[str, Any] = {**NUMBERS, "void": None, "nlds_flow": Flow, "nlds_image": Image}
        text_or_address = ctypes.c_char_p if base_type(head) == "char" else ctypes.c_void_p
        self.call.restype = (text_or_address if "*" in head
                             else result.get(base_type(head), ctypes.c_int))

    def bind(self, *arguments: Any) -> Callable[[], Any]:
        """The call with its arguments converted once, to be made many times."""
        if len(arguments) != len(self.parameters):
            raise TypeError(f"{self.name} takes ({', '.join(self.parameters)})")
        converted = [to_pointer(declaration, value) if "*" in declaration
                     else NUMBERS.get(base_type(declaration), ctypes.c_int)(value)
                     for declaration, value in zip(self.parameters, arguments)]

        def run(kept_alive: object = arguments) -> Any:
            result = self.call(*converted)
            if self.returns_status and result != 0:
                raise Error(result, self.library.last_error().decode(errors="replace"))
            return result
        return run

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) + 1 == len(self.parameters) and "**" in self.parameters[-1]:
            out = ctypes.c_void_p()
            self.bind(*arguments, ctypes.byref(out))()
            return Handle(self.library, base_type(self.parameters[-1]), out.value)
        return self.bind(*arguments)()


class Library:
    """The calls and whole-number constants that `headers` declare, as attributes."""

    def __init__(self, path: str, headers: Iterable[Path]) -> None:
        self.dll = ctypes.CDLL(path)
        text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
        text = re.sub(r"/\*.*?\*/", " ", text, flags=re.S)
        for name, value in re.findall(r"\bNLDS_(\w+)(?: = | +)(\d+)\b", text):
            setattr(self, name, int(value))
        self.prototypes = {
            name: (" ".join(head.split()), " ".join(parameters.split())) for head, name, parameters
            in re.findall(r"^NLDS_API\s([\w\s*]+?\bnlds_(\w+))\(([^)]*)\);", text, flags=re.M)}

    def __getattr__(self, name: str) -> Any:
        if name not in self.prototypes:
            raise AttributeError(f"the headers declare no nlds_{name}")
        setattr(self, name, Function(self, *self.prototypes[name]))
        return getattr(self, name)


def locate(variable: str, pkg_config_variable: str, suffix: str) -> str:
    return os.environ.get(variable) or subprocess.check_output(
        ["pkg-config", "--variable", pkg_config_variable, "nlds"], text=True).strip() + suffix


def public_headers() -> list[Path]:
    return sorted(Path(locate("NLDS_INCLUDE", "includedir", ""), "nlds").glob("*.h"))


def load() -> Library:
    """The installed library, or the one that NLDS_LIBRARY and NLDS_INCLUDE name."""
    return Library(locate("NLDS_LIBRARY", "libdir", "/libnlds.so.1"), public_headers())
