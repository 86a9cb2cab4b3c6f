/// A firmware as the analysis sees it: its bytes, its functions, and which bytes are code.
#ifndef ALLOT_TOOL_WCET_CODE_H
#define ALLOT_TOOL_WCET_CODE_H

#include "wcet/cycles.h"

#include <stddef.h>

/// An instruction's address, plus one in Thumb state, as in a pointer to a function.
typedef uint32_t code_pointer;

static inline uint32_t address_at(code_pointer pointer)
{
    return pointer & ~1U;
}

static inline instruction_set set_at(code_pointer pointer)
{
    return pointer % 2 != 0 ? SET_THUMB : SET_ARM;
}

typedef struct code_section {
    uint32_t address;
    uint32_t bytes;
    const uint8_t *contents;
    bool is_constant;
} code_section;

typedef enum function_role {
    ROLE_ORDINARY,
    ROLE_FAULT_HANDLER, ///< Paths into it are left out.
    ROLE_HOOK,          ///< Counted as if it were empty.
    ROLE_SWITCH_HELPER, ///< Returns to a place from the table that follows its call.
} function_role;

typedef struct code_function {
    const char *raw_name;
    code_pointer entry;
    uint32_t bytes; ///< 0 if unknown: it then reaches to the next.
    function_role role;
} code_function;

/// A mapping symbol, which says what lies from `address` to the next one in its section.
typedef struct code_mark {
    uint32_t address;
    char kind; ///< 'a' for Arm code, 't' for Thumb, 'd' for data.
} code_mark;

typedef struct code_range {
    uint32_t address;
    uint32_t bytes;
} code_range;

typedef struct code_map {
    code_section *sections;
    size_t section_count;
    code_function *functions; ///< By address. Aliases have the same role, and the longest is last.
    size_t function_count;
    code_mark *marks; ///< By address.
    size_t mark_count;
    code_range *variables; ///< Objects that may change, although their section counts as constant.
    size_t variable_count;
} code_map;

/// The section that holds all of the `bytes` at `address`, or NULL.
const code_section *section_holding(const code_map *code, uint32_t address, uint32_t bytes);

/// Whether the `bytes` at `address`, which `section` holds, stay as the file has them.
bool section_keeps(const code_map *code, const code_section *section, uint32_t address,
                   uint32_t bytes);

/// The number of 1, 2 or 4 `bytes` at `address`, which `section` holds.
uint32_t section_read(const code_section *section, uint32_t address, uint32_t bytes,
                      bool is_signed);

/// False outside the sections, and where a mapping symbol says data or the other instruction set.
bool is_code_at(const code_map *code, code_pointer pointer);

/// Both give NULL if there is none.
const code_function *function_around(const code_map *code, code_pointer pointer);
const code_function *function_starting_at(const code_map *code, code_pointer pointer);

#endif
