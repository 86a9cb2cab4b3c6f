# picolibc sets memory a byte at a time, so a pass's first step costs the most with it.
allot_add_image(bench-guards steps CPU m4 ALLOT SOURCES images/steps.c
    KEEP allot_heap_init allot_heap_add_region allot_heap_alloc allot_heap_free bench_check_step
    OPTIONS -DALLOT_PORT=ALLOT_PORT_CORTEX_M --specs=picolibc.specs)
