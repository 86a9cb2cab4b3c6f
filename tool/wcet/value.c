#include "wcet/value.h"

static bool is_same_table(const table_entry *a, const table_entry *b)
{
    return a->first == b->first && a->addend == b->addend && a->count == b->count &&
           a->stride == b->stride && a->bytes == b->bytes && a->shift == b->shift &&
           a->is_signed == b->is_signed;
}

bool value_join(value *a, const value *b, bool widens)
{
    bool has_changed = false;
    if (!number_equals(a->number, b->number) && !number_equals(a->number, ANY_NUMBER)) {
        const number joined = number_join(a->number, b->number);
        has_changed = !number_equals(joined, a->number);
        a->number = has_changed && widens ? ANY_NUMBER : joined;
    }
    if (a->symbol != NO_SYMBOL && (a->symbol != b->symbol || a->offset != b->offset)) {
        a->symbol = NO_SYMBOL;
        a->offset = 0;
        a->is_saved_stack = a->is_realigned_stack = false;
        has_changed = true;
    }
    if (a->table.count != 0 && !is_same_table(&a->table, &b->table)) {
        a->table = (table_entry){0};
        has_changed = true;
    }
    has_changed |= a->is_saved_mask > b->is_saved_mask || a->is_case_table > b->is_case_table ||
                   a->is_saved_stack > b->is_saved_stack;
    a->is_saved_stack &= b->is_saved_stack;
    a->is_case_table &= b->is_case_table;
    a->is_saved_mask &= b->is_saved_mask;
    return has_changed;
}

value value_plus(const value *a, uint32_t addend)
{
    value sum = *a;
    sum.number = number_plus(a->number, addend);
    sum.offset += a->symbol == NO_SYMBOL ? 0 : addend;
    sum.table.addend += addend;
    sum.is_saved_mask &= addend == 0;
    sum.is_case_table &= addend == 0;
    return sum;
}

value value_add(const value *a, const value *b, bool inverts, number carry)
{
    const number right = inverts ? number_not(b->number) : b->number;
    if (is_constant(carry) && is_constant(right)) {
        return value_plus(a, right.low + carry.low);
    }
    if (is_constant(carry) && is_constant(a->number) && !inverts) {
        return value_plus(b, a->number.low + carry.low);
    }
    if (a->symbol == NO_SYMBOL || a->symbol != b->symbol) {
        return value_of(number_add(a->number, right, carry));
    }
    const number rest =
        inverts ? number_exactly(a->offset + ~b->offset)
                : number_plus(number_shift(a->number, SHIFT_LEFT, 1), b->offset - a->offset);
    return value_of(number_add(rest, number_exactly(0), carry));
}

value value_shift(const value *a, shift_kind kind, uint32_t places)
{
    if (places == 0) {
        return *a;
    }
    value shifted = value_of(number_shift(a->number, kind, places));
    if (kind == SHIFT_LEFT && places < 32U - a->table.shift) {
        shifted.table = a->table;
        shifted.table.shift = (uint8_t)(a->table.shift + places);
        shifted.table.addend <<= places;
    }
    return shifted;
}

static uint32_t choices_in(number a)
{
    const uint32_t steps = a.span / number_stride(a);
    return steps < MAX_CHOICES ? steps + 1 : 0;
}

value value_load(const code_map *code, number address, uint32_t bytes, bool is_signed,
                 bool is_literal)
{
    value loaded = value_of(number_field(ANY_NUMBER, 0, 8 * bytes, is_signed));
    const uint32_t count = choices_in(address);
    const uint32_t stride = number_stride(address);
    const code_section *section = count == 0 || stride > UINT16_MAX
                                      ? NULL
                                      : section_holding(code, address.low, address.span + bytes);
    if (section == NULL ||
        !(is_literal || section_keeps(code, section, address.low, address.span + bytes))) {
        return loaded;
    }
    if (count == 1) {
        return value_of(number_exactly(section_read(section, address.low, bytes, is_signed)));
    }
    loaded.table = (table_entry){.first = address.low,
                                 .count = (uint16_t)count,
                                 .stride = (uint16_t)stride,
                                 .bytes = (uint8_t)bytes,
                                 .is_signed = is_signed};
    return loaded;
}

uint32_t value_choices(const value *a)
{
    return a->table.count != 0 ? a->table.count : choices_in(a->number);
}

uint32_t value_choice(const code_map *code, const value *a, uint32_t index)
{
    const table_entry *table = &a->table;
    if (table->count == 0) {
        return a->number.low + index * number_stride(a->number);
    }
    const uint32_t bytes = (table->count - 1U) * table->stride + table->bytes;
    const uint32_t entry =
        section_read(section_holding(code, table->first, bytes),
                     table->first + index * table->stride, table->bytes, table->is_signed);
    return (entry << table->shift) + table->addend;
}
