allot_add_benchmark(record SOURCES main.c ARGUMENTS "${allot_SOURCE_DIR}/bench/threads/programs")
target_compile_definitions(bench_record PRIVATE _GNU_SOURCE
    "ALLOT_TOOL=\"$<TARGET_FILE:allot_tool>\"")
add_dependencies(bench_record allot_tool)
