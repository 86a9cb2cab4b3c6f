allot_add_benchmark_of_parts(heap)

# Each heap has NAME-CPU for the traces, NAME-full for the worst cases and NAME-size for its
# footprint. They are kept apart because a function that is merely linked can add static data.
set(basic bench_init bench_alloc bench_free bench_realloc)
set(full ${basic} bench_calloc bench_aligned_alloc)

foreach(cpu m0 m4 r5f)
    allot_add_image(bench_heap allot-${cpu} CPU ${cpu} ALLOT SOURCES adapters/allot.c KEEP ${basic})
endforeach()
allot_add_image(bench_heap allot-full CPU m4 ALLOT SOURCES adapters/allot.c
    KEEP ${full} bench_add_region bench_overhead_bytes)
allot_add_image(bench_heap allot-size CPU m4 ALLOT OPTIONS -Os
    KEEP allot_heap_init allot_heap_alloc allot_heap_free)

function(add_libc_images name)
    set(adapter SOURCES adapters/libc.c OPTIONS ${ARGN})
    allot_add_image(bench_heap ${name}-m4 CPU m4 ${adapter} KEEP ${basic})
    allot_add_image(bench_heap ${name}-full CPU m4 ${adapter} KEEP ${full})
    allot_add_image(bench_heap ${name}-size CPU m4 KEEP malloc free
        OPTIONS ${ARGN} -Wl,--defsym=_sbrk=0,--defsym=sbrk=0)
endfunction()
add_libc_images(newlib)
add_libc_images(newlib-nano --specs=nano.specs)
add_libc_images(picolibc --specs=picolibc.specs)

foreach(cpu m0 r5f)
    allot_add_image(bench_heap newlib-${cpu} CPU ${cpu} SOURCES adapters/libc.c KEEP ${basic})
endforeach()
