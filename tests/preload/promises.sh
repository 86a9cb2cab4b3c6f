#!/bin/sh
# usage: promises.sh PROMISE BUILD_DIR
# Tests one promise about whole programs. Run it where the tests' programs are.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

preloaded() { env "LD_PRELOAD=$build/liballot-malloc.so" "$@"; }

# usage: expect PATTERN COMMAND...
expect() {
    pattern=$1
    shift
    said=$("$@" 2>&1) || said="$said (status $?)"
    # shellcheck disable=SC2254 # a pattern
    case $said in $pattern) ;; *) fail "$*: $said" ;; esac
}

real_time_mode_makes_no_system_call_and_takes_no_page_fault() {
    expect 'reserve 48 calls 0 faults 0 ran out' preloaded ALLOT_RESERVE=48M ./count_kernel
    expect 'reserve 160 calls 0 faults 0 ran out' preloaded ALLOT_RESERVE=160M ./count_kernel
    expect 'reserve 0 calls 4 *' preloaded ./count_kernel # The control.
}

a_reserve_is_read_as_people_write_it() {
    for size in 2M 2m ' 2 MiB ' 2MB 2048K 2097152 "$(printf '2M\r')"; do
        expect '2 *locked' preloaded "ALLOT_RESERVE=$size" ./reserve
    done
    expect '0 *' preloaded ALLOT_RESERVE= ./reserve
}

a_reserve_that_cannot_be_had_is_a_clear_error() {
    for size in M -2M 1.5G 2X 2MM 0x200000 lots; do
        expect "allot: ALLOT_RESERVE=$size is not a size*(status 127)" \
            preloaded "ALLOT_RESERVE=$size" ./reserve
    done
    expect 'allot: * too small*(status 127)' preloaded ALLOT_RESERVE=512 ./reserve
    for size in 900T 99999999999999999999999G; do
        expect 'allot: * more memory than*(status 127)' preloaded ALLOT_RESERVE=$size ./reserve
    done
    expect 'allot: * cannot be mapped*(status 127)' \
        preloaded prlimit --as=100000000 env ALLOT_RESERVE=200M ./reserve
}

a_reserve_that_cannot_be_locked_works_and_says_so() {
    set -- prlimit --memlock=0
    [ "$(id -u)" != 0 ] || set -- "$@" setpriv --bounding-set=-ipc_lock --inh-caps=-ipc_lock
    expect '2 unlocked' preloaded "$@" env ALLOT_RESERVE=2M ./reserve
    expect 'reserve 48 calls 0 faults 0 ran out' preloaded "$@" env ALLOT_RESERVE=48M ./count_kernel
}

cxx_operators_work_in_programs_and_plugins() {
    c++ -std=c++17 -fPIC -c "$here/operators.cpp" -o "$scratch/plain.o"
    c++ "$scratch/plain.o" -o "$scratch/plain"
    c++ -shared "$scratch/plain.o" -o "$scratch/plugin.so"
    c++ -std=c++17 -DREPLACES_OPERATORS "$here/operators.cpp" -o "$scratch/replacing"
    expect '' preloaded "$scratch/plain"
    expect '' preloaded "$scratch/replacing"
    expect '' preloaded ./load_plugin "$scratch/plugin.so"
    [ "$(nm -D --defined-only "$build/liballot-malloc.so" | grep -c ' _Z[nd]')" = 20 ] ||
        fail "the library lacks an operator"
    ! ldd "$build/liballot-malloc.so" | grep -F 'c++' || fail "it loads a C++ runtime"
}

the_static_library_serves_dynamic_and_static_programs() {
    for options in -pie -static; do
        cc "$options" "-I$here/../.." "$here/reserve.c" "$build/liballot-malloc.a" -o "$scratch/linked"
        expect '3 *locked' env ALLOT_RESERVE=3M "$scratch/linked"
    done
    ! nm -g --defined-only "$build/liballot-malloc.a" | grep -E 'allot_(heap|local|on)' ||
        fail "the names above would clash with liballot.a's"
}

real_programs_give_the_same_output() {
    program="cc -O1 -S -o - '-I$here/../..' '$here/reserve.c' | sort --parallel=2 | awk '{ print NF, \$0 }'"
    sh -c "$program" >"$scratch/expected"
    preloaded sh -c "$program" | cmp - "$scratch/expected"
}

"$1"
