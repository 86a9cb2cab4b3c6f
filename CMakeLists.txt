cmake_minimum_required(VERSION 3.21)
project(allot VERSION 0.1.0 LANGUAGES C)

# As part of another project, only the library is built, and it needs only a C compiler.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
    set(on_host ON)
else()
    set(on_host OFF)
endif()
option(ALLOT_BUILD_TOOL "Build the allot command" ${on_host})
option(ALLOT_BUILD_TESTS "Build the tests" OFF)
option(ALLOT_BUILD_BENCH "Build the benchmarks" OFF)
option(ALLOT_WERROR "Treat warnings as errors" OFF)
option(ALLOT_ANALYZE "Run GCC's static analyser on the source" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)

# Line numbers are enough for a backtrace, and take a third less time. Debug builds keep the rest.
if(ALLOT_BUILD_TESTS)
    add_compile_options($<$<CONFIG:RelWithDebInfo>:-g1>)
    add_link_options($<$<CONFIG:RelWithDebInfo>:-g1>)
endif()

include(cmake/library.cmake)
include(cmake/dist.cmake)

allot_add_library(allot)
add_library(allot::allot ALIAS allot)

if(ALLOT_BUILD_TESTS)
    enable_testing()
    file(WRITE "${allot_BINARY_DIR}/CTestConfiguration.ini" "TimeOut: 150\n") # Seconds, for each test.
    include(cmake/firmware.cmake)
endif()
if(ALLOT_BUILD_TOOL)
    add_subdirectory(tool)
endif()
if(ALLOT_BUILD_BENCH)
    add_subdirectory(bench)
endif()
if(ALLOT_BUILD_TESTS)
    add_subdirectory(tests)
endif()
