#include "elf/source.h"

#include "elf/internal.h"

#include <dwarf.h>
#include <string.h>

enum {
    MAX_DEPTH = 64
};

/// The functions around an instruction, from the one that holds it to the innermost inlined one.
typedef struct function_nest {
    Dwarf_Die unit;
    bool is_static;
    const char *names[MAX_DEPTH];
    size_t count;
} function_nest;

/// Linkers give address 0 to the functions that they discard, where firmware has real code too. So
/// a function counts only if the range that holds `pc` starts where the symbol does.
static bool is_function_at(Dwarf_Die *die, Dwarf_Addr start, Dwarf_Addr pc)
{
    Dwarf_Addr base = 0;
    Dwarf_Addr low = 0;
    Dwarf_Addr high = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &low, &high)) > 0;) {
        if (low == start && pc < high) {
            return true;
        }
    }
    return false;
}

/// Searches `unit` and its namespaces.
static bool find_function(Dwarf_Die *unit, Dwarf_Addr start, Dwarf_Addr pc, Dwarf_Die *function)
{
    Dwarf_Die path[MAX_DEPTH];
    for (size_t depth = dwarf_child(unit, &path[0]) == 0; depth > 0;) {
        *function = path[depth - 1];
        const int tag = dwarf_tag(function);
        if (tag == DW_TAG_subprogram && is_function_at(function, start, pc)) {
            return true;
        }
        depth -= dwarf_siblingof(function, &path[depth - 1]) != 0;
        if (tag == DW_TAG_namespace && depth < MAX_DEPTH) {
            depth += dwarf_child(function, &path[depth]) == 0;
        }
    }
    return false;
}

/// Moves `*scope` to its child that holds `pc`.
static bool enter_scope(Dwarf_Die *scope, Dwarf_Addr pc)
{
    for (int end = dwarf_child(scope, scope); end == 0; end = dwarf_siblingof(scope, scope)) {
        if (dwarf_haspc(scope, pc) == 1) {
            return true;
        }
    }
    return false;
}

static function_nest nest_at(const elf_program *program, const elf_symbol *symbol, Dwarf_Addr pc)
{
    function_nest nest = {0};
    Dwarf_Die scope;
    // Clang leaves out the table that dwarf_addrdie needs.
    Dwarf_CU *unit = NULL;
    do {
        if (dwarf_get_units(program->dwarf, unit, &unit, NULL, NULL, &nest.unit, NULL) != 0) {
            return nest;
        }
    } while (dwarf_haspc(&nest.unit, pc) != 1 ||
             !find_function(&nest.unit, symbol->address - program->bias, pc, &scope));
    nest.is_static = !dwarf_hasattr_integrate(&scope, DW_AT_external);
    do {
        const char *name = dwarf_tag(&scope) == DW_TAG_lexical_block ? NULL : dwarf_diename(&scope);
        if (name != NULL) {
            nest.names[nest.count++] = name;
        }
    } while (nest.count < MAX_DEPTH && enter_scope(&scope, pc));
    return nest;
}

source_place elf_place_of(const elf_program *program, uint64_t address)
{
    source_place place = {0};
    const elf_symbol *symbol = elf_symbol_around(program, address);
    if (symbol == NULL || !symbol->is_function) {
        return place;
    }
    function_nest nest = nest_at(program, symbol, address - program->bias);
    if (nest.count == 0) {
        place.function = elf_name_of(symbol->raw_name);
        return place;
    }
    place.function = elf_name_of(nest.names[nest.count - 1]);
    if (nest.count > 1) {
        place.inlined_into = elf_name_of(nest.names[0]);
    }
    Dwarf_Line *row = dwarf_getsrc_die(&nest.unit, address - program->bias);
    const char *path = dwarf_linesrc(row, NULL, NULL);
    int line = 0;
    if (path != NULL && dwarf_lineno(row, &line) == 0) {
        for (const char *at = path; *at != '\0'; at++) {
            path = *at == '/' || *at == '\\' ? at + 1 : path;
        }
        place.file = elf_name_of(path);
        place.line = (uint32_t)line;
    }
    return place;
}

source_place elf_place_of_call(const elf_program *program, uint64_t return_address)
{
    const uint64_t thumb_bit = program->header.e_machine == EM_ARM;
    return elf_place_of(program, (return_address & ~thumb_bit) - 1);
}

bool elf_follows_call(const elf_program *program, uint64_t address)
{
    if (program->header.e_machine != EM_ARM || address % 2 == 0) {
        const elf_symbol *symbol = elf_symbol_around(program, address - 1);
        return symbol != NULL && symbol->is_function;
    }
    // BL or BLX to a label takes both halfwords before it, and BLX to a register the second.
    uint64_t code = 0;
    return elf_read_number(program, address - 5, 4, &code) &&
           ((code & 0xC000F800) == 0xC000F000 || (code & 0xFF870000) == 0x47800000);
}

/// After link-time optimisation, a unit is no source file.
static bool file_defines(Dwarf_Die die, bool (*matches)(const char *name))
{
    const char *file = dwarf_diename(&die);
    if (file == NULL || strcmp(file, "<artificial>") == 0) {
        return false;
    }
    for (int end = dwarf_child(&die, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
        const bool is_defined = dwarf_tag(&die) == DW_TAG_subprogram &&
                                dwarf_hasattr(&die, DW_AT_external) &&
                                !dwarf_hasattr(&die, DW_AT_declaration);
        const char *name = is_defined ? dwarf_diename(&die) : NULL;
        if (name != NULL && matches(name)) {
            return true;
        }
    }
    return false;
}

bool elf_is_within(const elf_program *program, uint64_t address, bool (*matches)(const char *name))
{
    const elf_symbol *symbol = elf_symbol_around(program, address);
    if (symbol == NULL) {
        return false;
    }
    const function_nest nest = nest_at(program, symbol, address - program->bias);
    for (size_t i = 0; i < nest.count; i++) {
        if (matches(nest.names[i])) {
            return true;
        }
    }
    return matches(symbol->raw_name) || (nest.is_static && file_defines(nest.unit, matches));
}

bool elf_constant_named(const elf_program *program, const char *name, uint64_t *value)
{
    const elf_symbol *symbol = elf_symbol_named(program, name, NULL);
    if (symbol != NULL && symbol->bytes - 1 < sizeof *value) {
        return elf_read_number(program, symbol->address, (size_t)symbol->bytes, value);
    }
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(program->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;) {
        for (int end = dwarf_child(&die, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
            const char *own = dwarf_tag(&die) == DW_TAG_variable ? dwarf_diename(&die) : NULL;
            Dwarf_Attribute attribute;
            if (own != NULL && strcmp(own, name) == 0 &&
                dwarf_formudata(dwarf_attr(&die, DW_AT_const_value, &attribute), value) == 0) {
                return true;
            }
        }
    }
    return false;
}
