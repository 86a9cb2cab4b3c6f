#!/bin/sh
# usage: promises.sh PROMISE DIST_DIR LEAN_DIR
# What building allot_freertos.c against the stand-in promises.
set -eu
dist=$2
adapter=$3/allot_freertos.c
stand_in=$(dirname "$0")/stand_in
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

arm() {
    arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -ffunction-sections -fdata-sections \
        -I "$stand_in" -I "$dist" -DSTAND_IN_ASSERTS=0 "$@"
}

# Links the adapter with a main of the given body, and the remaining options, into app.elf.
link_main() {
    printf '#include "allot_freertos.h"\nint main(void) { %s; return 0; }\n' "$1" >"$scratch/app.c"
    shift
    arm "$@" -nostartfiles -Wl,--gc-sections,--entry=main "$scratch/app.c" \
        "$adapter" -o "$scratch/app.elf"
}

refuses_saying() {
    words=$1
    shift
    if "$@" 2>"$scratch/errors"; then
        return 1
    fi
    grep -q "$words" "$scratch/errors"
}

section_bytes() {
    arm-none-eabi-size -A "$scratch/app.elf" | awk -v name="$1" '$1 == name { n = $2 } END { print n + 0 }'
}

settings_that_cannot_work_are_refused_by_name() {
    for case in configSUPPORT_DYNAMIC_ALLOCATION:-DconfigSUPPORT_DYNAMIC_ALLOCATION=0 \
        '10.4 or later:-DSTAND_IN_VERSION=1003' \
        'over 1 GiB:-DconfigTOTAL_HEAP_SIZE=0x40000001' \
        'needs ALLOT_CHECKS:-DconfigENABLE_HEAP_PROTECTOR=1 -DALLOT_CHECKS=0' \
        'only one core:-DconfigNUMBER_OF_CORES=2 -DALLOT_PORT=ALLOT_PORT_CORTEX_M' \
        'needs a lock:-DALLOT_PORT=ALLOT_PORT_NONE'; do
        # shellcheck disable=SC2086 # There may be several options.
        refuses_saying "${case%%:*}" arm -fsyntax-only ${case#*:} "$dist/allot_freertos.c"
    done
}

an_interrupt_is_traced_only_if_asked() {
    echo '#include "allot_freertos.h"
        void handler(void) { allot_freertos_free_from_isr(allot_freertos_alloc_from_isr(1)); }' \
        >"$scratch/handler.c"
    for language in c c++; do
        set -- arm -fsyntax-only -Wall -Wextra -Wpedantic -Werror -x $language "$scratch/handler.c"
        "$@"
        "$@" -DSTAND_IN_TRACES=1 -DALLOT_FREERTOS_TRACE_INTERRUPTS=1
        refuses_saying 'define ALLOT_FREERTOS_TRACE_INTERRUPTS' "$@" -DSTAND_IN_TRACES=1
    done
}

settings_that_heap_5_ignores_cost_no_array() {
    for options in -DconfigTOTAL_HEAP_SIZE=0 \
        '-DconfigTOTAL_HEAP_SIZE=(size_t)&vPortFree' \
        '-DconfigTOTAL_HEAP_SIZE=50000 -DconfigAPPLICATION_ALLOCATED_HEAP=1' \
        '-DconfigTOTAL_HEAP_SIZE=50000 -DALLOT_FREERTOS_HEAP_BYTES=0'; do
        # shellcheck disable=SC2086 # There may be several options.
        link_main 'vPortDefineHeapRegions(NULL); vPortFree(pvPortMalloc(1))' $options
        test "$(section_bytes .bss)" -lt 100
    done
}

callers_of_the_library_link_at_any_port_alignment() {
    for alignment in 1 32; do
        link_main 'allot_heap_init(pvPortMalloc(999), 999)' -DportBYTE_ALIGNMENT=$alignment
    done
}

an_application_may_keep_its_own_calloc() {
    echo '#include <stddef.h>
        void *pvPortCalloc(size_t count, size_t bytes) { return NULL; }' >"$scratch/own.c"
    link_main 'vPortFree(pvPortMalloc(1))' -DSTAND_IN_VERSION=1004 "$scratch/own.c"
}

an_mpu_port_gets_all_code_and_state_privileged_and_only_what_it_calls() {
    adapter=$dist/allot_freertos.c
    set -- -Os -Werror -DportUSING_MPU_WRAPPERS=1 -DconfigTOTAL_HEAP_SIZE=5000
    arm "$@" -c "$adapter" -o "$scratch/app.elf"
    arm-none-eabi-size -A "$scratch/app.elf" >"$scratch/sections"
    awk '$1 ~ /^\.(text|data|bss)/ && $2 != 0 { print; found = 1 } END { exit found }' \
        "$scratch/sections"
    link_main 'vPortFree(pvPortMalloc(1))' "$@" -I "$stand_in/../../firmware" "$stand_in/firmware.c"
    test "$(section_bytes privileged_data)" -gt 5000
    test "$(section_bytes privileged_functions)" -lt 5000
}

the_port_serves_the_library_without_the_adapter() {
    arm -DALLOT_PORT=ALLOT_PORT_FREERTOS -S "$dist/allot.c" -o "$scratch/allot.s"
    grep -q 'msr basepri' "$scratch/allot.s"
}

"$1"
