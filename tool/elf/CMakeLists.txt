# The reader of programs' ELF files.

pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET GLOBAL libelf libdw)

add_library(allot_elf STATIC program.c source.c)
target_include_directories(allot_elf PUBLIC "${allot_SOURCE_DIR}/tool")
target_compile_definitions(allot_elf PRIVATE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_link_libraries(allot_elf PUBLIC PkgConfig::elfutils PRIVATE allot_tool_base)
allot_strict(allot_elf)
