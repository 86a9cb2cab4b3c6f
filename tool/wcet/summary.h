/// What one call of a function may do, as worked out once and used by each caller.
#ifndef ALLOT_TOOL_WCET_SUMMARY_H
#define ALLOT_TOOL_WCET_SUMMARY_H

#include "wcet/bounds.h"
#include "wcet/machine.h"

enum {
    REGISTER_ARGUMENTS = 4,
    STACK_ARGUMENTS = 8,
    /// After the registers and the words on the stack.
    ARGUMENT_LR = REGISTER_ARGUMENTS + STACK_ARGUMENTS,
    ARGUMENTS,
};

/// All that a summary depends on. It is compared as bytes, so it has no padding.
typedef struct call_context {
    code_pointer entry;
    uint32_t follows_masks;
    uint32_t masks;
    uint32_t saved_masks; ///< A bit for each argument that is one.
    number arguments[ARGUMENTS];
} call_context;

typedef struct summary {
    call_context context;
    machine *exits; ///< A list of the states in which it returns.
    uint64_t stack_bytes;
    /// Open if it may end the caller's stretch: the longest before it does.
    stretch until_unmasked;
    cost longest_masked; ///< Of the stretches that it both begins and ends.
    uint32_t unbounded;
    bool writes_masks;
    bool writes_above_frame;
    uint64_t steps; ///< What it took to work out.

    remark *remarks; ///< Its own.
    size_t remark_count;
    struct summary **callees;
    size_t callee_count;
    uint64_t visit; ///< The last that listed it.
} summary;

enum {
    MAX_CALL_DEPTH = 200
};

struct analysis {
    const code_map *code;
    arm_decoder decoder;
    void *summaries; ///< For tsearch.
    code_pointer active[MAX_CALL_DEPTH];
    size_t depth;
    uint64_t visits;
};

/// With nothing known of the arguments.
call_context context_of(code_pointer entry, bool follows_masks);

/// The function must not be active, and the depth must be below the limit.
summary *summary_for(analysis *self, const call_context *context);

void summary_note(summary *self, remark note);

/// Forgets all but the context.
void summary_clear(summary *self);

#endif
