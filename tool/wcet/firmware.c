#include "wcet/firmware.h"

#include "base/array.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static const exclusion well_known[] = {
    {"allot_on_fault", ROLE_FAULT_HANDLER},
    {"allot_on_out_of_memory", ROLE_HOOK},
    {"allot_on_report", ROLE_HOOK},
    {"allot_current_owner", ROLE_HOOK},
    {"vApplicationMallocFailedHook", ROLE_HOOK},
    {"__gnu_thumb1_case_sqi", ROLE_SWITCH_HELPER},
    {"__gnu_thumb1_case_uqi", ROLE_SWITCH_HELPER},
    {"__gnu_thumb1_case_shi", ROLE_SWITCH_HELPER},
    {"__gnu_thumb1_case_uhi", ROLE_SWITCH_HELPER},
    {"__gnu_thumb1_case_si", ROLE_SWITCH_HELPER},
};

static function_role role_among(const code_function *function, const exclusion *list, size_t count)
{
    // A piece that the compiler split off must count towards the bound of the function itself.
    if (strstr(function->raw_name, ".part") != NULL ||
        strstr(function->raw_name, ".cold") != NULL) {
        return ROLE_ORDINARY;
    }
    for (size_t i = 0; i < count; i++) {
        if (elf_name_is_version_of(function->raw_name, list[i].name)) {
            return list[i].role;
        }
    }
    return ROLE_ORDINARY;
}

/// The user's word holds for all of a function's `count` names. A hook that merely shares its
/// address, as when the linker folds equal functions, cannot be told from the other, and counts.
static void assign_role(code_function *names, size_t count, const exclusion *exclusions,
                        size_t exclusion_count)
{
    const size_t known_count = sizeof well_known / sizeof well_known[0];
    function_role known = role_among(&names[0], well_known, known_count);
    function_role asked = ROLE_ORDINARY;
    for (size_t i = 0; i < count; i++) {
        known = role_among(&names[i], well_known, known_count) == known ? known : ROLE_ORDINARY;
        asked = asked != ROLE_ORDINARY ? asked : role_among(&names[i], exclusions, exclusion_count);
    }
    for (size_t i = 0; i < count; i++) {
        names[i].role = asked != ROLE_ORDINARY ? asked : known;
    }
}

static int compare_functions(const void *left, const void *right)
{
    const code_function *a = left;
    const code_function *b = right;
    if (a->entry != b->entry) {
        return ORDER(a->entry, b->entry);
    }
    return a->bytes != b->bytes ? ORDER(a->bytes, b->bytes) : strcmp(a->raw_name, b->raw_name);
}

/// Where an empty stretch of data meets code, the code comes last, and so holds.
static int compare_marks(const void *left, const void *right)
{
    const code_mark *a = left;
    const code_mark *b = right;
    return a->address != b->address ? ORDER(a->address, b->address)
                                    : ORDER(a->kind != 'd', b->kind != 'd');
}

static bool is_mapping_symbol(const char *name)
{
    return name[0] == '$' && (name[1] == 'a' || name[1] == 't' || name[1] == 'd') &&
           (name[2] == '\0' || name[2] == '.');
}

static void map_symbols(const elf_program *program, code_map *code)
{
    const size_t count = elf_symbol_count(program);
    code->functions = array_of_zeros(count, sizeof *code->functions);
    code->marks = array_of_zeros(count, sizeof *code->marks);
    for (size_t i = 0; i < count; i++) {
        const elf_symbol *symbol = elf_symbol_at(program, i);
        const uint32_t address = (uint32_t)symbol->address;
        if (symbol->is_function) {
            code->functions[code->function_count++] =
                (code_function){symbol->raw_name, address | symbol->is_thumb,
                                (uint32_t)symbol->bytes, ROLE_ORDINARY};
        } else if (is_mapping_symbol(symbol->raw_name) && symbol->is_in_memory) {
            code->marks[code->mark_count++] = (code_mark){address, symbol->raw_name[1]};
        }
    }
    qsort(code->functions, code->function_count, sizeof *code->functions, compare_functions);
    qsort(code->marks, code->mark_count, sizeof *code->marks, compare_marks);
}

/// A program that runs in RAM may have its variables in .text. Nothing tells them from constants.
static void map_variables(const elf_program *program, elf_section text, code_map *code)
{
    for (size_t i = 0; i < elf_symbol_count(program); i++) {
        const elf_symbol *symbol = elf_symbol_at(program, i);
        if (!symbol->is_function && symbol->bytes != 0 && symbol->is_in_memory &&
            symbol->address - text.address < text.bytes) {
            APPEND(code->variables, code->variable_count,
                   (code_range){(uint32_t)symbol->address, (uint32_t)symbol->bytes});
        }
    }
}

const char *firmware_map(const elf_program *program, const exclusion *exclusions,
                         size_t exclusion_count, code_map *code)
{
    *code = (code_map){0};
    const elf_target target = elf_program_target(program);
    if (target.machine != EM_ARM || target.pointer_bytes != 4) {
        return "not a program for 32-bit Arm";
    }
    if (target.is_big_endian) {
        return "big-endian code is not supported";
    }
    for (size_t i = 0; i < elf_section_count(program); i++) {
        const elf_section section = elf_section_at(program, i);
        if (section.contents != NULL) {
            APPEND(code->sections, code->section_count,
                   (code_section){(uint32_t)section.address, (uint32_t)section.bytes,
                                  section.contents, section.is_constant});
        }
        if (section.may_hide_variables) {
            map_variables(program, section, code);
        }
    }
    if (code->section_count == 0) {
        return "it holds no code: give the program itself, not its debugging information";
    }
    map_symbols(program, code);
    for (size_t first = 0, end = 0; first < code->function_count; first = end) {
        while (end < code->function_count &&
               code->functions[end].entry == code->functions[first].entry) {
            end++;
        }
        assign_role(&code->functions[first], end - first, exclusions, exclusion_count);
    }
    return code->function_count == 0 ? "it names no functions: give a file that is not stripped"
                                     : NULL;
}

void firmware_release(code_map *code)
{
    free(code->sections);
    free(code->functions);
    free(code->marks);
    free(code->variables);
}
