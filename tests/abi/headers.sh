#!/usr/bin/env bash
# Compiles each public header alone, twice over, as C11 and C++17, under gcc and clang.
set -euo pipefail
cd "$(dirname "$0")/../../include"

strict=(-Werror -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wundef -Wcast-qual
    -Wredundant-decls)
c=(-x c -std=c11 -Wstrict-prototypes)
cxx=(-x c++ -std=c++17 -Wold-style-cast -Wzero-as-null-pointer-constant -Wextra-semi)

compile() {
    local header=$1
    shift
    printf '#include <%s>\n#include <%s>\nint main(void) { return 0; }\n' "$header" "$header" |
        "$@" "${strict[@]}" -I . -fsyntax-only -
}

for header in nlds/*; do
    if [[ $header == *.h ]]; then
        compile "$header" gcc "${c[@]}"
        compile "$header" clang "${c[@]}"
    fi
    compile "$header" g++ "${cxx[@]}"
    compile "$header" clang++ "${cxx[@]}"
done
