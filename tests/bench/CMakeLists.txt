# The benchmarks' own machinery, and the library on emulated cores.
if(NOT ALLOT_BUILD_BENCH)
    return()
endif()

# Builds test_NAME.c and any further sources as the target test_bench_NAME.
function(add_bench_test name)
    add_executable(test_bench_${name} test_${name}.c ${ARGN})
    target_link_libraries(test_bench_${name} PRIVATE bench_emulator bench_report PkgConfig::CMOCKA)
    allot_strict(test_bench_${name})
    add_test(NAME bench.${name} COMMAND test_bench_${name})
endfunction()

add_bench_test(report)

add_bench_test(core)
allot_add_image(test_bench_core known CPU m4 SOURCES images/known.S KEEP add_four)

add_bench_test(mask_meter)
foreach(cpu m4 rv32)
    allot_add_image(test_bench_mask_meter known-masking-${cpu} CPU ${cpu}
        SOURCES images/known_masking.S KEEP allot_heap_free)
endforeach()

add_bench_test(replay)
allot_add_image(test_bench_replay flawed CPU m4 SOURCES images/flawed_heap.c
    KEEP bench_init bench_alloc bench_free bench_realloc bench_calloc bench_aligned_alloc)

add_bench_test(heap_on_target)
target_link_libraries(test_bench_heap_on_target PRIVATE allot_target32)
target_compile_definitions(test_bench_heap_on_target PRIVATE
    "TRACE_DIR=\"${allot_SOURCE_DIR}/traces\"")
add_dependencies(test_bench_heap_on_target image_allot-m0 image_allot-m4 image_allot-r5f)
