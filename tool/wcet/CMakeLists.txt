# Bounds on time and stack from machine code, for `allot wcet`. The emulator shares the cycle model.

pkg_check_modules(capstone REQUIRED IMPORTED_TARGET GLOBAL capstone)

add_library(allot_cycles STATIC cycles.c)
target_include_directories(allot_cycles PUBLIC "${allot_SOURCE_DIR}/tool")
target_link_libraries(allot_cycles PUBLIC PkgConfig::capstone)
allot_strict(allot_cycles)

file(GLOB wcet_sources CONFIGURE_DEPENDS *.c)
list(FILTER wcet_sources EXCLUDE REGEX "/cycles\\.c$")
add_library(allot_wcet STATIC ${wcet_sources})
target_link_libraries(allot_wcet PUBLIC allot_cycles allot_elf allot_tool_base)
allot_strict(allot_wcet)

# The analyser loses the members of a struct that the optimiser has taken apart and copied as bytes.
set_source_files_properties(execute.c PROPERTIES
    COMPILE_OPTIONS $<$<BOOL:${ALLOT_ANALYZE}>:-Wno-analyzer-use-of-uninitialized-value>)
