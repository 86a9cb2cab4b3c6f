/// From an ELF file to a code_map.
#ifndef ALLOT_TOOL_WCET_FIRMWARE_H
#define ALLOT_TOOL_WCET_FIRMWARE_H

#include "elf/program.h"
#include "wcet/code.h"

/// A function that the user wants left out, besides Allot's own hooks.
typedef struct exclusion {
    const char *name;
    function_role role;
} exclusion;

/// Returns NULL, or a phrase that says why `program` cannot be analysed. Either way `*code` must be
/// released, before `program` is closed.
const char *firmware_map(const elf_program *program, const exclusion *exclusions,
                         size_t exclusion_count, code_map *code);

void firmware_release(code_map *code);

#endif
