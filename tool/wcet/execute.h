/// What an instruction does to the registers, the flags and the stack frame.
#ifndef ALLOT_TOOL_WCET_EXECUTE_H
#define ALLOT_TOOL_WCET_EXECUTE_H

#include "wcet/machine.h"

typedef struct execution {
    const code_map *code;
    symbol next_symbol;
    bool follows_masks;      ///< If not, a machine's `masks` stay 0, and read as unknown.
    bool is_repeating;       ///< In a loop, after its first turn.
    bool writes_above_frame; ///< Set by a store to the caller's part of the stack.
} execution;

/// Takes it that the condition of `next` holds, or that it fails. False if it cannot.
bool assume_condition(execution *run, machine *self, const instruction *next, bool holds);

/// Runs `next`, whatever its condition. A jump or a call leaves its target in the PC.
void execute(execution *run, machine *self, const instruction *next);

#endif
