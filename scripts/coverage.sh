#!/bin/sh
# usage: coverage.sh SCRATCH_DIR
# Runs the host's tests of the heap, arena, pool and slab in each build of the library, and fails
# unless every branch of theirs went both ways or has a reason in tests/untaken_branches.tsv.
set -eu
mkdir -p "$1"
scratch=$(cd "$1" && pwd)
suites='allocator|arena|banks|guard|heap|pool|slab'
variants='host;small;plain;unchecked;locked;guarded;guarded_locked;asan'

# Some counts are differences of others, so an increment that a thread lost would invent an outcome.
counting='-fprofile-instr-generate -fprofile-update=atomic -fcoverage-mapping'
cmake -S . -B "$scratch" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
    -DALLOT_BUILD_TESTS=ON "-DALLOT_TEST_VARIANTS=$variants" \
    "-DCMAKE_C_FLAGS=-w $counting -DALLOT_MEASURES_COVERAGE" >/dev/null

programs=$(ctest --test-dir "$scratch" -N | sed -n 's/.*#[0-9]*: //p' |
    grep -E "^($suites)(_[a-z]+)?\\.($(echo "$variants" | tr ';' '|'))\$" | sed 's/^/test_/; s/\./_/')
# shellcheck disable=SC2086 # a list
cmake --build "$scratch" --target $programs

# Each program has a profile of its own, since functions of one name differ between programs.
rm -rf "$scratch/counts"
mkdir "$scratch/counts"
for program in $programs; do
    counts=$scratch/counts/$program
    path=$(find "$scratch/tests" -type f -name "$program")
    if ! LLVM_PROFILE_FILE="$counts.profraw" "$path" >"$counts.log" 2>&1; then
        cat "$counts.log"
        echo "$program failed." >&2
        exit 1
    fi
    llvm-profdata merge -o "$counts.profdata" "$counts.profraw"
    # It only warns when it has dropped a function's counts.
    if llvm-cov export -instr-profile "$counts.profdata" "$path" 2>&1 >"$counts.json" | grep .; then
        exit 1
    fi
done

scripts/untaken_branches.py tests/untaken_branches.tsv "$scratch"/counts/*.json
