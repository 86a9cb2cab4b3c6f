#!/bin/sh
# usage: coverage.sh SCRATCH_DIR
# Runs the host's tests of the heap, arena, pool and slab in each build of the library, and fails
# unless every branch of theirs went both ways or has a reason in tests/untaken_branches.tsv.
set -eu
mkdir -p "$1"
scratch=$(cd "$1" && pwd)
suites='allocator|arena|banks|guard|heap|pool|slab'
variants='host small plain unchecked locked guarded guarded_locked asan'

cmake -S . -B "$scratch" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
    -DALLOT_BUILD_TESTS=ON "-DALLOT_TEST_VARIANTS=$(echo "$variants" | tr ' ' ';')" \
    "-DCMAKE_C_FLAGS=-w -fprofile-instr-generate -fcoverage-mapping -DALLOT_MEASURES_COVERAGE" \
    >/dev/null

rm -rf "$scratch/counts"
for variant in $variants; do
    tests="^($suites)(_[a-z]+)?\\.$variant\$"
    programs=$(ctest --test-dir "$scratch" -N | sed -n 's/.*#[0-9]*: //p' | grep -E "$tests" |
        sed 's/^/test_/; s/\./_/')
    # shellcheck disable=SC2086 # a list
    cmake --build "$scratch" --target $programs
    counts=$scratch/counts/$variant
    LLVM_PROFILE_FILE="$counts/%m.profraw" ctest --test-dir "$scratch" -R "$tests" \
        -j "$(getconf _NPROCESSORS_ONLN)" --output-on-failure
    llvm-profdata merge -o "$counts/all.profdata" "$counts"/*.profraw
    for program in $programs; do
        llvm-cov export -instr-profile "$counts/all.profdata" "$scratch"/tests/*/"$program" \
            >"$counts/$program.json"
    done
done

scripts/untaken_branches.py tests/untaken_branches.tsv "$scratch"/counts/*/*.json
