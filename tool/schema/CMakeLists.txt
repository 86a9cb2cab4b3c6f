# The schema compiler, for the tool and the tests.

add_library(allot_schema STATIC calls.c compile.c defaults.c emitter.c header.c index.c names.c
    parse.c source.c tables.c tokens.c)
target_include_directories(allot_schema PUBLIC "${allot_SOURCE_DIR}/tool" "${allot_SOURCE_DIR}/include")
target_compile_definitions(allot_schema PUBLIC _POSIX_C_SOURCE=200809L)
allot_strict(allot_schema)
