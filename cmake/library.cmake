# The freestanding library. Tests and the tool build it again in other configurations.

file(GLOB ALLOT_SOURCES CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/src/*/*.c")

set(ALLOT_WARNINGS
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wcast-qual -Wcast-align
    -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wvla -Wformat=2 -Wwrite-strings
    -Wdouble-promotion -Wswitch-enum -Wredundant-decls)

# Strict warnings, for the source but not the tests.
function(allot_strict target)
    if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE ${ALLOT_WARNINGS}
            $<$<BOOL:${ALLOT_WERROR}>:-Werror> $<$<BOOL:${ALLOT_ANALYZE}>:-fanalyzer>)
    endif()
endfunction()

# allot_add_library(NAME [DEFINITIONS ...] [OPTIONS ...]): both lists reach the library's users too.
function(allot_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEFINITIONS;OPTIONS")
    add_library(${name} STATIC ${ALLOT_SOURCES})
    target_include_directories(${name}
        PUBLIC "${allot_SOURCE_DIR}/include"
        PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
    target_compile_definitions(${name} PUBLIC ${arg_DEFINITIONS})
    target_compile_options(${name} PUBLIC ${arg_OPTIONS})
    target_link_options(${name} PUBLIC ${arg_OPTIONS})
    allot_strict(${name})
    # clang-tidy runs once for each compile command of a file. A build with code that `allot` lacks
    # turns this back on.
    if(NOT name STREQUAL "allot")
        set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endfunction()
