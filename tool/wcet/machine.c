#include "wcet/machine.h"

#include "base/array.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

machine *machine_new(uint32_t masks)
{
    machine *self = array_of_zeros(1, sizeof *self);
    for (uint32_t i = 0; i < FIRST_SLOT; i++) {
        self->values[i] = ANY_VALUE;
        self->values[i].symbol = i < REGISTER_PC ? SYMBOL_OF_R0 + i : NO_SYMBOL;
    }
    self->flags = ANY_FLAGS;
    self->masks = masks;
    self->inherited.is_open = masks != 0;
    return self;
}

static uint32_t value_count(const machine *self)
{
    return FIRST_SLOT + self->slot_count;
}

machine *machine_copy(const machine *original)
{
    machine *copy = array_resize(NULL, 1, sizeof *copy);
    memcpy(copy, original, offsetof(machine, values) + value_count(original) * sizeof(value));
    copy->next = NULL;
    return copy;
}

void machines_free(machine *first)
{
    while (first != NULL) {
        machine *next = first->next;
        free(first);
        first = next;
    }
}

void machine_name(value *location, symbol *next_symbol)
{
    if (location->symbol == NO_SYMBOL && !is_constant(location->number)) {
        location->symbol = (*next_symbol)++;
        location->offset = 0;
    }
}

static void remove_slot(machine *self, uint32_t index)
{
    const uint32_t last = --self->slot_count;
    self->slot_offsets[index] = self->slot_offsets[last];
    self->values[FIRST_SLOT + index] = self->values[FIRST_SLOT + last];
}

void machine_expose_frame(machine *self)
{
    self->is_exposed = true;
    for (uint32_t i = self->slot_count; i-- > 0;) {
        if (!is_bookkeeping(&self->values[FIRST_SLOT + i])) {
            remove_slot(self, i);
        }
    }
}

/// MAX_VALUES if there is none.
static uint32_t index_of_slot(const machine *self, uint32_t offset)
{
    for (uint32_t i = 0; i < self->slot_count; i++) {
        if (self->slot_offsets[i] == offset) {
            return FIRST_SLOT + i;
        }
    }
    return MAX_VALUES;
}

value *machine_slot(machine *self, uint32_t offset)
{
    const uint32_t index = index_of_slot(self, offset);
    return index == MAX_VALUES ? NULL : &self->values[index];
}

void machine_erase(machine *self, uint32_t offset, uint32_t bytes)
{
    for (uint32_t i = self->slot_count; i-- > 0;) {
        if (self->slot_offsets[i] + 3 - offset < bytes + 3) {
            remove_slot(self, i);
        }
    }
}

void machine_store(machine *self, uint32_t offset, const value *word)
{
    // Locals must leave room for what the return depends on.
    const uint32_t room = is_bookkeeping(word) ? MAX_SLOTS : self->is_exposed ? 0 : MAX_SLOTS - 8;
    if (self->slot_count < room) {
        self->slot_offsets[self->slot_count] = offset;
        self->values[FIRST_SLOT + self->slot_count++] = *word;
    }
}

bool machine_assume(machine *self, value subject, number allowed)
{
    if (!number_meet(&subject.number, allowed)) {
        return false;
    }
    for (uint32_t i = 0; i < value_count(self) && subject.symbol != NO_SYMBOL; i++) {
        value *each = &self->values[i];
        if (each->symbol == subject.symbol &&
            !number_meet(&each->number,
                         number_plus(subject.number, each->offset - subject.offset))) {
            return false;
        }
    }
    return true;
}

void machine_spend(machine *self, cost more)
{
    self->spent = cost_sum(self->spent, more);
    self->inherited = stretch_extended(self->inherited, more);
    self->own = stretch_extended(self->own, more);
}

static bool join_stretch(stretch *self, stretch other)
{
    const bool opens = other.is_open && !self->is_open;
    *self = (stretch){self->is_open || other.is_open, cost_max(self->so_far, other.so_far)};
    return opens;
}

static bool join_slots(machine *self, const machine *other, bool widens)
{
    bool has_changed = false;
    for (uint32_t i = self->slot_count; i-- > 0;) {
        const uint32_t index = index_of_slot(other, self->slot_offsets[i]);
        if (index == MAX_VALUES) {
            remove_slot(self, i);
            has_changed = true;
        } else {
            has_changed |= value_join(&self->values[FIRST_SLOT + i], &other->values[index], widens);
        }
    }
    return has_changed;
}

bool machine_join(machine *self, const machine *other, bool widens)
{
    bool has_changed = (other->masks & ~self->masks) != 0 || (other->flags & ~self->flags) != 0;
    self->masks |= other->masks;
    self->flags |= other->flags;
    self->spent = cost_max(self->spent, other->spent);
    self->masked_at = self->own.is_open ? self->masked_at : other->masked_at;
    has_changed |= join_stretch(&self->inherited, other->inherited);
    has_changed |= join_stretch(&self->own, other->own);
    has_changed |= join_slots(self, other, widens);

    bool is_exposed = self->is_exposed || other->is_exposed;
    for (uint32_t i = 0; i < FIRST_SLOT; i++) {
        value *each = &self->values[i];
        const bool pointed = points_into_stack(each) || points_into_stack(&other->values[i]);
        has_changed |= value_join(each, &other->values[i], widens);
        is_exposed |= i < REGISTER_PC && pointed && !points_into_stack(each);
    }
    if (is_exposed) {
        has_changed |= !self->is_exposed;
        machine_expose_frame(self);
    }
    return has_changed;
}

static uint32_t distance_between(const value *a, const value *b)
{
    if (a->table.count != b->table.count || a->is_saved_mask != b->is_saved_mask ||
        is_bookkeeping(a) != is_bookkeeping(b)) {
        return 16;
    }
    if (number_equals(a->number, b->number)) {
        return 0;
    }
    return is_constant(a->number) && is_constant(b->number) ? 4 : 1;
}

uint32_t machine_distance(const machine *a, const machine *b)
{
    const value *stack = &a->values[REGISTER_SP];
    if (a->masks != b->masks || stack->offset != b->values[REGISTER_SP].offset ||
        points_into_stack(stack) != points_into_stack(&b->values[REGISTER_SP])) {
        return DISTANCE_TOO_FAR;
    }
    uint32_t distance = a->flags != b->flags;
    for (uint32_t i = 0; i <= REGISTER_PC; i++) {
        distance += distance_between(&a->values[i], &b->values[i]);
    }
    for (uint32_t i = 0; i < a->slot_count; i++) {
        const uint32_t index = index_of_slot(b, a->slot_offsets[i]);
        distance += index == MAX_VALUES
                        ? 1
                        : distance_between(&a->values[FIRST_SLOT + i], &b->values[index]);
    }
    return distance;
}
