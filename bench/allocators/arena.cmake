allot_add_image(bench_allocators arena-m4 CPU m4 ALLOT SOURCES adapters/arena.c
    KEEP bench_init bench_alloc bench_aligned_alloc bench_grow bench_mark bench_rewind bench_reset)
allot_add_image(bench_allocators arena-size CPU m4 ALLOT OPTIONS -Os
    KEEP allot_arena_init allot_arena_alloc)
allot_add_image(bench_allocators arena-marks-size CPU m4 ALLOT OPTIONS -Os
    KEEP allot_arena_init allot_arena_alloc allot_arena_mark allot_arena_rewind_to allot_arena_reset)
