#!/usr/bin/env bash
# The checks beyond tests/run.sh. Each step installs what it needs and works in build-checks/.
# shellcheck disable=SC2317 # The steps are called by name.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../examples/setup.sh"
# shellcheck source=tests/tally.sh
source "$root/tests/tally.sh"
script=$root/tests/checks.sh
work=$root/build-checks
cd "$root"

all_steps=(lint tidy headers abi reference sanitizers threads clang coverage install conda arm
    windows musl macos debootstrap python fuzz)

usage() {
    cat <<END
usage: tests/checks.sh all | STEP...
  lint         clang-format, shellcheck, flake8 and mypy
  tidy         clang-tidy
  headers      each header alone as C11 and C++17, under gcc and clang
  abi          the ABI against its baseline, and that the gate fails on a break
  reference    the API reference, in build-checks/reference
  sanitizers   the tests under ASan and UBSan
  threads      the tests under ThreadSanitizer
  clang        the tests, built with clang
  coverage     line coverage of lib/, which must be at least 95%
  install      pkg-config, CMake, a Meson subproject, the tarball and a fresh clone
  conda        the tests against conda-forge's OpenBLAS (needs micromamba)
  arm          the tests on 64-bit Arm, under qemu-user
  windows      the tests under Wine, and models passed to and from Linux (needs micromamba)
  musl         the tests against musl
  macos        compiles for macOS on both processors, and runs nothing (needs micromamba)
  debootstrap  the README's commands in a minimal Debian root
  python       the Python package from a git URL, and its wheel in a root with only NumPy
  fuzz         loaders and readers under libFuzzer, each for NLDS_FUZZ_SECONDS (600)
and, not part of all:
  baseline     writes the ABI baseline afresh
END
}

# sources PATTERN...: the project's files with such names.
sources() {
    local pattern
    for pattern in "$@"; do
        find docs examples include lib tests -name build -prune -o -name "$pattern" -print
    done | sort
}

# test_build NAME [MESON OPTIONS]: builds and runs the tests in C. Those in Python are left out,
# since NumPy brings the system's OpenBLAS into the process, and so are the NLDS_SKIP_SUITES.
test_build() {
    local folder=$work/$1 suite left_out=()
    shift
    for suite in source oracle ${NLDS_SKIP_SUITES:-}; do
        left_out+=(--no-suite "$suite")
    done
    need_packages "${library_packages[@]}" check g++
    configure "$folder" -Dwerror=true -Dtests=enabled "${without_clients[@]}" "$@"
    run_tests "$folder" "${left_out[@]}" --timeout-multiplier 4
}

step_lint() {
    need_packages clang-format shellcheck flake8 mypy python3-numpy
    sources '*.[ch]' '*.[ch]pp' | xargs clang-format --dry-run --Werror
    sources '*.sh' | xargs shellcheck --external-sources .ci/run
    sources '*.py' | xargs flake8
    sources '*.py' | grep -v ^tests/ | xargs mypy --strict --cache-dir "$work/mypy"
}

step_tidy() {
    need_packages "${library_packages[@]}" check "${optional_test_packages[@]}" clang-tidy
    configure "$work/tidy" -Dtests=enabled -Dvideo=enabled -Dmpi=enabled -Dlibsvm=enabled
    # The analyzer's own budget of paths for a function is more than CI has time for.
    local budget=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=30000})
    sources '*.c' '*.cpp' | grep -v /windows/ |
        xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p "$work/tidy" "${budget[@]}" 2>&1 |
        sed '/^[0-9]* warnings* generated\.$/d'
}

step_headers() {
    need_packages gcc g++ clang
    tests/abi/headers.sh
}

# Unoptimised, since a function that is merged with its twin loses its debug information.
run_gate() {
    need_packages "${library_packages[@]}" abigail-tools
    CC=gcc configure "$work/abi" -Dbuildtype=debug -Dtests=disabled -Dexamples=disabled
    build "$work/abi"
    python3 tests/abi/gate.py "$@" tests/abi/libnlds.abi "$work/abi/lib/libnlds.so.1"
}

step_abi() {
    run_gate
    PYTHONPATH=tests/support python3 tests/abi/breaks.py
}

step_baseline() {
    run_gate --update
}

step_reference() {
    need_packages doxygen
    rm -rf "$work/reference"
    doxygen docs/Doxyfile
    say "The API reference is $work/reference/files.html"
}

step_sanitizers() {
    UBSAN_OPTIONS=print_stacktrace=1 test_build sanitizers -Db_sanitize=address,undefined \
        -Doptimization=1 -Dc_args='-g1 -fsanitize=float-cast-overflow -fno-sanitize-recover=all'
}

# OpenBLAS is not instrumented, so the hand-over to its own threads would look like a race.
step_threads() {
    OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=halt_on_error=1 NLDS_SKIP_FORK_TESTS=1 \
        test_build threads -Db_sanitize=thread -Dbuildtype=debugoptimized
}

step_clang() {
    need_packages clang
    CC=clang CXX=clang++ test_build clang
}

step_coverage() {
    need_packages gcovr
    mkdir -p "$work/coverage"
    find "$work/coverage" -name '*.gcda' -delete
    CC=gcc test_build coverage -Db_coverage=true -Dbuildtype=debug -Dc_args=-fprofile-update=atomic
    gcovr --root . --filter lib/ --fail-under-line 95 "$work/coverage"
}

step_install() {
    tests/install/embed.sh
}

step_conda() {
    local prefix=$work/conda-forge
    need_conda_packages "$prefix" openblas
    # Only OpenBLAS is to come from there, so its pkg-config file stands in a folder of its own.
    mkdir -p "$prefix/only-openblas"
    cp "$prefix/lib/pkgconfig/openblas.pc" "$prefix/only-openblas"
    test_build conda -Dpkg_config_path="$prefix/only-openblas" -Dc_link_args="-Wl,-rpath,$prefix/lib"
    ldd "$work/conda/lib/libnlds.so.1" >"$work/conda/needed"
    grep -F "$prefix/lib/libopenblas" "$work/conda/needed"
    if grep liblapacke "$work/conda/needed"; then
        say "The system's LAPACKE was linked, though conda-forge's OpenBLAS has its own."
        return 1
    fi
}

step_arm() {
    tests/portability/arm.sh
}

step_windows() {
    tests/portability/windows.sh
}

step_musl() {
    tests/portability/musl.sh
}

step_macos() {
    tests/portability/macos.sh x86_64
    tests/portability/macos.sh aarch64
}

step_debootstrap() {
    tests/install/debootstrap.sh
}

step_python() {
    tests/install/python.sh
}

step_fuzz() {
    tests/fuzz/run.sh "${NLDS_FUZZ_SECONDS:-600}"
}

[ "$*" != all ] || set -- "${all_steps[@]}"
for step in "${@:-none}"; do
    if ! declare -F "step_$step" >/dev/null; then
        usage >&2
        exit 2
    fi
done

mkdir -p "$work"
if [ $# -eq 1 ]; then
    "step_$1"
    exit
fi

# Each in a process of its own: bash ignores `set -e` in a function whose status is tested.
failed=()
for step in "$@"; do
    say "== $step"
    "$script" "$step" || failed+=("$step")
done
echo "$(($# - ${#failed[@]})) passed, ${#failed[@]} failed${failed[*]:+: ${failed[*]}}"
[ ${#failed[@]} -eq 0 ]
