#!/usr/bin/env bash
# Cross-compiles for 64-bit Windows with MinGW and runs the tests under Wine. Then it installs the
# DLL, builds programs on it, and passes models between them and Linux. Needs Debian and micromamba.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"
work=$root/build-checks/windows
# shellcheck source=tests/portability/cross.sh
source "$root/tests/portability/cross.sh"

need_packages "${library_packages[@]}" libblas-dev cmake gcc-mingw-w64-x86-64-posix wine wine64
CONDA_SUBDIR=win-64 CONDA_OVERRIDE_WIN=10 need_conda_packages "$work/conda-forge" libopenblas

mingw=x86_64-w64-mingw32
compiler=$mingw-gcc-posix
cmake_options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="$compiler")
installed=$work/installed

need_check "${cmake_options[@]}"
mkdir -p "$sysroot/bin"
cp -p "$work/conda-forge/Library/bin/openblas.dll" "$sysroot/bin"
for runtime in libwinpthread-1.dll libgcc_s_seh-1.dll; do
    cp -p "$("$compiler" -print-file-name="$runtime")" "$sysroot/bin"
done
describe_blas "-L$sysroot/bin -lopenblas"
write_cross_file windows x86_64 <<END
c = '$compiler'
ar = '$mingw-ar'
strip = '$mingw-strip'
exe_wrapper = 'wine'
END

# Wine names its files in the locale's encoding. Mono and Gecko, which it would fetch, are off.
export WINEPREFIX=$work/wine WINEPATH=$sysroot/bin WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=' OPENBLAS_NUM_THREADS=1
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
quietly wineboot

configure "$work/build" --cross-file "$work/cross.ini" --prefix "$installed" -Dwerror=true \
    -Dtests=enabled "${without_clients[@]}"
run_tests "$work/build" --no-suite source --timeout-multiplier 4 "$@"

say "== the DLL exports the public calls, and nothing else"
rm -rf "$installed" "$work/programs"
quietly meson install -C "$work/build"
diff <(grep -oE 'nlds_\w+' "$root/lib/nlds.map" | sort -u) \
    <("$mingw-objdump" -p "$installed/bin/libnlds-1.dll" |
        sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/^\t\[.*\] //p' | sort)

mkdir -p "$work/programs/demo"
cd "$work/programs"
cp "$root"/tests/install/{classify.c,cmake/CMakeLists.txt} "$root"/examples/check.h .
cp "$root"/examples/demo/figures.[ch] demo
WINEPATH+=";$installed/bin"

say "== CMake's find_package"
quietly cmake -G Ninja -B cmake "${cmake_options[@]}" -DCMAKE_PREFIX_PATH="$installed"
quietly cmake --build cmake
wine cmake/classify.exe

say "== pkg-config"
read -ra flags <<<"$(PKG_CONFIG_LIBDIR=$installed/lib/pkgconfig pkg-config --cflags --libs nlds)"
"$compiler" -O2 -o classify.exe classify.c demo/figures.c "${flags[@]}"
[[ $("$mingw-objdump" -p classify.exe) == *libnlds-1.dll* ]]

say "== models pass between Linux and Windows"
configure "$work/linux" -Dwerror=true -Dtests=disabled -Dexamples=disabled
build "$work/linux"
cc -O2 -o classify classify.c demo/figures.c -I"$root/include" -L"$work/linux/lib" -lnlds -lm \
    -Wl,-rpath,"$work/linux/lib"
./classify save | tee on-linux
wine classify.exe load | tr -d '\r' | diff on-linux -
rm ./*.nlds
wine classify.exe save | tr -d '\r' | tee on-windows
./classify load | diff on-windows -
