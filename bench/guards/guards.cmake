set(calls bench_init bench_alloc bench_free bench_realloc)
set(guarded -DALLOT_CHECKS=2)
set(unfilled ${guarded} -DALLOT_GUARD_FILLS=0)
set(default "")

foreach(level default unfilled guarded)
    allot_add_image(bench_guards guards-heap-${level} CPU m4 ALLOT
        SOURCES ../heap/adapters/allot.c KEEP ${calls} OPTIONS ${${level}})
endforeach()

# As an option, because a source would be compiled for the host too.
foreach(level default unfilled)
    allot_add_image(bench_guards guards-malloc-${level} CPU m4 SOURCES images/malloc.c KEEP ${calls}
        OPTIONS "${ALLOT_DIST_DIR}/allot_libc.c" -DALLOT_LIBC_HEAP_BYTES=0 ${${level}})
    add_custom_command(OUTPUT "${ALLOT_IMAGE_DIR}/guards-malloc-${level}.elf" APPEND
        DEPENDS allot_dist "${ALLOT_DIST_DIR}/allot_libc.c")
endforeach()

set(adapters ../allocators/adapters)
foreach(level default unfilled)
    allot_add_image(bench_guards guards-pool-${level} CPU m4 ALLOT
        SOURCES ${adapters}/pool.c KEEP ${calls} OPTIONS ${${level}})
    allot_add_image(bench_guards guards-slab-${level} CPU m4 ALLOT
        SOURCES ${adapters}/slab.c KEEP ${calls} OPTIONS ${${level}})
    allot_add_image(bench_guards guards-arena-${level} CPU m4 ALLOT
        SOURCES ${adapters}/arena.c images/arena.c KEEP ${calls} OPTIONS ${${level}})
endforeach()

allot_add_image(bench_guards guards-heap-size CPU m4 ALLOT OPTIONS -Os ${guarded}
    KEEP allot_heap_init_alignment8_checks2_quarantine16_owners8 allot_heap_alloc allot_heap_free)
