# The library, built for each target whose placement differs: see build.c.

set(sources ${ALLOT_SOURCES})
list(FILTER sources EXCLUDE REGEX "/src/(collector|counted|store)/[^/]+$") # No trace runs on these.
list(TRANSFORM sources REPLACE ".+" "#include \"\\0\" // NOLINT(bugprone-suspicious-include)\n"
    OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
file(CONFIGURE OUTPUT library_sources.h CONTENT "${includes}" @ONLY)

add_library(allot_engines STATIC hole_tree.c)
target_link_libraries(allot_engines PRIVATE allot_tool_base)
allot_strict(allot_engines)

function(allot_add_engine alignment checks)
    set(name allot_engine_${alignment}_${checks})
    add_library(${name} OBJECT build.c)
    target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" "${allot_SOURCE_DIR}"
        "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}/tool")
    target_compile_definitions(${name} PRIVATE ALLOT_ALIGNMENT=${alignment} ALLOT_CHECKS=${checks}
        ALLOT_SANITIZER=0 THIS_BUILD=engine_${alignment}_${checks}
        $<$<EQUAL:${checks},2>:ALLOT_GUARD_FILLS=0>)
    target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:GNU>:-fwhole-program>)
    target_sources(allot_engines PRIVATE $<TARGET_OBJECTS:${name}>)
    if(name STREQUAL "allot_engine_8_0")
        target_compile_options(${name} PRIVATE -O2 -g1 ${ALLOT_WARNINGS}
            $<$<BOOL:${ALLOT_WERROR}>:-Werror>)
    else()
        # Rarer targets are built for size, in a fraction of the time, and are not analysed again.
        # A Linux program's recording is aligned to 16, and may be very long.
        target_compile_options(${name} PRIVATE $<IF:$<STREQUAL:${alignment}_${checks},16_0>,-O2,-Os> -g0)
        set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endfunction()

foreach(alignment IN ITEMS 4 8 16 32 64)
    allot_add_engine(${alignment} 0)
    allot_add_engine(${alignment} 2)
endforeach()
