/// Runs a function's graph on machines, to fill in its summary.
///
/// loops.c chooses the order, step.c takes one instruction, and calls.c applies a callee's summary.
/// A function that is given a machine takes it over.
#ifndef ALLOT_TOOL_WCET_WALK_H
#define ALLOT_TOOL_WCET_WALK_H

#include "wcet/execute.h"
#include "wcet/graph.h"
#include "wcet/summary.h"

/// No count comes near overflow while each is checked against this.
#define MAX_CYCLES (UINT64_C(1) << 44)

/// The effort that one function gets, in instructions run.
enum {
    MAX_STEPS_TO_REFINE = 200 * 1000, ///< After this, no loop is counted and no callee specialised.
    MAX_STEPS = 10 * MAX_STEPS_TO_REFINE,
};

typedef struct walk {
    analysis *analysis;
    summary *summary;
    graph graph;
    execution run;
    uint64_t visit;
    uint64_t steps;
    uint32_t most_waiting; ///< At one node, before paths are joined.
    bool is_switch_helper;
    bool has_new_edges; ///< The pass is then incomplete, and is made again.
} walk;

void walk_function(analysis *owner, summary *result);

/// Notes an obstacle to `figures` at `at`.
void walk_note(walk *self, const node *at, remark_kind kind, uint32_t figures);

void walk_step(walk *self, node *at, machine *state);

/// Goes from `from` on to `place`, within the function.
void walk_on(walk *self, node *from, machine *state, code_pointer place);

void walk_return(walk *self, machine *state);

/// Ends the stretches of `state`, which has just unmasked.
void walk_end_stretches(walk *self, machine *state);

/// Notes how deep the stack is, with `more` bytes for a callee, or that it has just been lost.
void walk_check_stack(walk *self, const node *at, const machine *state, bool was_known,
                      uint64_t more);

/// Each goes to every target in the PC.
void walk_jump(walk *self, node *at, machine *state);
void walk_call(walk *self, node *at, machine *state);

/// A call of code that is not known, which is taken to keep to the calling convention.
void walk_unknown_call(walk *self, node *at, machine *state, remark_kind kind);

#endif
