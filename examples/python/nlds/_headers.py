"""Reading the C headers, from which every call, callback and constant of the low level comes."""
import ast
import ctypes
import functools
import operator
import os
import re
import subprocess
from pathlib import Path
from typing import Any, Iterable

NUMBERS: dict[str, Any] = {
    "bool": ctypes.c_bool, "double": ctypes.c_double, "float": ctypes.c_float,
    "int": ctypes.c_int, "ptrdiff_t": ctypes.c_ssize_t, "size_t": ctypes.c_size_t,
    "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64, "unsigned char": ctypes.c_ubyte,
}
OPERATORS: dict[type, Any] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
                              ast.LShift: operator.lshift, ast.USub: operator.neg}

# What stands before a function's parameters, and each of them.
Prototype = tuple[str, list[str]]


@functools.cache
def base_type(declaration: str) -> str:
    """The type of "const double *frames" or "size_t count", less const and stars."""
    bare = re.sub(r"\b(const|NLDS_CXX_CONST)\b", "", declaration)
    return (bare.split("*")[0] if "*" in bare else bare.rsplit(None, 1)[0]).strip()


@functools.cache
def is_written(declaration: str) -> bool:
    """Whether a call may change what this parameter points to."""
    return "*" in declaration and "const" not in declaration.split("*")[-2].split()


class Declarations:
    """What some headers declare, by name less the prefix."""

    def __init__(self, headers: Iterable[Path]) -> None:
        text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
        text = re.sub(r"/\*.*?\*/|\\\n", " ", text, flags=re.S)
        self.calls = find_prototypes("NLDS_API", text)
        self.callbacks = find_prototypes("typedef", text)
        self.objects = set(re.findall(r"^typedef struct (\w+) \1;", text, flags=re.M))
        self.expressions = dict(re.findall(r"^#define NLDS_(\w+) +(\S.*)", text, flags=re.M)
                                + re.findall(r"\bNLDS_(\w+) =\s+([^,}]+)", text))
        # Each enum's members in lower case, under the prefix that they share.
        self.enums = {
            prefix: [name.lower() for name in re.findall(rf"\bNLDS_{prefix}_(\w+) =", body)]
            for body, prefix in re.findall(r"enum \w+ \{([^}]*?)NLDS_(\w+)_FORCE_32_BITS", text)}

    def constants(self) -> dict[str, Any]:
        """The enum members, and the macros that stand for a number or a text."""
        found = {}
        for name in self.expressions:
            try:
                found[name] = self.value_of(name)
            except (KeyError, SyntaxError):
                continue
        return found

    def value_of(self, name: str) -> Any:
        return self.evaluate(ast.parse(self.expressions[name].strip(), mode="eval").body)

    def evaluate(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self.value_of(node.id.removeprefix("NLDS_"))
        if isinstance(node, ast.UnaryOp):
            return OPERATORS[type(node.op)](self.evaluate(node.operand))
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](self.evaluate(node.left), self.evaluate(node.right))
        raise SyntaxError("not a constant")


def find_prototypes(keyword: str, text: str) -> dict[str, Prototype]:
    pattern = rf"^{keyword}\s([\w\s*]+?\bnlds_(\w+))\(([^)]*)\);"
    return {name: (" ".join(head.split()),
                   [" ".join(part.split()) for part in parameters.split(",") if part != "void"])
            for head, name, parameters in re.findall(pattern, text, flags=re.M)}


def locate(variable: str, pkg_config_variable: str, suffix: str) -> str:
    try:
        return os.environ.get(variable) or subprocess.run(
            ["pkg-config", "--variable", pkg_config_variable, "nlds"],
            capture_output=True, text=True, check=True).stdout.strip() + suffix
    except (OSError, subprocess.CalledProcessError) as cause:
        raise OSError("pkg-config is missing or does not know libnlds. Install both, add the "
                      "folder of nlds.pc to PKG_CONFIG_PATH, or set NLDS_LIBRARY and NLDS_INCLUDE."
                      ) from cause


def public_headers() -> list[Path]:
    folder = Path(locate("NLDS_INCLUDE", "includedir", ""), "nlds")
    headers = sorted(folder.glob("*.h"))
    if not headers:
        raise OSError(f"{folder} holds no headers of libnlds")
    return headers
