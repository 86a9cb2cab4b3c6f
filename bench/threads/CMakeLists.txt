# It links no allocator but glibc's: each contender is preloaded into the same program.
add_executable(threads_workload
    workloads/bulk.c workloads/handoff.c workloads/latency.c workloads/main.c workloads/pairs.c)
target_compile_definitions(threads_workload PRIVATE _GNU_SOURCE)
target_compile_options(threads_workload PRIVATE -fno-builtin)
target_link_libraries(threads_workload PRIVATE bench_report)
target_link_options(threads_workload PRIVATE -Wl,-z,now)
allot_strict(threads_workload)

allot_add_benchmark(threads SOURCES contenders.c main.c
    ARGUMENTS $<TARGET_FILE:allot_malloc> $<TARGET_FILE:threads_workload>
        "${CMAKE_CURRENT_SOURCE_DIR}/programs")
add_dependencies(bench-threads allot_malloc threads_workload)
