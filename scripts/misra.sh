#!/bin/sh
# usage: misra.sh SCRATCH_DIR
# Runs cppcheck's MISRA C:2012 addon on the core, and fails unless the rules that it reports are
# just those in the tables of docs/misra.md. SCRATCH_DIR/findings.txt then has every finding.
set -eu
scratch=$1
rm -rf "$scratch/runs"
mkdir -p "$scratch/runs"

# usage: analyse NAME CPPCHECK_ARGUMENT...
# cppcheck reads no system header, so it is told what a 32-bit GCC and its <stdint.h> would say.
analyse() {
    run=$scratch/runs/$1
    shift
    mkdir "$run"
    cppcheck -q --std=c11 --platform=arm32-wchar_t4 --addon=misra --cppcheck-build-dir="$run" \
        --template='{id} {file}:{line}:{column}' --output-file="$run.txt" \
        -Iinclude -Isrc -I. -D__GNUC__=12 -D__OPTIMIZE__ -DALLOT_ALIGNMENT=8 \
        -DSIZE_MAX=4294967295U -DUINT32_MAX=4294967295U -DUINTPTR_MAX=4294967295U "$@"
}

# One file brings in every public header, and the lock of whichever port is chosen.
headers=$scratch/runs/headers.c
for header in include/allot/*.h src/base/exclusion.h; do
    echo "#include \"$header\""
done >"$headers"

# usage: analyse_port NAME CPPCHECK_ARGUMENT...
analyse_port() {
    port=$1
    shift
    analyse "$port" "-DALLOT_PORT=ALLOT_PORT_$port" "$@" "$headers"
}

analyse default src &
default=$!
analyse guarded -DALLOT_CHECKS=2 src
wait "$default"
cortex_m="-D__ARM_ARCH_PROFILE='M'"
analyse_port CORTEX_M "$cortex_m"
analyse_port CORTEX_M_BASEPRI "$cortex_m" -D__ARM_ARCH_ISA_THUMB=2 -DALLOT_BASEPRI_LEVEL=64
analyse_port CORTEX_R -D__arm__ "-D__ARM_ARCH_PROFILE='R'"
analyse_port RISCV -D__riscv
analyse_port SPINLOCK "$cortex_m" -D__GCC_ATOMIC_INT_LOCK_FREE=2
analyse_port POSIX -D__unix__
analyse_port FREERTOS "$cortex_m"

# Anything else that cppcheck reports, such as a file that it cannot parse, has no row and so fails.
sed 's/^misra-c2012-//' "$scratch"/runs/*.txt | sort -uV >"$scratch/findings.txt"
awk '
    FILENAME == ARGV[1] {
        if ($0 ~ /^\| [0-9]+\.[0-9]+ \| (Required|Advisory) \|/) { rules[++count] = $2; found[$2] = 0 }
        next
    }
    $1 in found { found[$1]++; next }
    { print $2 ": " $1 " is not in " ARGV[1]; failed = 1 }
    END {
        for (i = 1; i <= count; i++) {
            rule = rules[i]
            if (found[rule] == 0) { print ARGV[1] ": " rule " no longer occurs"; failed = 1 }
            summary = summary sprintf("%6s %5d%s", rule, found[rule], i % 6 && i < count ? "  |" : "\n")
        }
        printf "misra: findings of each listed rule\n%s", summary
        exit failed
    }' docs/misra.md "$scratch/findings.txt"
