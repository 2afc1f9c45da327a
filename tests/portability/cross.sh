# shellcheck shell=bash
# What the builds for other systems share. Source it after examples/setup.sh, with `work` set to the
# build's own folder. What the target needs is gathered under $work/sysroot.

sysroot=${work:?}/sysroot
mkdir -p "$sysroot/include" "$sysroot/lib/pkgconfig"

quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
}

# describe_blas FLAGS...: an openblas.pc for a library that links with these flags and has LAPACKE
# inside. The headers are Debian's, which hold nothing particular to a system.
describe_blas() {
    cp -p /usr/include/lapack{,e,e_config,e_mangling}.h "$sysroot/include"
    cp -p "/usr/include/$(gcc -print-multiarch)/cblas-netlib.h" "$sysroot/include/cblas.h"
    cp -p "/usr/include/$(gcc -print-multiarch)/cblas_mangling.h" "$sysroot/include"
    printf '%s\n' 'Name: openblas' 'Description: OpenBLAS' 'Version: 0' "Libs: $*" \
        "Cflags: -I$sysroot/include" >"$sysroot/lib/pkgconfig/openblas.pc"
}

# need_check CMAKE OPTIONS...: builds Check from Debian's source. The machine's own package lists
# are left alone. NLDS_MIRROR names a Debian mirror.
need_check() {
    local folder=$work/check
    if [ -f "$sysroot/lib/pkgconfig/check.pc" ]; then
        return
    fi
    say "Building Check in $folder"
    need_packages cmake debian-archive-keyring
    rm -rf "$folder"
    mkdir -p "$folder/lists/partial" "$folder/source"
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
        "${NLDS_MIRROR:-http://deb.debian.org/debian} bookworm main" >"$folder/sources.list"
    local apt=(apt-get -o "Dir::State=$folder" -o Dir::State::status=/dev/null -o "Dir::Cache=$folder"
        -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "APT::Sandbox::User=$(id -un)")
    quietly "${apt[@]}" update
    quietly env -C "$folder" "${apt[@]}" source --download-only check
    tar -xf "$folder"/check_*.orig.tar.gz -C "$folder/source" --strip-components 1
    quietly cmake -G Ninja -S "$folder/source" -B "$folder/build" -DBUILD_TESTING=OFF \
        -DCMAKE_INSTALL_PREFIX="$sysroot" -DCMAKE_INSTALL_LIBDIR=lib "$@"
    quietly cmake --build "$folder/build" --target install
    rm -f "$sysroot"/lib/libcheck.so*
}

# write_cross_file SYSTEM PROCESSOR: standard input gives the lines under [binaries]. There is no C++
# compiler, and Meson is not to take this machine's.
write_cross_file() {
    cat >"$work/cross.ini" <<END
[binaries]
$(cat)
cpp = 'false'
pkgconfig = 'pkg-config'
pkg-config = 'pkg-config'

[properties]
pkg_config_libdir = '$sysroot/lib/pkgconfig'

[host_machine]
system = '$1'
cpu_family = '$2'
cpu = '$2'
endian = 'little'
END
}
