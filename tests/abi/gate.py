"""Fails unless a library's ABI is the baseline's. The library needs debug information."""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

PUBLIC_STRUCTS = {"nlds_flow", "nlds_image"}
ABIDW = ["abidw", "--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-elf-needed",
         "--no-show-locs", "--no-parameter-names", "--type-id-style", "hash"]


def hide_members(struct):
    name, identity = struct.get("name"), struct.get("id")
    struct.clear()
    struct.attrib = {"name": name, "is-struct": "yes", "visibility": "default",
                     "is-declaration-only": "yes", "id": identity}


def reachable_types(functions, types):
    reached, waiting = {}, list(functions)
    while waiting:
        for element in waiting.pop().iter():
            identity = element.get("type-id")
            if identity is not None and identity not in reached:
                reached[identity] = found = types[identity]
                if found.tag == "class-decl" and found.get("name") not in PUBLIC_STRUCTS:
                    hide_members(found)
                waiting.append(found)
    return sorted(reached.values(), key=lambda type: (type.tag, type.get("name", ""),
                                                      type.get("id")))


def describe(library):
    """abidw's description, cut down to what callers see and free of file names.

    abidw's own --drop-private-types leaves the members of the handles in.
    """
    corpus = ElementTree.fromstring(subprocess.check_output([*ABIDW, library]))
    declared = {function.get("name"): function for function in corpus.iter("function-decl")}
    functions = []
    for symbol in corpus.findall("elf-function-symbols/elf-symbol"):
        name = symbol.get("name")
        if name not in declared:
            sys.exit(f"{library} has no debug information for {name}, so its types are unknown")
        functions.append(declared[name])
        # abidw leaves a function without its symbol if it meets a call before the definition.
        declared[name].attrib = {"name": name, "mangled-name": name,
                                 "elf-symbol-id": f"{name}@@{symbol.get('version')}"}
    types = {type.get("id"): type for type in corpus.iterfind(".//*[@id]")}
    for unit in corpus.findall("abi-instr"):
        corpus.remove(unit)
    unit = ElementTree.SubElement(corpus, "abi-instr", {"address-size": "64", "path": "nlds.h",
                                                        "language": "LANG_C11"})
    unit.extend(reachable_types(functions, types) + functions)
    ElementTree.indent(corpus)
    return ElementTree.tostring(corpus, encoding="unicode") + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="write the baseline instead")
    parser.add_argument("baseline", type=Path)
    parser.add_argument("library")
    options = parser.parse_args()
    description = describe(options.library)
    if options.update:
        options.baseline.write_text(description)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        current = Path(folder, "current.abi")
        current.write_text(description)
        # Without --harmless, abidiff passes one handle in the place of another.
        return subprocess.run(["abidiff", "--harmless", "--no-default-suppression",
                               options.baseline, current]).returncode


if __name__ == "__main__":
    sys.exit(main())
