/* A flat image for mask_meter.c, which begins with a table in the order of heap_call. */
EXTERN(allot_heap_alloc allot_heap_free allot_heap_aligned_alloc allot_heap_realloc
       allot_heap_check allot_heap_init allot_heap_add_region)
SECTIONS {
    .text 0 : {
        LONG(allot_heap_alloc) LONG(allot_heap_free) LONG(allot_heap_aligned_alloc)
        LONG(allot_heap_realloc) LONG(allot_heap_check) LONG(allot_heap_init)
        LONG(allot_heap_add_region) LONG(DEFINED(bench_check_step) ? bench_check_step : 0)
        . = 0x100;
        *(.text .text.* .rodata .rodata.* .srodata .srodata.*)
    }
    /DISCARD/ : { *(.ARM.exidx*) }
}
