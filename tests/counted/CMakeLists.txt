# `plain` has no atomics, so it takes the paths of a Cortex-M0.
allot_add_test(counted test_counted.c VARIANTS host plain locked guarded)

# The default build, with no port. It has none of the collector, and so shows that none is needed.
include(../support/without_port.cmake)
join_without_port(counted_and_heap counted/*.c allocator/allocator.c
    heap/init.c heap/alloc.c heap/aligned.c heap/free.c heap/refuse.c heap/stats.c)
set(swapping swapper.c ../support/testing.c "${library}")
add_threads_test(counted test_threads.c ${swapping})
allot_add_firmware(counted.m0 BOARD m0 SOURCES firmware_swappers.c ${swapping} OPTIONS ${internals} -Os)
