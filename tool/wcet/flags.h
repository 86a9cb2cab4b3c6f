/// The condition flags: what an instruction may set them to, and what a branch on them reveals.
#ifndef ALLOT_TOOL_WCET_FLAGS_H
#define ALLOT_TOOL_WCET_FLAGS_H

#include "wcet/machine.h"

/// Within 0 and 1.
number flags_carry(const machine *self);

void flags_forget(machine *self);

/// After a logical operation, which leaves V as it is.
void flags_set_by_logic(machine *self, const value *result, number carry);

/// After value_add.
void flags_set_by_sum(machine *self, const value *result, const value *left, const value *right,
                      bool inverts, number carry);

/// Takes it that `when` holds. False if it cannot.
bool flags_assume(machine *self, condition when);

#endif
