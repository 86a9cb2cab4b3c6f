# What `allot record` preloads. It lies beside the tool, or when installed in ../lib/allot.
add_library(allot_record MODULE malloc.c modules.c session.c
    ../../src/trace/init.c ../../src/trace/note.c ../../src/trace/send.c)
set_target_properties(allot_record PROPERTIES OUTPUT_NAME allot-record C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${allot_BINARY_DIR}")
target_include_directories(allot_record PRIVATE
    "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_record PRIVATE _GNU_SOURCE)
target_compile_options(allot_record PRIVATE -fno-builtin-malloc -fno-builtin-calloc)
# Bound at once, so that no call enters the loader.
target_link_options(allot_record PRIVATE -Wl,-z,now)
allot_strict(allot_record)
add_dependencies(allot_tool allot_record)
