set(heap_bytes 0x800000) # Of each adapter's heap, which lies at CORE_RAM.
allot_add_benchmark_of_parts(firmware)
target_compile_definitions(bench_firmware PRIVATE ADAPTER_HEAP_BYTES=${heap_bytes})

allot_add_image(bench_firmware bare-heap CPU m4 ALLOT
    KEEP allot_heap_init allot_heap_alloc allot_heap_calloc allot_heap_aligned_alloc
        allot_heap_realloc allot_heap_free)
