/// A program's ELF file: its sections and symbols. source.h turns addresses into lines.
///
/// Addresses are those of the running program, without the Thumb bit.
#ifndef ALLOT_TOOL_ELF_PROGRAM_H
#define ALLOT_TOOL_ELF_PROGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct elf_program elf_program;

/// A name from the file, cut to fit, with each byte that is not printable ASCII written as \xNN.
typedef struct elf_name {
    char text[160];
} elf_name;

elf_name elf_name_of(const char *raw);

/// Whether `raw` is `name`, perhaps with a compiler's suffix such as `.constprop.0`.
bool elf_name_is_version_of(const char *raw, const char *name);

/// Returns NULL, and sets `*problem` to a phrase that says why, unless `path` is a linked program.
elf_program *elf_program_open(const char *path, const char **problem);

/// NULL is ignored.
void elf_program_close(elf_program *program);

typedef struct elf_target {
    uint16_t machine; ///< An EM_ value.
    uint32_t pointer_bytes;
    bool is_big_endian;
    bool is_relocatable; ///< Position-independent: see elf_program_move.
} elf_target;

elf_target elf_program_target(const elf_program *program);

/// Says where a position-independent program was loaded, by the address of its entry point.
void elf_program_move(elf_program *program, uint64_t entry);

/// A section that takes memory when the program runs.
typedef struct elf_section {
    uint64_t address;
    uint64_t bytes;
    const uint8_t *contents; ///< NULL if the file has none, as for .bss.
    bool is_variable;        ///< The program may store in it.
    bool is_constant;        ///< Not even a loader does.
    bool may_hide_variables; ///< A .text in writable memory. It counts as constant all the same.
} elf_section;

size_t elf_section_count(const elf_program *program);
elf_section elf_section_at(const elf_program *program, size_t index);

/// The little-endian number of `bytes`, at most 8, that the file has for `address`.
bool elf_read_number(const elf_program *program, uint64_t address, size_t bytes, uint64_t *number);

typedef struct elf_symbol {
    const char *raw_name; ///< Show it only through elf_name_of.
    uint64_t address;
    uint64_t bytes;
    size_t place; ///< In the symbol table, where those of one source file lie together.
    bool is_function;
    bool is_in_memory; ///< Not in a section that stays in the file, as debugging information does.
    bool is_thumb;     ///< An Arm function that starts in Thumb state.
} elf_symbol;

size_t elf_symbol_count(const elf_program *program);
const elf_symbol *elf_symbol_at(const elf_program *program, size_t index);

/// The symbol called `name` or a version of it. Of several statics, it is the one nearest in the
/// table to `near`, which may be NULL. NULL if there is none.
const elf_symbol *elf_symbol_named(const elf_program *program, const char *name,
                                   const elf_symbol *near);

/// The last function or object that starts at `address` or below, or NULL.
const elf_symbol *elf_symbol_below(const elf_program *program, uint64_t address);

/// The function or object that holds `address`, or NULL.
const elf_symbol *elf_symbol_around(const elf_program *program, uint64_t address);

#endif
