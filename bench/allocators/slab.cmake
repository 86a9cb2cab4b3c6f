set(slab_image CPU m4 ALLOT SOURCES adapters/slab.c KEEP bench_init bench_alloc bench_free bench_realloc)
allot_add_image(bench_allocators slab-m4 ${slab_image})
allot_add_image(bench_allocators slab-fixed-m4 ${slab_image} OPTIONS -DSLAB_FIXED=1)
allot_add_image(bench_allocators slab-size CPU m4 ALLOT OPTIONS -Os
    KEEP allot_heap_init allot_slab_init allot_slab_alloc allot_slab_free)
