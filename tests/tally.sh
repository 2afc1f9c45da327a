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

# find_results PATTERN [FOLDER]...: the tests of the folders' last runs that have such a result, each
# as a line of JSON.
find_results() {
    local pattern=$1 folder
    shift
    for folder in "$@"; do
        cat "$folder/meson-logs/testlog.json" 2>/dev/null || true
    done | grep -E "\"result\": \"($pattern)\"" || true
}

count_passed() {
    find_results 'OK|EXPECTEDFAIL' "$@" | wc -l
}

find_failed() {
    find_results 'FAIL|TIMEOUT|ERROR|INTERRUPT|UNEXPECTEDPASS' "$@"
}

count_failed() {
    find_failed "$@" | wc -l
}

# Names each failed test with the end of its output, for a log of which only the end is kept.
recall_failed() {
    find_failed "$@" | python3 -c '
import json, sys
for test in map(json.loads, sys.stdin):
    print(test["result"], test["name"], "after", round(test["duration"]), "s")
    for stream in "stdout", "stderr":
        for line in test.get(stream, "").splitlines()[-20:]:
            print("   ", line)'
}
