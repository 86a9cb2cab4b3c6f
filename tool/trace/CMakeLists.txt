# The trace reader, for the tool and the benchmarks.

file(GLOB trace_sources CONFIGURE_DEPENDS *.c)
add_library(allot_trace STATIC ${trace_sources})
# The library's own headers give the layout of a recording.
target_include_directories(allot_trace PUBLIC "${allot_SOURCE_DIR}/tool"
    PRIVATE "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_trace PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
allot_strict(allot_trace)
