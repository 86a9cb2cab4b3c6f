# The `allot` command.

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_subdirectory(base)
add_subdirectory(dump)
add_subdirectory(elf)
add_subdirectory(engine)
add_subdirectory(html)
add_subdirectory(schema)
add_subdirectory(trace)
add_subdirectory(wcet)

# The heap's layout is the same on every machine, so this gives a 32-bit Arm target's offsets.
allot_add_library(allot_target32 DEFINITIONS ALLOT_ALIGNMENT=8 ALLOT_SANITIZER=0)

# What computes sizes and plans, for the benchmark too.
add_library(allot_sizing STATIC
    bound/bands.c bound/bound.c bound/claims.c bound/measured.c bound/steps.c
    compare/comparison.c engine/allocators.c engine/replay.c engine/sizing.c
    plan/demand.c plan/model.c plan/planner.c)
target_include_directories(allot_sizing PUBLIC "${allot_SOURCE_DIR}/include")
target_link_libraries(allot_sizing PUBLIC allot_trace
    PRIVATE allot_engines allot_target32 allot_tool_base)
allot_strict(allot_sizing)

file(GLOB tool_sources CONFIGURE_DEPENDS *.c html/*.c lab/*.c record/*.c report/*.c)
add_executable(allot_tool ${tool_sources} plan/header_reader.c plan/phases.c)
set_target_properties(allot_tool PROPERTIES
    OUTPUT_NAME allot RUNTIME_OUTPUT_DIRECTORY "${allot_BINARY_DIR}")
# The tool reads the library's headers in memory.
target_include_directories(allot_tool PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_tool PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(allot_tool PRIVATE allot_dump allot_html_template allot_schema allot_sizing
    allot_target32 allot_tool_base allot_trace allot_wcet PkgConfig::elfutils PkgConfig::jansson)
allot_strict(allot_tool)

# The library that `allot record` preloads.
add_subdirectory(../adapters/record record)
