set(list_image CPU m4 ALLOT SOURCES adapters/list.c KEEP bench_init bench_alloc bench_free bench_realloc)
allot_add_image(bench_allocators list-m4 ${list_image})
allot_add_image(bench_allocators list-unchecked-m4 ${list_image} OPTIONS -DALLOT_CHECKS=0)
allot_add_image(bench_allocators list-best-m4 ${list_image}
    OPTIONS -DALLOT_CHECKS=0 -DLIST_FIT=ALLOT_BEST_FIT)
allot_add_image(bench_allocators list-size CPU m4 ALLOT OPTIONS -Os
    KEEP allot_list_heap_init allot_list_heap_alloc allot_list_heap_free)
