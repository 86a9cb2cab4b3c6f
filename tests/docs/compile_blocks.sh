#!/bin/sh
# usage: compile_blocks.sh ALLOT DIST_DIR [PAGE...]
# Compiles each ```c and ```cpp block of the pages, by default the whole manual, for a Cortex-M4 and
# for the host. Each ```c schema block goes through `allot schema`.
#
# A block is a whole file, or definitions, or the statements of a function. The last two may use
# the names of the reader's own program, which context.h declares.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
allot=$1
dist=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$allot" schema "$root/examples/sensor_log/sensors.schema" -o generated >/dev/null
if [ $# = 0 ]; then
    set -- "$root/README.md" "$root"/docs/*.md
    "$allot" plan "$root/traces/cjson.trace" -o generated/plan.h >/dev/null
fi

# usage: compile FILE OPTION...
# The alignment is the one that the plan is for.
compile() {
    case $1 in
    *.cpp) driver='g++ -std=c++17' native='c++ -std=c++17' ;;
    *) driver='gcc -std=c11' native='cc -std=c11' ;;
    esac
    for compiler in "arm-none-eabi-$driver -mcpu=cortex-m4" "$native"; do
        $compiler -fsyntax-only -pedantic-errors -Wall -Wextra -Werror -Wno-unused-variable \
            -Wno-unused-parameter -Wno-unused-but-set-variable -DALLOT_ALIGNMENT=8 \
            -I generated -I "$here" -I "$dist" -I "$root/include" -I "$root/adapters/preload" \
            -I "$root/tests/freertos/stand_in" "$@" || return 1
    done
}

# The #include lines stay outside the function, and the other lines keep their numbers.
as_function() {
    grep '^#include' "$1" || true
    printf 'void fragment(void)\n{\n'
    sed 's/^#include.*//' "$1"
    echo '}'
}

check_code() {
    language=${1##*.}
    page=$(basename "${1%_*}")
    compile "$1" 2>as_file && return
    compile "$1" "-DPAGE_$page" -include context.h 2>as_definitions && return
    as_function "$1" >"function.$language"
    compile "function.$language" "-DPAGE_$page" -include context.h 2>as_statements && return
    # A brace alone on a line opens a function.
    if grep -qx '{' "$1"; then cat as_file as_definitions; else cat as_statements; fi
    return 1
}

mkdir blocks
status=0
awk -f "$here/extract_blocks.awk" "$@" || status=1
for block in blocks/*; do
    case $block in
    *.schema) "$allot" schema "$block" >/dev/null || status=1 ;;
    *) check_code "$block" || status=1 ;;
    esac
done
[ $status = 0 ] || echo "FAILED: mend the block, or declare the reader's names in tests/docs/context.h"
exit $status
