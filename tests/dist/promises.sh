#!/bin/sh
# usage: promises.sh PROMISE DIST_DIR WARNINGS
# Tests one promise about allot.c and allot.h. WARNINGS is a CMake list.
# shellcheck disable=SC2086,SC2089,SC2090 # options are split on purpose, and their quotes are C's
set -eu
program=$(cd "$(dirname "$0")" && pwd)/frees_twice.c
warnings="$(echo "$3" | tr ';' ' ') -Werror"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$2/allot.c" "$2/allot.h" "$scratch"
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

for_arm() { arm-none-eabi-gcc -std=c11 -mthumb "$@" -c allot.c; }

compiles_alone_without_warnings() {
    cc -std=c11 -O2 $warnings -c allot.c
    for_arm -mcpu=cortex-m4 -O2 $warnings
    for_arm -mcpu=cortex-m4 -std=gnu99 -Wall -Wextra -Werror -fsyntax-only
    for_arm -mcpu=cortex-m0 -Os $warnings -DALLOT_CHECKS=0
    for_arm -mcpu=cortex-m0 -O0 $warnings -DALLOT_PLAIN_C=1
    # The compiler's own headers are the only ones to be had.
    for_arm -mcpu=cortex-m4 -O0 $warnings -ffreestanding -nostdinc \
        -isystem "$(arm-none-eabi-gcc -print-file-name=include)"

    arm-none-eabi-gcc -std=c11 -DALLOT_PLAIN_C=1 -E allot.c |
        awk '/^# [0-9]+ "/ { ours = $3 ~ /^"allot\.[ch]"/ && $4 != 3 } ours' >plain.i
    grep -q allot_heap_alloc plain.i || fail "the preprocessed library is empty"
    ! grep -E '__attribute__|__builtin_|__asm' plain.i || fail "plain C uses the extensions above"
}

needs_only_the_mem_functions_and_has_no_mutable_globals() {
    for options in '-mcpu=cortex-m0 -Os' '-mcpu=cortex-m4 -O2' '-mcpu=cortex-m4 -O0 -DALLOT_PLAIN_C=1'; do
        for_arm $options
        arm-none-eabi-nm --defined-only "$(arm-none-eabi-gcc $options -print-libgcc-file-name)" |
            awk 'NF == 3 { print $3 }' >allowed
        printf '%s\n' memcpy memmove memset memcmp >>allowed
        arm-none-eabi-nm -uj allot.o >needed
        grep -qx memcpy needed || fail "nm lists no memcpy"
        ! grep -vxFf allowed needed || fail "$options: the core needs the symbols above"
        ! arm-none-eabi-nm allot.o | grep -i ' [bcd] ' || fail "$options: the above are mutable"
    done
}

# An arm that a switch turns off calls functions that are not there, so it must vanish even at -O0.
links_unoptimised_at_each_level_of_checks() {
    for compiler in cc clang; do
        for checks in 0 1 2; do
            $compiler -O0 -I. -DALLOT_CHECKS=$checks "$program" allot.c
        done
    done
}

all_code_goes_to_the_chosen_section() {
    for options in '-O0 -DALLOT_CODE_SECTION=".chosen"' '-O2 -DALLOT_CODE_SECTION=".chosen"' \
        '-Os -DALLOT_PLAIN_C=1 -DALLOT_FUNCTION_PREFIX=__attribute__((section(".chosen")))'; do
        for_arm -mcpu=cortex-m0 $options
        arm-none-eabi-objdump -t allot.o | grep ' F ' >functions
        grep -q '\.chosen.*allot_heap_alloc$' functions || fail "$options: alloc is not there"
        ! grep -v ' F \.chosen' functions || fail "$options: the functions above lie elsewhere"
    done
}

layouts_that_differ_fail_to_link() {
    cc -DALLOT_ALIGNMENT=32 -c allot.c
    cc -I. -DALLOT_ALIGNMENT=32 "$program" allot.o
    for other in -DALLOT_ALIGNMENT=64 '-DALLOT_ALIGNMENT=32 -DALLOT_CHECKS=0' -UALLOT_ALIGNMENT; do
        ! cc -I. $other "$program" allot.o 2>errors || fail "$other links"
        grep -q 'undefined.*allot_heap_init' errors || fail "$other: $(cat errors)"
    done
}

the_default_fault_handler_stops_the_program() {
    cc -I. -O1 -DNDEBUG -c allot.c
    cc -I. "$program" allot.o -o trapping
    ! ./trapping || fail "a double free went unpunished"
    cc -I. -DOWN_HANDLER "$program" allot.o -o handled
    ./handled

    cc -I. -DALLOT_PLAIN_C=1 "$program" allot.c -o looping
    status=0
    timeout 0.5 ./looping || status=$?
    [ $status = 124 ] || fail "plain C ended with $status"
    cc -I. -DALLOT_PLAIN_C=1 -DALLOT_DEFAULT_HOOKS=0 -DOWN_HANDLER "$program" allot.c -o handled
    ./handled
}

a_hook_built_without_lto_replaces_the_default_built_with_it() {
    cc -O2 -flto -c allot.c
    cc -I. -DOWN_HANDLER -c "$program" -o program.o
    cc -O2 -flto program.o allot.o
    ./a.out
}

the_header_is_cxx17_too() {
    cc -c allot.c
    c++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -I. -DOWN_HANDLER -x c++ "$program" -x none allot.o
    ./a.out
}

"$1"
