/// From addresses to functions and lines, through a program's debugging information.
#ifndef ALLOT_TOOL_ELF_SOURCE_H
#define ALLOT_TOOL_ELF_SOURCE_H

#include "elf/program.h"

/// What is not known is empty, or 0.
typedef struct source_place {
    elf_name function; ///< The innermost, where functions were inlined.
    elf_name file;     ///< Without its directories.
    uint32_t line;
    elf_name inlined_into; ///< The function that holds the code, if that is another.
} source_place;

/// The instruction at `address`. Without debugging information it gives the function alone.
source_place elf_place_of(const elf_program *program, uint64_t address);

/// The call that returns to `return_address`, which may have the Thumb bit set.
source_place elf_place_of_call(const elf_program *program, uint64_t return_address);

/// Whether a call can return to `address`. Only Thumb code is read: elsewhere any function will do.
bool elf_follows_call(const elf_program *program, uint64_t address);

/// Whether the instruction at `address` is of a function that `matches`, inlined or not, or of a
/// static function in the same source file as one.
bool elf_is_within(const elf_program *program, uint64_t address, bool (*matches)(const char *name));

/// The value of a `static const` integer, which the compiler may have given no storage.
bool elf_constant_named(const elf_program *program, const char *name, uint64_t *value);

#endif
