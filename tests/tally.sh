# shellcheck shell=bash
# Running Meson's tests and counting the results. Source it after examples/setup.sh.

# shellcheck disable=SC2034
without_clients=(-Dvideo=disabled -Dmpi=disabled -Dlibsvm=disabled)

# run_tests FOLDER [MESON TEST OPTIONS]
run_tests() {
    local folder=$1
    shift
    rm -f "$folder/meson-logs/testlog.json"
    build "$folder" || return
    meson test -C "$folder" --print-errorlogs "$@"
}

# count_results PATTERN [FOLDER]...: how many tests of the folders' last runs have such a result.
count_results() {
    local pattern=$1 folder
    shift
    for folder in "$@"; do
        cat "$folder/meson-logs/testlog.json" 2>/dev/null || true
    done | grep -cE "\"result\": \"($pattern)\"" || true
}

count_passed() {
    count_results 'OK|EXPECTEDFAIL' "$@"
}

count_failed() {
    count_results 'FAIL|TIMEOUT|ERROR|INTERRUPT|UNEXPECTEDPASS' "$@"
}
