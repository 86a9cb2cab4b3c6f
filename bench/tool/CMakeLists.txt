allot_add_benchmark_of_parts(tool)
target_link_libraries(bench_tool PRIVATE allot_sizing)
target_compile_definitions(bench_tool PRIVATE "ALLOT_TOOL=\"$<TARGET_FILE:allot_tool>\"")
add_dependencies(bench_tool allot_tool)

allot_add_image(bench_tool planned-m4 CPU m4 ALLOT SOURCES adapters/planned.c
    KEEP bench_init bench_alloc bench_free bench_realloc)
