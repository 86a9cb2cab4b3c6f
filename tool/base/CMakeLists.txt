# What every part of the tool may use.

add_library(allot_tool_base STATIC array.c output_file.c text_file.c)
target_include_directories(allot_tool_base PUBLIC "${allot_SOURCE_DIR}/tool")
target_compile_definitions(allot_tool_base PRIVATE _POSIX_C_SOURCE=200809L)
allot_strict(allot_tool_base)
