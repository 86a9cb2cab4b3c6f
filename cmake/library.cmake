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

# Compiles each module as one file. base/ stays apart, since in plain C a program replaces a hook by
# keeping its object out of the link.
function(allot_join_modules target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS ALLOT_SOURCES)
        string(REGEX REPLACE ".*/([^/]+)/[^/]+$" "\\1" module "${source}")
        if(NOT module STREQUAL "base")
            set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${module})
        endif()
    endforeach()
endfunction()

# allot_add_library(NAME [JOINED] [DEFINITIONS ...] [OPTIONS ...]): both lists reach the library's
# users too. JOINED builds faster, but a program then links whole modules.
function(allot_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "JOINED" "" "DEFINITIONS;OPTIONS")
    add_library(${name} STATIC ${ALLOT_SOURCES})
    target_include_directories(${name}
        PUBLIC "${allot_SOURCE_DIR}/include"
        PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
    target_compile_definitions(${name} PUBLIC ${arg_DEFINITIONS})
    target_compile_options(${name} PUBLIC ${arg_OPTIONS})
    target_link_options(${name} PUBLIC ${arg_OPTIONS})
    allot_strict(${name})
    if(arg_JOINED)
        allot_join_modules(${name})
    endif()
    # clang-tidy runs once for each compile command of a file. A build with code that `allot` lacks
    # turns this back on.
    if(NOT name STREQUAL "allot")
        set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endfunction()
