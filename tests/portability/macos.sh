#!/usr/bin/env bash
# macos.sh x86_64|aarch64: cross-compiles and links the library and the C examples for macOS with
# Zig's clang. Nothing is run. Needs Debian and micromamba.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"
processor=$1
declare -A conda_platforms=([x86_64]=osx-64 [aarch64]=osx-arm64)
tools=$root/build-checks/macos/tools
work=$root/build-checks/macos/$processor
# shellcheck source=tests/portability/cross.sh
source "$root/tests/portability/cross.sh"

need_packages "${library_packages[@]}" libblas-dev file
# Debian's Meson does not know Zig's linker.
need_conda_packages "$tools" zig meson
CONDA_SUBDIR=${conda_platforms[$processor]} CONDA_OVERRIDE_OSX=11 \
    need_conda_packages "$work/conda-forge" --no-deps libopenblas
export PATH=$tools/bin:$PATH ZIG_GLOBAL_CACHE_DIR=$work/zig ZIG_LOCAL_CACHE_DIR=$work/zig

cp -p "$work/conda-forge/lib/libopenblas.0.dylib" "$sysroot/lib/libopenblas.dylib"
describe_blas "-L$sysroot/lib -lopenblas"
# Unlike other builds of clang, Zig's needs a flag of its own for 512-bit vectors.
declare -A flags=([x86_64]=", '-mevex512'" [aarch64]='')
write_cross_file darwin "$processor" <<END
c = ['zig', 'cc', '-target', '$processor-macos.11.0'${flags[$processor]}]
ar = ['zig', 'ar']
ranlib = ['zig', 'ranlib']
strip = 'true'
END

# Under -Dwerror, Meson would give the linker a flag that it refuses.
configure "$work/build" --cross-file "$work/cross.ini" -Dc_args=-Werror -Doptimization=1 \
    -Dtests=disabled "${without_clients[@]}"
build "$work/build"
file "$work/build/lib/libnlds.1.dylib" | grep "Mach-O 64-bit ${processor/aarch64/arm64}"
