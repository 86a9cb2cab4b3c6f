#include "wcet/code.h"

const code_section *section_holding(const code_map *code, uint32_t address, uint32_t bytes)
{
    const code_section *found = NULL;
    for (size_t i = 0; i < code->section_count; i++) {
        const code_section *section = &code->sections[i];
        if ((uint64_t)(address - section->address) + bytes > section->bytes) {
            continue;
        }
        // Of overlays, nothing says which is loaded.
        if (found != NULL) {
            return NULL;
        }
        found = section;
    }
    return found;
}

bool section_keeps(const code_map *code, const code_section *section, uint32_t address,
                   uint32_t bytes)
{
    for (size_t i = 0; i < code->variable_count; i++) {
        const code_range variable = code->variables[i];
        if (address - variable.address < variable.bytes || variable.address - address < bytes) {
            return false;
        }
    }
    return section->is_constant;
}

uint32_t section_read(const code_section *section, uint32_t address, uint32_t bytes, bool is_signed)
{
    const uint8_t *first = section->contents + (address - section->address);
    uint32_t word = is_signed && first[bytes - 1] >= 0x80 ? UINT32_MAX : 0;
    for (uint32_t i = bytes; i-- > 0;) {
        word = word << 8 | first[i];
    }
    return word;
}

typedef uint32_t address_of_item(const code_map *code, size_t index);

static uint32_t address_of_function(const code_map *code, size_t index)
{
    return address_at(code->functions[index].entry);
}

static uint32_t address_of_mark(const code_map *code, size_t index)
{
    return code->marks[index].address;
}

/// How many of `count` sorted items lie at `address` or below.
static size_t count_up_to(const code_map *code, address_of_item *address_of, size_t count,
                          uint32_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (address_of(code, middle) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool is_code_at(const code_map *code, code_pointer pointer)
{
    const uint32_t address = address_at(pointer);
    const code_section *section = section_holding(code, address, 2);
    if (section == NULL || pointer % 4 == 2) {
        return false;
    }
    const size_t below = count_up_to(code, address_of_mark, code->mark_count, address);
    return below == 0 || code->marks[below - 1].address < section->address ||
           code->marks[below - 1].kind == (set_at(pointer) == SET_THUMB ? 't' : 'a');
}

const code_function *function_around(const code_map *code, code_pointer pointer)
{
    const uint32_t address = address_at(pointer);
    const size_t below = count_up_to(code, address_of_function, code->function_count, address);
    if (below == 0) {
        return NULL;
    }
    const code_function *function = &code->functions[below - 1];
    return function->bytes == 0 || address - address_at(function->entry) < function->bytes
               ? function
               : NULL;
}

const code_function *function_starting_at(const code_map *code, code_pointer pointer)
{
    const code_function *function = function_around(code, pointer);
    return function != NULL && function->entry == pointer ? function : NULL;
}
