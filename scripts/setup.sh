#!/bin/sh
# usage: setup.sh GROUP...
# Installs the missing Debian packages of each group. Without apt, names what is missing.
set -eu

# One line a package: its group, its name, and how to tell elsewhere that it is there (a command,
# a pkg-config module, a file of a cross toolchain, or a program that the host compiler links).
# `debian:` marks one that other systems do without.
needs='
cmake cmake                    command:cmake
tool  gcc                      command:cc
tool  libc6-dev                link:-lc
tool  cmake                    command:cmake
tool  ninja-build              command:ninja
tool  pkg-config               command:pkg-config
tool  libjansson-dev           module:jansson
tool  libelf-dev               module:libelf
tool  libdw-dev                module:libdw
tool  libcapstone-dev          module:capstone
bench gcc-arm-none-eabi        command:arm-none-eabi-gcc
bench libnewlib-arm-none-eabi  arm:nano.specs
bench picolibc-arm-none-eabi   arm:picolibc.specs
bench libstdc++-arm-none-eabi-dev arm:libstdc++.a
bench libunicorn-dev           module:unicorn
bench libgc-dev                module:bdw-gc
bench g++                      command:c++
bench libelf-dev               module:libelf
bench gcc-riscv64-unknown-elf  command:riscv64-unknown-elf-gcc
bench picolibc-riscv64-unknown-elf riscv:picolibc.specs
bench liblmdb-dev              module:lmdb
bench libsqlite3-dev           module:sqlite3
record lua5.4                  command:lua5.4
record jq                      command:jq
record sqlite3                 command:sqlite3
threads libmimalloc2.0         link:-l:libmimalloc.so.2
threads libjemalloc2           link:-l:libjemalloc.so.2
threads libtcmalloc-minimal4   link:-l:libtcmalloc_minimal.so.4
threads lua5.4                 command:lua5.4
threads jq                     command:jq
threads sqlite3                command:sqlite3
threads python3                command:python3
demo  gcc-arm-none-eabi        command:arm-none-eabi-gcc
demo  libnewlib-arm-none-eabi  arm:nano.specs
demo  qemu-system-arm          command:qemu-system-arm
deb   dpkg-dev                 command:dpkg-shlibdeps
deb   file                     command:file
test  dpkg-dev                 debian:
test  file                     command:file
test  git                      command:git
test  groff-base               command:groff
test  libcmocka-dev            module:cmocka
test  spin                     command:spin
test  gdb-multiarch            command:gdb-multiarch
test  chromium                 command:chromium
test  valgrind                 command:valgrind
test  g++                      command:c++
test  liblua5.4-dev            module:lua5.4
test  libcjson-dev             module:libcjson
test  libsqlite3-dev           module:sqlite3
test  qemu-system-arm          command:qemu-system-arm
test  qemu-system-misc         command:qemu-system-riscv32
test  libstdc++-arm-none-eabi-newlib arm:libstdc++.a
test  clang                    command:clang
test  libclang-rt-dev          fuzzer:clang
coverage llvm                  command:llvm-cov
coverage python3               command:python3
misra cppcheck                 command:cppcheck
lint  git                      command:git
lint  clang                    command:clang
lint  clang-format             command:clang-format
lint  clang-tidy               command:clang-tidy
lint  shellcheck               command:shellcheck
'
if [ "$(uname -m)" = x86_64 ]; then
    needs="$needs
test  gcc-multilib             link:-m32
test  libcmocka-dev:i386       link:-m32,-lcmocka
"
fi

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() {
    case $1 in
    *:*) name=$1 ;;
    *) name="$1:$(dpkg --print-architecture) $1:all" ;;
    esac
    # shellcheck disable=SC2086 # two names
    dpkg-query -W -f '${Status}\n' $name 2>/dev/null | grep -q 'ok installed'
}

is_present() {
    what=${1#*:}
    case $1 in
    command:*) command -v "$what" ;;
    debian:) ! has_apt ;;
    module:*) pkg-config --exists "$what" ;;
    arm:*) [ -f "$(arm-none-eabi-gcc -print-file-name="$what")" ] ;;
    riscv:*) [ -f "$(riscv64-unknown-elf-gcc -print-file-name="$what")" ] ;;
    fuzzer:*) "$what" -fsanitize=fuzzer -x c /dev/null -shared -o /dev/null ;;
    link:*)
        # shellcheck disable=SC2046 # several options
        echo 'int main(void) { return 0; }' | cc -x c - $(echo "$what" | tr , ' ') -o /dev/null
        ;;
    esac >/dev/null 2>&1
}

missing=$(echo "$needs" | while read -r group package probe; do
    case " $* " in
    *" ${group:-none} "*)
        { has_apt && is_installed "$package"; } || is_present "$probe" || echo " $package"
        ;;
    esac
done | sort -u | tr -d "\n")
[ -n "$missing" ] || exit 0

if ! has_apt; then
    echo "setup: install your system's equivalents of these Debian packages:$missing" >&2
    exit 1
fi

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

echo "setup: installing$missing"
case $missing in *:i386*) as_root dpkg --add-architecture i386 ;; esac
as_root apt-get update -qq
# shellcheck disable=SC2086 # a list
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
