include_directories("${allot_SOURCE_DIR}/src;${allot_SOURCE_DIR}")
allot_add_test(heap test_heap.c test_alloc.c test_realloc.c test_regions.c test_faults.c
    test_inspect.c test_random.c fixture.c model.c)
allot_add_test(heap_threads test_threads.c VARIANTS locked)
