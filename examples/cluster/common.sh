# shellcheck shell=bash
# Sourced by the scripts beside it. Each defines a function scenario, which prints its answer, and calls compare.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$here/../..:$PATH # for the lungoctl that make built
work=$(mktemp -d)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# start LOG COMMAND... runs a server until the scenario ends, and leaves its process ID in $!.
start() { "${@:2}" >"$1" 2>&1 & }

stop_servers() {
    # shellcheck disable=SC2046 # one word for each process
    kill $(jobs -p) 2>/dev/null || true
    wait
}

finish() {
    local status=$?
    stop_servers
    if ((status == 0)); then rm -rf "$work"; else echo "The logs are in $work." >&2; fi
}
trap finish EXIT
trap 'exit 130' INT TERM

# await WHAT COMMAND... repeats a command until it succeeds.
await() {
    local deadline=$((SECONDS + 180))
    until "${@:2}" 2>/dev/null; do
        ((SECONDS < deadline)) || fail "gave up waiting for $1"
        sleep 0.05
    done
}

# free_ports N sets ports[1] to ports[N] to some that nothing uses, below those that the kernel hands out.
free_ports() {
    local port=$((20000 + RANDOM % 10000))
    ports=(unused)
    for ((; ${#ports[@]} <= $1; port++)); do
        grep -qs "$(printf ':%04X ' $port)" /proc/net/tcp /proc/net/tcp6 || ports+=("$port")
    done
}

lungoctl image "$work/image" >/dev/null
jdk=$(dirname "$(readlink "$work/image/release")")

# compare runs the scenario on each VM in turn, RUNS times, with nothing changed but JAVA_HOME.
compare() {
    local run vm begun times
    for ((run = 1; run <= ${RUNS:-1}; run++)); do
        times=()
        for vm in HotSpot Lungo; do
            export JAVA_HOME=$jdk
            [[ $vm == HotSpot ]] || JAVA_HOME=$work/image
            mkdir "$work/$vm-$run"
            cd "$work/$vm-$run"
            begun=$(date +%s%3N)
            scenario >answer
            times+=($(($(date +%s%3N) - begun)))
            stop_servers
        done
        diff "$work/HotSpot-$run/answer" answer || fail "the answers differ"
        ((run > 1)) || cat answer
        echo "${times[@]}" | awk '{ printf "Same answers. HotSpot %.1f s, Lungo %.1f s, ratio %.2f\n", $1 / 1000, $2 / 1000, $2 / $1 }'
    done
}
