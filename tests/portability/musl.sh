#!/usr/bin/env bash
# Builds against musl and runs the tests. Needs Debian on x86-64.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"
work=$root/build-checks/musl
# shellcheck source=tests/portability/cross.sh
source "$root/tests/portability/cross.sh"

need_packages "${library_packages[@]}" libblas-dev musl-tools
need_check -DCMAKE_C_COMPILER=musl-gcc

# Debian has no OpenBLAS for musl, so the routines in use are taken from its archives.
mapfile -t routines < <(grep -rohE '\b(cblas|LAPACKE)_[a-z0-9_]+\(' "$root/lib" "$root/tests" \
    --include '*.[ch]' | sort -u | tr -d '(')
musl-gcc -shared -fPIC -fno-builtin -o "$work/libopenblas.so" -Wl,-soname,libopenblas.so \
    -Wl,--no-undefined "${routines[@]/#/-u}" "$root/tests/portability/glibc_names.c" \
    "$(gcc -print-file-name=liblapacke.a)" "$(pkg-config --variable libdir openblas)/libopenblas.a"
cmp -s "$work/libopenblas.so" "$sysroot/lib/libopenblas.so" || cp "$work/libopenblas.so" "$sysroot/lib"
describe_blas "-L$sysroot/lib -lopenblas"
write_cross_file linux x86_64 <<END
c = 'musl-gcc'
ar = 'ar'
strip = 'strip'
END

configure "$work/build" --cross-file "$work/cross.ini" -Dwerror=true -Dtests=enabled \
    "${without_clients[@]}"
run_tests "$work/build" --no-suite source --timeout-multiplier 4 "$@"
[[ $(readelf --program-headers "$work/build/tests/unit_context") == *ld-musl* ]]
