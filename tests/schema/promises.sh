#!/bin/sh
# usage: promises.sh PROMISE ALLOT WARNINGS
# Tests one promise about `allot schema`. WARNINGS is a CMake list.
# shellcheck disable=SC2086 # options are split on purpose
set -eu
here=$(cd "$(dirname "$0")" && pwd)
allot=$2
warnings="$(echo "$3" | tr ';' ' ') -Werror"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

for_c() { "$@" -std=c11 $warnings -I "$here/../../include" -I out; }

generated_code_has_no_warning_in_c_or_cxx() {
    "$allot" schema "$here/awkward.schema" -o out
    "$allot" schema "$here/../store/shop.schema" -o out
    cxx_warnings=$(echo "$warnings" | sed 's/-W[a-z]*-prototypes//g')
    for source in out/*.c; do
        for_c cc -fsyntax-only "$source"
        for_c clang -fsyntax-only "$source"
        for_c arm-none-eabi-gcc -mcpu=cortex-m0 -fsyntax-only "$source"
        c++ -std=c++17 $cxx_warnings -I "$here/../../include" -fsyntax-only -x c++ "$source"
    done
}

defaults_and_comments_stay_text() {
    "$allot" schema "$here/awkward.schema" -o out
    cat >main.c <<'END'
#include "awkward.c"
#include <math.h>
#include <string.h>
int main(void)
{
    const Awkward_data *d = &Awkward_defaults;
    return strcmp(d->text, "\"; /* ?" "?/ */ %s\001\\ \303\251 `$S`") != 0 || d->least != INT64_MIN ||
           d->lesser != INT32_MIN || d->most != 255 || d->tiny != 1e-45F || !signbit(d->zero) ||
           Plain_defaults.outer.inner[1].late[1] != Late_FIRST ||
           strcmp(awkward_schema.dropped[0], "Awkward.former.part[1]") != 0 ||
           strcmp(awkward_schema.dropped[1], "Gone") != 0;
}
END
    for_c cc main.c
    ./a.out || fail "a default has changed"
}

handles_of_two_classes_do_not_mix() {
    "$allot" schema "$here/../store/shop.schema" -o out
    echo 'static inline void f(CLASS x) { (void)Item_delete(NULL, x); }' >use.c
    for_c cc -fsyntax-only -include out/shop.h -DCLASS=Item use.c
    ! for_c cc -fsyntax-only -include out/shop.h -DCLASS=Tick use.c 2>errors || fail "they mix"
}

refused() {
    status=0
    "$allot" schema "$@" 2>errors || status=$?
    [ $status = 2 ] || fail "$*: status $status"
    [ -s errors ] || fail "$*: no message"
}

both_files_are_written_or_neither() {
    echo 'class A { int8 x; }' | tee s.schema >input.c
    "$allot" schema s.schema -o a/b --json --dist | grep -q '"header": "a/b/s.h"'
    grep -q '#include "allot.h"' a/b/s.h
    cp a/b/s.h before.h
    echo 'class A { int8 x y; }' >s.schema
    refused s.schema -o a/b
    echo 'class B { int8 x; }' >s.schema
    rm a/b/s.c
    mkdir a/b/s.c
    refused s.schema -o a/b
    cmp before.h a/b/s.h
    [ "$(echo a/b/*)" = "a/b/s.c a/b/s.h" ] || fail "a draft was left"
    refused input.c -o .
    grep -q 'class A' input.c
    refused missing.schema
}

"$1"
