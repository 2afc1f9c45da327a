#!/usr/bin/env bash
# Builds and runs a user's program against the last commit, outside the checkout, in every way that
# docs/installing.md describes.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"

# Debian's openblas.pc names libgfortran for static linking.
need_packages "${library_packages[@]}" cmake make gfortran git xz-utils

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
}

# install_from SOURCE PREFIX [MESON OPTIONS]. It removes the build, which nothing may then rely on.
install_from() {
    quietly meson setup --prefix "$2" --libdir lib "${@:3}" "$1/build" "$1"
    quietly meson install -C "$1/build"
    rm -rf "$1/build"
    export PKG_CONFIG_PATH=$2/lib/pkgconfig LD_LIBRARY_PATH=$2/lib
}

# expect_linkage shared|static PROGRAM: runs it, too.
expect_linkage() {
    local linkage=static
    [[ $(readelf --dynamic "$2") != *libnlds.so.1* ]] || linkage=shared
    if [ "$linkage" != "$1" ]; then
        say "$2 should have the $1 library, but has the $linkage one"
        return 1
    fi
    "$2"
}

# with_pkg_config NAME [FLAGS]: the flags come after the sources.
with_pkg_config() {
    cc -o "$1" program/classify.c program/demo/figures.c "${@:2}" -lm
}

git clone --quiet "$root" clone
mkdir -p program/demo program/subprojects
cp clone/tests/install/{classify.c,cmake/CMakeLists.txt,meson/meson.build} clone/examples/check.h \
    program
cp clone/examples/demo/figures.[ch] program/demo

say "== a fresh clone, with default options, through pkg-config"
install_from clone "$work/from-clone"
read -ra flags <<<"$(pkg-config --cflags --libs nlds)"
with_pkg_config shared "${flags[@]}"
expect_linkage shared ./shared

say "== the static library, through pkg-config"
read -ra flags <<<"$(pkg-config --cflags --libs --static nlds | sed 's/-lnlds/-l:libnlds.a/')"
with_pkg_config static "${flags[@]}"
expect_linkage static ./static

# with_cmake shared|static PREFIX: nothing but the prefix tells CMake where the library is.
with_cmake() {
    (
        unset PKG_CONFIG_PATH LD_LIBRARY_PATH
        quietly cmake -S program -B "cmake-$1" -DCMAKE_PREFIX_PATH="$2"
        quietly cmake --build "cmake-$1"
        expect_linkage "$1" "cmake-$1/classify"
    )
}

say "== CMake's find_package, on an installed tree that has moved"
mv from-clone "moved here"
with_cmake shared "$work/moved here"
mv "moved here" from-clone

say "== the meson dist tarball"
quietly meson setup clone/build clone
quietly meson dist -C clone/build --no-tests
mkdir tarball
tar -xf clone/build/meson-dist/nlds-*.tar.xz -C tarball --strip-components 1
install_from tarball "$work/from-tarball" -Dtests=disabled -Dexamples=disabled
read -ra flags <<<"$(pkg-config --cflags --libs nlds)"
with_pkg_config shared "${flags[@]}"
expect_linkage shared ./shared

say "== CMake's find_package, where only the static library is installed"
install_from tarball "$work/only-static" -Dtests=disabled -Dexamples=disabled -Ddefault_library=static
with_cmake static "$work/only-static"

say "== a Meson subproject, from a git URL"
unset PKG_CONFIG_PATH LD_LIBRARY_PATH
cat >program/subprojects/nlds.wrap <<END
[wrap-git]
url = file://$work/clone
revision = $(git -C clone rev-parse HEAD)

[provide]
dependency_names = nlds
END
quietly meson setup --force-fallback-for nlds with-meson program
quietly meson compile -C with-meson
expect_linkage static with-meson/classify
