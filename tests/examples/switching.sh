#!/bin/sh
# usage: switching.sh TOOL_DIR LEAN_DIR OUT
# Follows docs/walkthrough.md.
set -eu
tool=$1 lean=$2 out=$3
example=$(dirname "$0")/../../examples/switching

step() { make -s -C "$example" "TOOL=$tool" "OUT=$out" "$@"; }

# usage: expect PATTERN COMMAND...
expect() {
    pattern=$1
    shift
    said=$("$@")
    echo "$said" | tr '\n' ' ' | grep -q "$pattern" ||
        { echo "$*: no '$pattern' in: $said" >&2 && exit 1; }
}

line_of_malloc=$(grep -n 'copy = malloc' "$example/main.c" | cut -d: -f1)
culprit="copy_name (main.c:$line_of_malloc"

expect 'Took 1000 readings' step record
expect 'recorded spread its blocks over 1[2-5],[0-9]* bytes' "$tool/allot" compare "$out/run.allot"
bytes=$("$tool/allot" size "$out/run.allot" | sed -n 's/.*-DALLOT_LIBC_HEAP_BYTES=\([0-9]*\).*/\1/p')
expect 'Took 1000 readings' step switch "ALLOT=$lean" "HEAP=${bytes:?}"
expect "is corrupt.* a write past the end of .*$culprit" step overrun "ALLOT=$lean"
expect "But nothing points to [0-9]* bytes in 19 blocks, leaked from $culprit" step leak "ALLOT=$lean"
