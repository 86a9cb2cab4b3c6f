# The trace reader, for the tool and the benchmarks.

add_library(allot_trace STATIC builder.c error.c id_map.c input.c
    lines.c log_line.c mtrace.c site_names.c syntax.c text.c trace.c)
target_include_directories(allot_trace PUBLIC "${allot_SOURCE_DIR}/tool")
target_compile_definitions(allot_trace PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
# Recordings, whose layout the library's own headers give.
target_sources(allot_trace PRIVATE recording.c recording_events.c recording_run.c recording_state.c)
target_include_directories(allot_trace PRIVATE
    "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
allot_strict(allot_trace)
