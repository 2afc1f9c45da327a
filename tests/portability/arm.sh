#!/usr/bin/env bash
# Cross-compiles for 64-bit Arm and runs the tests under qemu-user. Needs Debian.
# Arm's libraries are only unpacked into a folder: the machine's own packages are left alone.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"

need_packages "${library_packages[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user

work=$root/build-checks/arm
sysroot=$work/sysroot
libraries=$sysroot/usr/lib/aarch64-linux-gnu
blas=$libraries/openblas-pthread

arm_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$work/apt" \
        -o Dir::State::status=/dev/null -o "Dir::Cache=$work/apt" -o "APT::Sandbox::User=$(id -un)" \
        "$@"
}

if [ ! -d "$sysroot" ]; then
    say "Unpacking Arm's OpenBLAS, LAPACKE and Check into $sysroot"
    rm -rf "$work"
    mkdir -p "$work/apt/lists/partial"
    arm_apt update || say "Not every package list could be updated."
    # The C library comes with the cross compiler.
    (cd "$work/apt" && arm_apt download libopenblas-pthread-dev libopenblas0-pthread libgfortran5 \
        liblapacke-dev liblapacke libtmglib3 check libsubunit-dev libsubunit0)
    for package in "$work"/apt/*.deb; do
        dpkg-deb --extract "$package" "$sysroot.partial"
    done
    mv "$sysroot.partial" "$sysroot"
    # What update-alternatives would do on installing.
    ln -s "$blas"/*.so* "$libraries"
    ln -s "$blas"/pkgconfig/*.pc "$libraries/pkgconfig"
    ln -s "$blas/pkgconfig/blas-openblas.pc" "$libraries/pkgconfig/blas.pc"
    ln -s "$blas/pkgconfig/lapack-openblas.pc" "$libraries/pkgconfig/lapack.pc"
fi

cat >"$work/cross.ini" <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-cpu', 'cortex-a72', '-L', '/usr/aarch64-linux-gnu', '-E', 'LD_LIBRARY_PATH=$libraries']

[built-in options]
c_args = ['-isystem', '$sysroot/usr/include']
c_link_args = ['-L$libraries', '-Wl,-rpath-link,$libraries']

[properties]
sys_root = '$sysroot'
pkg_config_libdir = '$libraries/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'armv8-a'
endian = 'little'
END

configure "$work/build" --cross-file "$work/cross.ini" -Dwerror=true -Dtests=enabled \
    "${without_clients[@]}"
# qemu-user itself crashes when the child of a threaded process starts a thread.
NLDS_SKIP_FORK_TESTS=1 OPENBLAS_CORETYPE=ARMV8 OPENBLAS_NUM_THREADS=1 CK_TIMEOUT_MULTIPLIER=10 \
    run_tests "$work/build" --no-suite source --timeout-multiplier 10 "$@"
