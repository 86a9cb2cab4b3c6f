// One instruction on one machine, and where the machine waits next.
#include "wcet/walk.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /// A loop's count can be followed if it is within this.
    MAX_COUNTED_SPAN = 16 * 1024,
};

void walk_note(walk *self, const node *at, remark_kind kind, uint32_t figures)
{
    summary_note(self->summary, (remark){kind, address_at(at->place), figures, 0});
}

/// Paths are kept apart while there is room, since a later branch may rule one of them out.
static void add_to_list(const walk *self, machine **list, machine *state, bool may_repeat)
{
    uint32_t count = 0;
    for (const machine *each = *list; each != NULL; each = each->next) {
        count++;
    }
    machine *nearest = NULL;
    uint32_t least = UINT32_MAX;
    for (machine *each = *list; each != NULL && (may_repeat || count >= self->most_waiting);
         each = each->next) {
        const uint32_t distance = machine_distance(each, state);
        nearest = distance < least ? each : nearest;
        least = MIN(least, distance);
    }
    const uint32_t room = self->most_waiting + (least >= DISTANCE_TOO_FAR ? 8 : 0);
    if (nearest != NULL && (least == 0 || count >= room)) {
        machine_join(nearest, state, false);
        free(state);
    } else {
        state->next = *list;
        *list = state;
    }
}

void walk_on(walk *self, node *from, machine *state, code_pointer place)
{
    node *to = graph_successor(from, place);
    if (to == NULL) {
        graph_add_edge(&self->graph, from, place);
        self->has_new_edges = true;
        free(state);
        return;
    }
    state->values[REGISTER_PC] = ANY_VALUE;
    add_to_list(self, &to->work.waiting, state, to->predecessor_count > 1);
}

void walk_return(walk *self, machine *state)
{
    state->slot_count = 0;
    add_to_list(self, &self->summary->exits, state, true);
}

void walk_end_stretches(walk *self, machine *state)
{
    summary *out = self->summary;
    out->until_unmasked.is_open |= state->inherited.is_open;
    out->until_unmasked.so_far = cost_max(out->until_unmasked.so_far, state->inherited.so_far);
    out->longest_masked = cost_max(out->longest_masked, state->own.so_far);
    state->inherited = state->own = (stretch){0};
}

void walk_check_stack(walk *self, const node *at, const machine *state, bool was_known,
                      uint64_t more)
{
    const value *stack = &state->values[REGISTER_SP];
    const int64_t depth = (int64_t)more - (int32_t)stack->offset;
    if (points_into_stack(stack) && llabs(depth) < (1 << 28)) {
        self->summary->stack_bytes = MAX(self->summary->stack_bytes, (uint64_t)MAX(depth, 0));
    } else if (was_known || (self->summary->unbounded & FIGURE_STACK) == 0) {
        walk_note(self, at, REMARK_UNKNOWN_STACK, FIGURE_STACK);
    }
}

static uint32_t digest(uint32_t so_far, const value *a)
{
    return (so_far * 31 + a->number.low + a->number.span * 7 + a->number.zeros * 11) * 31 +
           a->offset;
}

/// What a conditional instruction is about to test. It only decides whether more turns of a loop
/// are worth trying, so a wrong guess costs time or a bound.
typedef struct test_glance {
    uint32_t digest;
    bool is_narrow;
} test_glance;

static test_glance glance_at_test(const instruction *is, const machine *state)
{
    const size_t index = is->tested == NO_REGISTER ? FLAGS_RESULT : (size_t)is->tested;
    const value *result = &state->values[index];
    return (test_glance){digest(digest(0, result), &state->values[FLAGS_LEFT]),
                         result->number.span <= MAX_COUNTED_SPAN};
}

/// Sends on the paths that skip a conditional instruction. False if none is left to run it.
static bool split(walk *self, node *at, machine *state)
{
    const instruction *is = &at->instruction;
    const test_glance test = glance_at_test(is, state);
    machine *skipping = machine_copy(state);
    const bool may_skip = assume_condition(&self->run, skipping, is, false);
    const bool may_run = assume_condition(&self->run, state, is, true);
    at->work.may_count |=
        (may_skip != may_run || test.is_narrow) && test.digest != at->work.last_test;
    at->work.last_test = test.digest;
    if (may_skip) {
        walk_on(self, at, skipping, is->next);
    } else {
        free(skipping);
    }
    return may_run;
}

static void run_instruction(walk *self, const node *at, machine *state)
{
    const bool knew_stack = points_into_stack(&state->values[REGISTER_SP]);
    const uint32_t masks = state->masks;
    execute(&self->run, state, &at->instruction);
    walk_check_stack(self, at, state, knew_stack, 0);
    self->summary->writes_masks |= at->instruction.masks != 0;
    if (masks == 0 && state->masks != 0) {
        state->own.is_open = true;
        state->masked_at = address_at(at->place);
    } else if (masks != 0 && state->masks == 0) {
        walk_end_stretches(self, state);
    }
}

void walk_step(walk *self, node *at, machine *state)
{
    const instruction *is = &at->instruction;
    self->steps++;
    machine_spend(state, (cost){1, is->cycles});
    if (state->spent.cycles > MAX_CYCLES) {
        walk_note(self, at, REMARK_TOO_COMPLEX, ALL_FIGURES);
        free(state);
        return;
    }
    if (is->control == CONTROL_UNKNOWN || is->control == CONTROL_NOT_CODE) {
        const bool is_code = is->control == CONTROL_UNKNOWN;
        walk_note(self, at, is_code ? REMARK_UNKNOWN_INSTRUCTION : REMARK_NOT_CODE, ALL_FIGURES);
        free(state);
        return;
    }
    if (is->when != ALWAYS && !split(self, at, state)) {
        free(state);
        return;
    }
    run_instruction(self, at, state);
    if (is->control == CONTROL_JUMP) {
        walk_jump(self, at, state);
    } else if (is->control == CONTROL_CALL) {
        walk_call(self, at, state);
    } else if (is->control == CONTROL_SUPERVISOR) {
        walk_unknown_call(self, at, state, REMARK_SUPERVISOR_CALL);
    } else if (is->control == CONTROL_WAIT) {
        walk_note(self, at, REMARK_WAIT, FIGURE_TIME | (state->masks != 0 ? FIGURE_MASKED : 0U));
        walk_on(self, at, state, is->next);
    } else if (is->control == CONTROL_TRAP) {
        walk_note(self, at, REMARK_TRAP, 0);
        free(state);
    } else {
        walk_on(self, at, state, is->next);
    }
}
