# Each part is a file here, with a line in tool_bench.h and in main.c's table.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB traces CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/traces/*.trace")
allot_add_benchmark(tool SOURCES ${sources} ARGUMENTS ${traces})
target_link_libraries(bench_tool PRIVATE allot_sizing)
target_compile_definitions(bench_tool PRIVATE "ALLOT_TOOL=\"$<TARGET_FILE:allot_tool>\"")
add_dependencies(bench_tool allot_tool)

allot_add_image(bench_tool planned-m4 CPU m4 ALLOT SOURCES adapters/planned.c
    KEEP bench_init bench_alloc bench_free bench_realloc)
