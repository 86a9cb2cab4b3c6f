#!/bin/sh
# usage: reported.sh asan|valgrind MISTAKES
# Passes if the sanitizer reports each mistake, on each allocator, where it is made.
set -eu
sanitizer=$1 program=$2
subjects=$("$program" | grep -c .)

run() {
    if [ "$sanitizer" = asan ]; then
        "$program" "$@"
    else
        valgrind --quiet --error-exitcode=1 "$program" "$@"
    fi 2>&1
}

# usage: expect SUBJECT MISTAKE ASAN_PATTERN VALGRIND_PATTERN
expect() {
    if [ "$sanitizer" = asan ]; then pattern=$3; else pattern=$4; fi
    if [ "$1" = each ]; then count=$subjects; else count=1; fi
    if log=$(run "$1" "$2") || [ "$(echo "$log" | grep -c "$pattern")" != "$count" ] ||
        [ "$(echo "$log" | grep -Ec '(#0| at) 0x.* make_mistake')" -lt "$count" ]; then
        printf '%s\n%s on the %s was not reported as "%s"\n' "$log" "$2" "$1" "$pattern"
        exit 1
    fi
}

run heap none
expect each overrun 'WRITE of size 1' '0 bytes after a block of size 64'
expect each read_after_free 'READ of size 1' "block of size 64 free'd"
expect arena write_after_reset 'WRITE of size 1' "block of size 64 free'd"
expect heap overrun_in_chunk 'WRITE of size 1' 'Invalid write of size 1'
# The rest is alike for all.
expect heap read_of_padding 'READ of size 1' '0 bytes after a block of size 61'
expect heap underrun 'WRITE of size 1' '1 bytes before a block of size 64'
expect heap write_after_realloc 'WRITE of size 1' "block of size 64 free'd"
expect heap read_of_cached_object 'READ of size 1' "block of size 64 free'd"
expect heap overrun_of_local_heap 'WRITE of size 1' 'Invalid write of size 1'
if [ "$sanitizer" = valgrind ]; then
    expect heap uninitialised '' 'depends on uninitialised value'
fi
