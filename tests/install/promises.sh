#!/bin/sh
# usage: promises.sh PROMISE BUILD_DIR WARNINGS
# Tests one promise about installing Allot. WARNINGS is a CMake list.
# shellcheck disable=SC2086 # options are split on purpose
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$2
warnings="$(echo "$3" | tr ';' ' ') -Werror"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$root/tests/install/user" user
cp -R "$root"/examples/firmware/startup.[ch] "$root/examples/firmware/firmware.ld" \
    "$root/tests/freertos/stand_in" user
prefix="$scratch/moved here"
cross="--toolchain $scratch/user/cortex-m4.cmake"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Naming the component leaves the manifest of a real installation alone.
install_and_move() {
    DESTDIR='' cmake --install "$build" --prefix "$scratch/first" --component Unspecified >/dev/null
    mv first "$prefix"
}

# A repository of the files as they are now, committed or not, that no settings of the user's reach.
publish() {
    # shellcheck disable=SC2046 # a list
    unset $(git rev-parse --local-env-vars)
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    mkdir allot
    (cd "$root" && cp -R CMakeLists.txt LICENSE adapters cmake include ports src tool "$scratch/allot")
    git -C allot init -q -b main
    git -C allot add -A
    git -C allot -c user.name=test -c user.email= commit -qm 'The working tree'
}

configure() { cmake -S user -B out -G Ninja --log-level=WARNING -Werror=dev "$@" >/dev/null; }

# usage: run_on host|board PROGRAM...
run_on() {
    where=$1
    shift
    cmake --build out -j 1 --target "$@" >log 2>&1 || fail "$(cat log)"
    ! grep 'warning:' log || fail "the build warns"
    for program; do
        case $where in
        host) "out/$program" ;;
        board) qemu-system-arm -M mps2-an386 -display none -nic none -semihosting -kernel "out/$program" ;;
        esac || fail "$program ended with $?"
    done
}

holds_only_the_pool() {
    nm -gj "$1" | grep ^allot_ >symbols
    grep -q ^allot_pool_alloc symbols || fail "$1 has no pool"
    ! grep -Ev '^allot_(pool_|on_fault$|on_out_of_memory$)' symbols || fail "$1 links the above too"
}

has_symbol() { nm -j "$1" | grep -qx "$2" || fail "$1 has no $2"; }

looked_for_no_host_package() {
    ! grep -E 'PKG_CONFIG|ALLOT_BUILD_[A-Z]+:BOOL=(ON|1)' out/CMakeCache.txt || fail "it wants the above"
}

the_two_files_serve_alone() {
    cp "$build/dist/allot.c" "$build/dist/allot.h" user
    cd user
    cc -ffunction-sections -fdata-sections -c allot.c
    for program in heap pool; do
        cc $program.c allot.o -Wl,--gc-sections -o $program
        ./$program
    done
    holds_only_the_pool pool
}

fetched_it_serves_the_host() {
    publish
    echo '#define ALLOT_ALIGNMENT 32' >'my settings.h'
    configure "-DFETCH_FROM=file://$scratch/allot" "-DALLOT_TOOL=$build/allot" \
        "-DALLOT_CONFIG_HEADER=$scratch/my settings.h" -DALLOT_CHECKS=ON
    looked_for_no_host_package
    run_on host heap pool store
    has_symbol out/heap allot_heap_init_alignment32_checks1
    holds_only_the_pool out/pool
    cmake --install out --prefix theirs >/dev/null
    [ ! -e theirs ] || fail "it adds to the project's installation"
}

fetched_it_serves_firmware() {
    publish
    configure $cross "-DFETCH_FROM=file://$scratch/allot" -DALLOT_PORT=ALLOT_PORT_CORTEX_M \
        -DALLOT_UNOPTIMISED=1
    looked_for_no_host_package
    run_on board heap pool adapters
    holds_only_the_pool out/pool
    arm-none-eabi-objdump -d out/pool | grep -q cpsid || fail "the port's lock is missing"
}

the_tool_builds_within_a_directory_named_allot() {
    ln -s "$root" user/allot
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(user C)' 'add_subdirectory(allot)' \
        >user/CMakeLists.txt
    configure -DALLOT_BUILD_TOOL=ON
    ninja -C out -t commands allot_tool | grep -q ' -o allot/allot ' || fail "it lies elsewhere"
}

installed_it_serves_the_host() {
    install_and_move
    configure "-DCMAKE_PREFIX_PATH=$prefix"
    run_on host heap pool store
    holds_only_the_pool out/pool
    ninja -C out -t commands store >steps
    grep -q 'moved here/bin/allot.* schema' steps || fail "another tool compiles the schema"
    grep -q 'moved here/.*/liballot\.a' steps || fail "the installed archive is not used"
    [ ! -e "$build/liballot-malloc.so" ] || run_on host malloc malloc_static

    configure -DALLOT_CHECKS=0 -DALLOT_ALIGNMENT=32
    run_on host heap
    has_symbol out/heap allot_heap_init_alignment32_checks0
}

installed_it_serves_firmware() {
    install_and_move
    configure $cross "-Dallot_DIR=$prefix/share/cmake/allot" -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY \
        -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY -DALLOT_UNOPTIMISED=1
    run_on board heap pool store kernel
    holds_only_the_pool out/pool
}

