"""Reading the C headers, from which every call, callback and constant of the low level comes.

setup.py runs this file alone, before NumPy is installed.
"""
import ast
import contextlib
import functools
import operator
import re
from pathlib import Path
from typing import Any, Iterable, NamedTuple

HEADER_FOLDERS = ["include/nlds", "examples/video/reader/include/nlds"]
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


class Declarations(NamedTuple):
    """What some headers declare, by name less the prefix."""

    calls: dict[str, Prototype]
    callbacks: dict[str, Prototype]
    objects: list[str]
    constants: dict[str, Any]
    # Each enum's members in lower case, under the prefix that they share.
    enums: dict[str, list[str]]


def public_headers(checkout: Path) -> list[Path]:
    return sorted(header for folder in HEADER_FOLDERS for header in (checkout / folder).glob("*.h"))


def read_headers(headers: Iterable[Path]) -> Declarations:
    text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
    text = re.sub(r"/\*.*?\*/|\\\n", " ", text, flags=re.S)
    enums = re.findall(r"enum \w+ \{([^}]*?)NLDS_(\w+)_FORCE_32_BITS", text)
    return Declarations(
        calls=find_prototypes(r"NLDS_\w*API", text),
        callbacks=find_prototypes("typedef", text),
        objects=sorted(set(re.findall(r"^typedef struct (\w+) \1;", text, flags=re.M))),
        constants=find_constants(text),
        enums={prefix: [name.lower() for name in re.findall(rf"\bNLDS_{prefix}_(\w+) =", body)]
               for body, prefix in enums})


def find_constants(text: str) -> dict[str, Any]:
    """The enum members, and the macros that stand for a number or a text."""
    expressions = dict(re.findall(r"^#define NLDS_(\w+) +(\S.*)", text, flags=re.M)
                       + re.findall(r"\bNLDS_(\w+) =\s+([^,}]+)", text))

    def value_of(name: str) -> Any:
        return evaluate(ast.parse(expressions[name].strip(), mode="eval").body)

    def evaluate(node: ast.AST) -> Any:
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return value_of(node.id.removeprefix("NLDS_"))
        if isinstance(node, ast.UnaryOp):
            return OPERATORS[type(node.op)](evaluate(node.operand))
        if isinstance(node, ast.BinOp):
            return OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
        raise SyntaxError("not a constant")

    found = {}
    for name in expressions:
        with contextlib.suppress(KeyError, SyntaxError):
            found[name] = value_of(name)
    return found


def find_prototypes(keyword: str, text: str) -> dict[str, Prototype]:
    pattern = rf"^{keyword}\s([\w\s*]+?\bnlds_(\w+))\(([^)]*)\);"
    return {name: (" ".join(head.split()),
                   [" ".join(part.split()) for part in parameters.split(",") if part != "void"])
            for head, name, parameters in re.findall(pattern, text, flags=re.M)}
