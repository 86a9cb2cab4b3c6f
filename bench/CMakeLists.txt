# Each benchmark is a directory, whose `make bench-NAME` comes from allot_add_benchmark.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(EMULATOR REQUIRED IMPORTED_TARGET GLOBAL unicorn libelf)

include(emulator/images.cmake)

add_library(bench_support STATIC support/parallel.c support/process.c support/support.c)
target_include_directories(bench_support PUBLIC .)
target_compile_definitions(bench_support PUBLIC _DEFAULT_SOURCE)
target_link_libraries(bench_support PUBLIC Threads::Threads m)
allot_strict(bench_support)

add_library(bench_report STATIC report/recorded.c report/report.c report/timing.c)
target_compile_definitions(bench_report PUBLIC "BENCH_REPORT_DIR=\"${CMAKE_CURRENT_BINARY_DIR}\"")
target_compile_definitions(bench_report PRIVATE
    "BENCH_PEERS_PATH=\"${CMAKE_CURRENT_SOURCE_DIR}/peers.tsv\"")
target_link_libraries(bench_report PUBLIC bench_support allot_trace)
allot_strict(bench_report)

add_library(bench_emulator STATIC
    emulator/core.c emulator/cycles.c emulator/image.c emulator/mask_meter.c
    emulator/measure.c emulator/replay.c emulator/target_heap.c)
target_compile_definitions(bench_emulator PRIVATE "BENCH_IMAGE_DIR=\"${ALLOT_IMAGE_DIR}\"")
target_link_libraries(bench_emulator PUBLIC bench_support allot_cycles allot_trace PkgConfig::EMULATOR)
allot_strict(bench_emulator)

add_library(bench_parts STATIC
    parts/host_replay.c parts/over_traces.c parts/rows.c parts/run_parts.c parts/workloads.c)
target_link_libraries(bench_parts PUBLIC allot bench_emulator bench_report)
# The analyser takes a block stored at a computed index for a leak.
set_source_files_properties(parts/host_replay.c PROPERTIES
    COMPILE_OPTIONS $<$<BOOL:${ALLOT_ANALYZE}>:-Wno-analyzer-malloc-leak>)
allot_strict(bench_parts)

# allot_add_benchmark(NAME SOURCES ... [ARGUMENTS ...]): the program bench_NAME, and the target
# bench-NAME that runs it.
function(allot_add_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ARGUMENTS")
    add_executable(bench_${name} ${arg_SOURCES})
    target_link_libraries(bench_${name} PRIVATE allot bench_parts)
    allot_strict(bench_${name})
    # A missed bar (status 1) is a result, which the table shows. Only a broken run fails the target.
    add_custom_target(bench-${name}
        COMMAND sh -c [["$0" "$@" || test $? = 1]] $<TARGET_FILE:bench_${name}> ${arg_ARGUMENTS}
        DEPENDS bench_${name} USES_TERMINAL VERBATIM)
endfunction()

file(GLOB BENCH_TRACES CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/traces/*.trace")

# A benchmark that runs on the traces, made of all the parts in the calling directory. Each is PART.c,
# with any images in PART.cmake and a line in main.c's table.
function(allot_add_benchmark_of_parts name)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    allot_add_benchmark(${name} SOURCES ${sources} ARGUMENTS ${BENCH_TRACES})
    file(GLOB parts CONFIGURE_DEPENDS *.cmake)
    foreach(part IN LISTS parts)
        include("${part}")
    endforeach()
endfunction()

add_subdirectory(allocators)
add_subdirectory(bounds)
add_subdirectory(firmware)
add_subdirectory(guards)
add_subdirectory(heap)
add_subdirectory(managed)
add_subdirectory(record)
add_subdirectory(store)
if(ALLOT_BUILD_MALLOC)
    add_subdirectory(threads)
endif()
add_subdirectory(tool)
add_subdirectory(wcet)
