# From dump files to findings, for `allot inspect` and the benchmark.

file(GLOB dump_sources CONFIGURE_DEPENDS *.c)
add_library(allot_dump STATIC ${dump_sources})
target_include_directories(allot_dump PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_dump PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_link_libraries(allot_dump PUBLIC allot_elf allot_target32 allot_tool_base)
allot_strict(allot_dump)

# The gdb command looks for the tool beside itself, and then where it is installed.
configure_file(../gdb/allot.py "${allot_BINARY_DIR}/allot-gdb.py" COPYONLY)
