/// The state of the core at one instruction, for a set of paths from a function's entry.
///
/// Of memory, only the function's own stack frame is followed. Once an address within it may be
/// known elsewhere, the frame is exposed, and keeps only bookkeeping.
#ifndef ALLOT_TOOL_WCET_MACHINE_H
#define ALLOT_TOOL_WCET_MACHINE_H

#include "wcet/value.h"

enum {
    MAX_SLOTS = 32,

    // A machine's values start with the registers.
    FLAGS_RESULT = REGISTER_PC + 1, ///< What N and Z describe.
    FLAGS_LEFT,                     ///< The operands, if a subtraction set all the flags.
    FLAGS_RIGHT,
    FIRST_SLOT,
    MAX_VALUES = FIRST_SLOT + MAX_SLOTS,

    ANY_FLAGS = 0xFFFF,
};

/// A time for which interrupts may have been masked, and may still be.
typedef struct stretch {
    bool is_open;
    cost so_far;
} stretch;

static inline stretch stretch_extended(stretch a, cost more)
{
    return a.is_open ? (stretch){true, cost_sum(a.so_far, more)} : a;
}

typedef struct machine {
    struct machine *next; ///< For whoever keeps a list.
    cost spent;
    stretch inherited;  ///< Open since the entry.
    stretch own;        ///< Opened since.
    uint32_t masked_at; ///< The address at which `own` was opened, on one of the paths.
    uint32_t masks;     ///< Those that may be set.
    uint32_t flags;     ///< Bit number NZCV is set if the flags may be NZCV.
    bool is_exposed;
    uint32_t slot_count;
    uint32_t slot_offsets[MAX_SLOTS]; ///< From the stack pointer on entry.
    value values[MAX_VALUES];
} machine;

/// On entry to a function, with nothing known but that only `masks` may be set. Release any
/// machine with free.
machine *machine_new(uint32_t masks);

machine *machine_copy(const machine *original);

/// Releases a list.
void machines_free(machine *first);

/// Gives `*location` a symbol if it needs one, so that what is learnt of a copy holds for it too.
void machine_name(value *location, symbol *next_symbol);

void machine_expose_frame(machine *self);

/// The word at `offset` from the stack pointer on entry, or NULL if nothing is known of it.
value *machine_slot(machine *self, uint32_t offset);

/// Forgets the slots that overlap the `bytes` at `offset`.
void machine_erase(machine *self, uint32_t offset, uint32_t bytes);

/// Remembers a word that has been erased, if there is room and it will stay put.
void machine_store(machine *self, uint32_t offset, const value *word);

/// Takes it that `subject`, and so whatever shares its symbol, is within `allowed`. False if it
/// cannot be.
bool machine_assume(machine *self, value subject, number allowed);

void machine_spend(machine *self, cost more);

/// Makes `*self` cover the paths of `other` too: see value_join. Returns whether anything changed
/// but costs.
bool machine_join(machine *self, const machine *other, bool widens);

enum {
    /// From here up, a join would lose the stack pointer or a mask.
    DISTANCE_TOO_FAR = 1000
};

/// How much a join would forget. 0 if it is next to nothing.
uint32_t machine_distance(const machine *a, const machine *b);

#endif