run_heap_by_pkg_config() {
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name allot.pc)")
    export PKG_CONFIG_PATH
    eval "cc user/heap.c $(pkg-config --cflags --libs allot)"
    ./a.out
}

pkg_config_finds_it() {
    install_and_move
    run_heap_by_pkg_config
    [ "allot $(pkg-config --modversion allot)" = "$("$prefix/bin/allot" --version)" ] ||
        fail "CMakeLists.txt and config.h give different versions"
    eval "ls $(pkg-config --variable=distdir allot)/allot_libc.c"
}

a_sanitized_program_never_gets_unwatched_blocks() {
    install_and_move
    ! cc -fsanitize=address -I "$prefix/include" user/heap.c "$prefix"/lib*/liballot.a 2>log ||
        fail "the installed archive links"
    grep -q allot_heap_init_sanitized log || fail "$(cat log)"

    configure "-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_C_FLAGS=-fsanitize=address
    run_on host heap
    has_symbol out/heap allot_heap_init_sanitized
}

an_installation_passes_its_switches_on() {
    build=$scratch/build
    cmake -S "$root" -B "$build" -G Ninja -DCMAKE_C_FLAGS=-O0 -DALLOT_BUILD_TOOL=OFF \
        -DALLOT_BUILD_MALLOC=OFF -DALLOT_ALIGNMENT=32 -DALLOT_CHECKS=0 >/dev/null
    cmake --build "$build" -j 1 >/dev/null
    install_and_move
    run_heap_by_pkg_config
    has_symbol a.out allot_heap_init_alignment32_checks0

    configure "-DCMAKE_PREFIX_PATH=$prefix" -DALLOT_ALIGNMENT=64
    run_on host heap
    has_symbol out/heap allot_heap_init_alignment64_checks0
}

each_header_compiles_alone_as_c11_and_cxx17() {
    install_and_move
    mkdir alone
    for header in "$prefix"/include/*.h "$prefix"/include/allot/*.h; do
        name=${header#"$prefix/include/"}
        echo "#include <$name>" >"alone/$(echo "$name" | tr / _)"
    done
    echo '#include <allot.hpp>' >alone/allot.hpp
    # Strict C hides POSIX, and only the program can ask for it in time.
    printf '#define _POSIX_C_SOURCE 200809L\n#include <allot_store_posix.h>\n' >alone/allot_store_posix.h
    cxx_warnings=$(echo "$warnings" | sed 's/-W[a-z]*-prototypes//g')
    set -- -fsyntax-only -I "$prefix/include" -I user/stand_in
    for checks in 1 2; do
        cc -std=c11 $warnings -DALLOT_CHECKS=$checks "$@" -x c alone/*.h
        c++ -std=c++17 $cxx_warnings -DALLOT_CHECKS=$checks "$@" -x c++ alone/*
    done
}

# usage: tool_works_in PREFIX
tool_works_in() {
    "$1/bin/allot" record -o sort.allot -- sort user/heap.c >/dev/null
    "$1/bin/allot" size sort.allot
}

the_tool_and_gdb_find_their_files() {
    install_and_move
    tool_works_in "$prefix"
    gdb-multiarch -nx -batch -x "$prefix/share/allot/allot-gdb.py" \
        -ex 'python print(Path(TOOL).resolve(), run_tool(["--help"]))' >answer
    grep -q 'moved here/bin/allot Usage: allot inspect' answer || fail "$(cat answer)"
}

the_man_page_says_what_help_says() {
    squeeze() { sed 's/^Usage://' | tr -d ' \n`'; }
    groff -man -Tascii -P-cbou -ww "$build/allot.1" >page 2>errors
    [ ! -s errors ] || fail "$(cat errors)"
    squeeze <page >squeezed
    commands=$("$build/allot" --help | awk '/^  [a-z]+   *[A-Z]/ { print $1 }')
    echo "$commands" | grep -qx replay || fail "--help lists no commands"
    for command in '' $commands; do
        grep -qF -e "$("$build/allot" $command --help | squeeze)" squeezed || fail "$command differs"
    done
}

the_deb_holds_the_tool_and_names_what_it_needs() {
    (umask 077 && cpack --config "$build/CPackConfig.cmake" -B deb >log 2>&1) || fail "$(cat log)"
    dpkg-deb -x deb/allot_*.deb unpacked
    tool_works_in unpacked/usr
    gzip -dc unpacked/usr/share/man/man1/allot.1.gz | cmp - "$build/allot.1"
    ! dpkg-deb -c deb/allot_*.deb | grep -Ev '^.(rwxr-xr-x|rw-r--r--) root/root' ||
        fail "the above have the wrong mode or owner"

    depends=$(dpkg-deb -f deb/allot_*.deb Depends)
    libraries=$(objdump -p unpacked/usr/bin/allot | awk '$1 == "NEEDED" { print $2 }')
    [ -n "$libraries" ] || fail "objdump lists no library"
    for library in $libraries; do
        package=$(dpkg-query -S "*/$(cc -print-multiarch)/$library" | cut -d: -f1)
        echo "$depends" | grep -qwF "$package" || fail "$package is not among $depends"
    done
}

"$1"
