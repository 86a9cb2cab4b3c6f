# allot_freertos.c with the tests' stand-in for the kernel, and its array at CORE_RAM.

# The adapter is an option, because a source would be compiled for the host too.
set(adapter "${ALLOT_DIST_DIR}/allot_freertos.c")
set(stand_in "${allot_SOURCE_DIR}/tests/freertos/stand_in")
allot_add_image(bench_firmware freertos CPU m4
    KEEP pvPortMalloc allot_freertos_realloc vPortFree xPortGetFreeHeapSize
    OPTIONS "${adapter}" -I "${stand_in}" -DSTAND_IN_ASSERTS=0 -DconfigUSE_MALLOC_FAILED_HOOK=1
        -DconfigAPPLICATION_ALLOCATED_HEAP=1 -DconfigTOTAL_HEAP_SIZE=${heap_bytes}
        -Wl,--defsym=ucHeap=0x30000000,--defsym=vApplicationMallocFailedHook=0)
add_custom_command(OUTPUT "${ALLOT_IMAGE_DIR}/freertos.elf" APPEND
    DEPENDS allot_dist "${adapter}" "${stand_in}/portmacro.h")
