# The `allot` command.

find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)

add_subdirectory(dump)
add_subdirectory(elf)
add_subdirectory(engine)
add_subdirectory(schema)
add_subdirectory(trace)
add_subdirectory(html)

# The heap's layout is the same on every machine, so this gives a 32-bit Arm target's offsets.
allot_add_library(allot_target32 DEFINITIONS ALLOT_ALIGNMENT=8 ALLOT_SANITIZER=0)

# What computes sizes and plans, for the benchmark too.
add_library(allot_sizing STATIC
    engine/allocators.c compare/comparison.c engine/replay.c engine/sizing.c
    bound/bands.c bound/bound.c bound/claims.c bound/measured.c bound/steps.c
    plan/demand.c plan/model.c plan/planner.c)
target_include_directories(allot_sizing PUBLIC "${allot_SOURCE_DIR}/include")
target_link_libraries(allot_sizing PUBLIC allot_trace PRIVATE allot_engines allot_target32)
allot_strict(allot_sizing)

add_executable(allot_tool
    byte_count.c command.c lab.c main.c replay.c
    compare.c plan.c size.c subject.c subject_options.c
    inspect.c report/inspect_json.c report/inspect_text.c report/inspect_words.c
    base/output_file.c base/text_file.c
    bound_answer.c bound_options.c report/bound_header.c report/bound_json.c report/bound_text.c
    report/compare_json.c report/compare_text.c report/compare_words.c
    plan/header_reader.c plan/phases.c
    report/plan_header.c report/plan_json.c report/plan_text.c
    report/progress.c report/size_json.c report/size_text.c
    lab/experiments.c lab/map.c lab/probe.c lab/run.c lab/sandbox.c lab/script.c lab/table.c
    report/caveats.c
    html/groups.c html/map.c html/occupancy.c html/page.c html/picture.c html/profile.c
    html/compare_page.c html/replay_page.c html/sites.c html/timeline.c html/trace_data.c
    call_sites.c html/dump_blocks.c html/inspect_page.c
    report/flow.c report/lab_json.c report/lab_text.c
    report/number.c report/replay_json.c report/replay_text.c)
set_target_properties(allot_tool PROPERTIES
    OUTPUT_NAME allot RUNTIME_OUTPUT_DIRECTORY "${allot_BINARY_DIR}")
# The tool reads the library's headers in memory.
target_include_directories(allot_tool PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_tool PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(allot_tool PRIVATE allot_sizing allot_target32 allot_trace PkgConfig::jansson)
target_link_libraries(allot_tool PRIVATE allot_dump)
target_link_libraries(allot_tool PRIVATE allot_html_template)
allot_strict(allot_tool)

# `allot record`, and the library that it preloads.
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET GLOBAL libelf)
target_sources(allot_tool PRIVATE record.c record/process.c record/program.c record/spool.c
    report/record_json.c report/record_text.c)
target_link_libraries(allot_tool PRIVATE PkgConfig::libelf)
add_subdirectory(../adapters/record record)

target_sources(allot_tool PRIVATE schema.c)
target_link_libraries(allot_tool PRIVATE allot_schema)

# `allot wcet`
add_subdirectory(wcet)
target_sources(allot_tool PRIVATE wcet.c report/wcet_json.c report/wcet_text.c report/wcet_words.c)
target_link_libraries(allot_tool PRIVATE allot_wcet)
