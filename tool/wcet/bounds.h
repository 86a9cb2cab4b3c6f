/// Upper bounds on a function's time, stack and masked time, from its machine code.
/// docs/wcet.md has the method and what it assumes.
#ifndef ALLOT_TOOL_WCET_BOUNDS_H
#define ALLOT_TOOL_WCET_BOUNDS_H

#include "wcet/code.h"

/// As bits.
enum {
    FIGURE_TIME = 1,
    FIGURE_STACK = 2,
    FIGURE_MASKED = 4,
    ALL_FIGURES = 7,
};

typedef enum remark_kind {
    // Obstacles to a bound.
    REMARK_LOOP,
    REMARK_RECURSION,
    REMARK_INDIRECT_JUMP,
    REMARK_INDIRECT_CALL,
    REMARK_SUPERVISOR_CALL,
    REMARK_WAIT,
    REMARK_UNKNOWN_STACK,
    REMARK_RETURNS_MASKED,
    REMARK_UNKNOWN_INSTRUCTION,
    REMARK_NOT_CODE,
    REMARK_TOO_COMPLEX,
    REMARK_NO_RETURN,

    // What the bounds leave out.
    REMARK_FAULT_HANDLER,
    REMARK_HOOK,
    REMARK_TRAP,

    REMARK_BOUNDED_LOOP,
} remark_kind;

typedef struct remark {
    remark_kind kind;
    uint32_t address;   ///< For a fault handler or a hook, its own.
    uint32_t unbounded; ///< The figures that an obstacle leaves without a bound.
    uint32_t turns;     ///< The most that a bounded loop starts.
} remark;

/// For qsort and bsearch: by kind and address.
int remarks_compare(const void *left, const void *right);

/// Sorts `remarks`, and makes one of those that compare equal. Returns how many are left.
size_t remarks_merge(remark *remarks, size_t count);

/// A figure means nothing if it is `unbounded`.
typedef struct function_bounds {
    uint32_t unbounded;
    cost time; ///< From the branch into the function to its return instruction.
    uint64_t stack_bytes;
    cost masked;     ///< From after the instruction that masks, to after the one that unmasks.
    remark *remarks; ///< Of the function and all that it calls, by kind and address. Free it.
    size_t remark_count;
} function_bounds;

/// Remembers the functions that it has been through.
typedef struct analysis analysis;

/// `code` must outlive it. NULL if Capstone was built without Arm.
analysis *analysis_open(const code_map *code);

void analysis_close(analysis *self);

function_bounds analysis_bound(analysis *self, code_pointer entry);

#endif
