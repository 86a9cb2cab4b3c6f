#!/bin/sh
# usage: run.sh FUZZER MAX_BYTES LIMIT [SEED_FILE...]
# Fuzzes from the seed files alone, within LIMIT, an option of libFuzzer's. An input that fails is
# left in the current directory.
set -eu
fuzzer=$1
max_bytes=$2
limit=$3
shift 3
corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
[ $# = 0 ] || cp "$@" "$corpus"
"$fuzzer" -seed="${FUZZ_SEED:-1}" "$limit" -max_len="$max_bytes" -timeout=20 -verbosity=0 \
    -print_final_stats=1 "$corpus"
