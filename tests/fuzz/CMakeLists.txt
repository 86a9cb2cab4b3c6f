# libFuzzer comes with Clang, which builds these whatever the host's compiler is. The tests run a
# second or two of each, from a fixed seed, and the target `fuzz` runs minutes.
find_program(ALLOT_CLANG clang REQUIRED)
set(ALLOT_FUZZ_SECONDS 120 CACHE STRING "How long `make fuzz` runs each fuzzer")
add_custom_target(fuzz)

# Sets `variable` to the files that the patterns match, from the project's root.
function(match_files variable)
    list(TRANSFORM ARGN PREPEND "${allot_SOURCE_DIR}/")
    if(ARGN)
        file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    endif()
    set(${variable} ${files} PARENT_SCOPE)
endfunction()

# allot_add_fuzzer(NAME RUNS N [MAX_BYTES N] [SOURCES PATTERN...] [SEEDS PATTERN...] [SCHEMA FILE]
#     [OPTIONS ...] [LIBRARIES NAME...])
# Builds fuzz_NAME.c as the target fuzzer_NAME. The test fuzz.NAME tries RUNS inputs, and the target
# fuzz_NAME runs for ALLOT_FUZZ_SECONDS. Paths start at the project's root.
function(allot_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNS;MAX_BYTES;SCHEMA"
        "SOURCES;SEEDS;OPTIONS;LIBRARIES")
    if(NOT arg_MAX_BYTES)
        set(arg_MAX_BYTES 2048)
    endif()
    match_files(sources tests/fuzz/fuzz_${name}.c ${arg_SOURCES})
    match_files(seeds ${arg_SEEDS})
    set(options include src tool .)
    list(TRANSFORM options PREPEND "-I${allot_SOURCE_DIR}/")
    list(APPEND options -DALLOT_SANITIZER=0 -D_POSIX_C_SOURCE=200809L ${arg_OPTIONS})
    if(arg_SCHEMA)
        allot_generate_schema("${allot_SOURCE_DIR}/${arg_SCHEMA}")
        list(APPEND sources "${schema_source}")
        list(APPEND options "-I${schema_directory}")
    endif()

    # For clang-tidy.
    add_library(fuzz_${name}_source OBJECT EXCLUDE_FROM_ALL fuzz_${name}.c)
    target_compile_options(fuzz_${name}_source PRIVATE ${options})

    set(clang "${ALLOT_CLANG}" -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    foreach(source IN LISTS sources)
        string(MD5 hash "${source}")
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}_${hash}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND ${clang} -std=c11 -gline-tables-only ${options} -MD -MF "${object}.d"
                -c "${source}" -o "${object}"
            DEPENDS "${source}" ${schema_target}
            DEPFILE "${object}.d"
            COMMENT "Building ${source} for the ${name} fuzzer"
            VERBATIM)
        list(APPEND objects "${object}")
    endforeach()
    set(program "${CMAKE_CURRENT_BINARY_DIR}/${name}_fuzzer")
    list(TRANSFORM arg_LIBRARIES PREPEND -l)
    add_custom_command(OUTPUT "${program}"
        COMMAND ${clang} ${objects} ${arg_LIBRARIES} -o "${program}"
        DEPENDS ${objects}
        COMMENT "Linking the ${name} fuzzer"
        VERBATIM)
    add_custom_target(fuzzer_${name} ALL DEPENDS "${program}")

    set(run "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${program}" ${arg_MAX_BYTES})
    add_test(NAME fuzz.${name} COMMAND ${run} -runs=${arg_RUNS} ${seeds})
    add_custom_target(fuzz_${name} COMMAND ${run} -max_total_time=${ALLOT_FUZZ_SECONDS} ${seeds}
        DEPENDS fuzzer_${name} USES_TERMINAL VERBATIM)
    add_dependencies(fuzz fuzz_${name})
endfunction()

allot_add_fuzzer(schema RUNS 1500 SOURCES tool/schema/*.c
    SEEDS tests/store/shop.schema tests/schema/awkward.schema)
allot_add_fuzzer(snapshot RUNS 10000 SOURCES src/store/*.c src/allocator/allocator.c
    SCHEMA tests/store/shop.schema SEEDS tests/store/*.snapshot)
allot_add_fuzzer(trace RUNS 5000 SOURCES tool/trace/*.c
    SEEDS tests/fuzz/traces/* tests/recorder/version-1.allot)
allot_add_fuzzer(dump RUNS 200 MAX_BYTES 120000 LIBRARIES dw elf jansson
    SOURCES tool/dump/*.c tool/elf/program.c tool/elf/source.c tool/report/inspect_*.c
        tool/base/array.c tool/report/flow.c tool/report/number.c src/bitmap/check.c src/pool/check.c
    SEEDS tests/inspect/fixtures/*.bin tests/inspect/fixtures/small.*)
allot_add_fuzzer(plan RUNS 10000 SOURCES tool/plan/header_reader.c tool/base/text_file.c
    SEEDS tests/freertos/plan.h)

# The allocators compile in a fraction of the time as one file.
set(allocators ${ALLOT_SOURCES})
list(FILTER allocators INCLUDE REGEX "/src/(allocator|arena|banks|bitmap|guard|heap|list|pool|slab)/[^/]+$")
list(TRANSFORM allocators REPLACE ".+" "#include \"\\0\"\n")
list(JOIN allocators "" allocators)
file(CONFIGURE OUTPUT allocators.c CONTENT "${allocators}" @ONLY)
file(RELATIVE_PATH allocators "${allot_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/allocators.c")
# Any bytes are a sequence of calls, and a long seed spares the fuzzer a slow start with short ones.
allot_add_fuzzer(calls RUNS 1000 MAX_BYTES 512 SEEDS LICENSE
    SOURCES "${allocators}" tests/allocator/makers.c tests/support/accounts.c tests/support/testing.c
    OPTIONS -DALLOT_ALIGNMENT=8 -D_DEFAULT_SOURCE "-I${allot_SOURCE_DIR}/tests" LIBRARIES cmocka)
allot_add_fuzzer(machine_code RUNS 500 MAX_BYTES 256 LIBRARIES capstone
    SOURCES tool/wcet/[!f]*.c tool/wcet/flags.c tool/base/array.c)
