#!/bin/sh
# usage: lint.sh SCRATCH_DIR
# Formatting and clang-tidy on all code; warnings as errors and the static analyser on the source.
set -eu
scratch=$1
jobs=$(getconf _NPROCESSORS_ONLN)

tracked() { git ls-files -co --exclude-standard "$@"; }

# usage: build_source COMPILER CMAKE_OPTION...
build_source() {
    compiler=$1
    shift
    cmake -S . -B "$scratch/$compiler" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER="$compiler" \
        -DCMAKE_BUILD_TYPE=RelWithDebInfo -DALLOT_WERROR=ON -DALLOT_BUILD_TESTS=ON "$@" >/dev/null
    cmake --build "$scratch/$compiler" -j "$jobs" --target allot allot_dist allot_tool allot_schemas \
        guarded_sources system_sources freertos_sources preload_sources
}

echo "lint: clang-format, shellcheck"
tracked '*.c' '*.h' '*.cpp' '*.hpp' | xargs clang-format --dry-run -Werror
tracked '*.sh' .ci/run | xargs shellcheck
scripts/includes.sh

echo "lint: gcc with the static analyser, and clang"
build_source gcc -DALLOT_ANALYZE=ON
build_source clang -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DALLOT_BUILD_BENCH=ON
tracked 'adapters/libc/*.c' 'adapters/wrap/*.c' |
    xargs -P "$jobs" -n 1 arm-none-eabi-gcc -std=c11 -mcpu=cortex-m4 -O2 \
    -I. -Iinclude -Isrc -DALLOT_PORT=ALLOT_PORT_CORTEX_M -Wall -Wextra -Werror -fanalyzer -S -o /dev/null

# Firmware has compile commands of its own. A file with no entry borrows those of its nearest file.
echo "lint: clang-tidy"
host=$scratch/clang
tidy() {
    xargs -P "$jobs" -n 1 clang-tidy --quiet -p "$1" --extra-arg=-Wno-error \
        "--extra-arg=-I$host/dist" --extra-arg=-fno-caret-diagnostics
}
firmware=$host/firmware
while read -r source; do
    grep -qF "/$source\"" "$host/compile_commands.json" || echo "$source"
done <"$firmware/sources.txt" >"$firmware/cross_only.txt"
tracked '*.c' '*.cpp' | grep -vxFf "$firmware/cross_only.txt" | tidy "$host"
tracked '*.c' '*.cpp' | grep -xFf "$firmware/cross_only.txt" | tidy "$firmware"
