// Jumps, calls and returns.
#include "base/array.h"
#include "wcet/flags.h"
#include "wcet/walk.h"

#include <stdlib.h>

enum {
    /// A callee that took no more than this is worked out again for a call's own arguments.
    MAX_STEPS_TO_REPEAT = 10 * 1000,
};

static const cost REFILL = {0, CYCLES_TO_REFILL_PIPELINE};

/// How control comes back from a callee.
typedef enum call_kind {
    ORDINARY_CALL,
    TAIL_CALL,
} call_kind;

static void resume(walk *self, node *at, machine *state, call_kind kind)
{
    if (kind == TAIL_CALL) {
        walk_return(self, state);
    } else {
        machine_spend(state, REFILL);
        walk_on(self, at, state, at->instruction.next);
    }
}

static bool is_scratch(uint32_t index)
{
    return index < REGISTER_ARGUMENTS || index == REGISTER_IP || index == REGISTER_LR;
}

static void expose_arguments(machine *state)
{
    for (uint32_t i = 0; i < REGISTER_PC; i++) {
        if (is_scratch(i) && points_into_stack(&state->values[i])) {
            machine_expose_frame(state);
        }
    }
}

static void pass_over_callee(walk *self, node *at, machine *state, call_kind kind)
{
    if (kind == ORDINARY_CALL && !code_follows_call(self->analysis->code, &at->instruction)) {
        free(state);
        return;
    }
    // It may also write to its arguments on the stack.
    machine_expose_frame(state);
    const bool keeps_lr = at->instruction.control == CONTROL_SUPERVISOR;
    for (uint32_t i = 0; i < (keeps_lr ? REGISTER_LR : REGISTER_PC); i++) {
        state->values[i] = is_scratch(i) ? ANY_VALUE : state->values[i];
    }
    flags_forget(state);
    resume(self, at, state, kind);
}

void walk_unknown_call(walk *self, node *at, machine *state, remark_kind kind)
{
    walk_note(self, at, kind, ALL_FIGURES);
    pass_over_callee(self, at, state, ORDINARY_CALL);
}

static const value *argument(machine *state, uint32_t index)
{
    const value *stack = &state->values[REGISTER_SP];
    if (index < REGISTER_ARGUMENTS || index == ARGUMENT_LR) {
        return &state->values[index == ARGUMENT_LR ? REGISTER_LR : index];
    }
    return points_into_stack(stack)
               ? machine_slot(state, stack->offset + 4 * (index - REGISTER_ARGUMENTS))
               : NULL;
}

/// Tells the callee of the first `count` arguments, and of saved masks in any case.
static call_context context_for(const walk *self, machine *state, code_pointer target,
                                uint32_t count)
{
    call_context context = context_of(target, self->run.follows_masks);
    context.masks = state->masks;
    for (uint32_t i = 0; i < ARGUMENTS; i++) {
        const value *given = argument(state, i);
        const bool is_mask = given != NULL && given->is_saved_mask && self->run.follows_masks;
        if (given != NULL && (i < count || is_mask)) {
            context.arguments[i] = given->number;
            context.saved_masks |= (uint32_t)is_mask << i;
        }
    }
    return context;
}

/// One summary serves every call, unless the arguments may give a bound that it lacks.
static summary *summary_of_call(walk *self, machine *state, code_pointer target, bool reads_lr)
{
    const call_context general = context_for(self, state, target, reads_lr ? ARGUMENTS : 0);
    summary *callee = summary_for(self->analysis, &general);
    if (callee->unbounded == 0 || reads_lr || callee->steps > MAX_STEPS_TO_REPEAT ||
        self->steps > MAX_STEPS_TO_REFINE) {
        return callee;
    }
    const call_context special = context_for(self, state, target, ARGUMENT_LR);
    callee = summary_for(self->analysis, &special);
    self->steps += callee->steps;
    return callee;
}

/// Puts register `index` of a callee's `exit` in the terms of its caller. False if it contradicts
/// what the caller knows.
static bool translate(const machine *caller, const machine *exit, uint32_t index, value *out)
{
    const value *left = &exit->values[index];
    const uint32_t source = left->symbol - SYMBOL_OF_R0;
    if (source < REGISTER_PC && (source == index || !is_callers(left))) {
        *out = value_plus(&caller->values[source], left->offset);
        return number_meet(&out->number, left->number);
    }
    *out = *left;
    out->symbol = NO_SYMBOL;
    out->offset = 0;
    out->is_realigned_stack = false;
    return true;
}

/// The caller's state after the callee has returned by `exit`, or NULL if it cannot.
static machine *state_after(const machine *caller, const machine *exit)
{
    machine *after = machine_copy(caller);
    for (uint32_t i = 0; i <= REGISTER_PC; i++) {
        if (!translate(caller, exit, i, &after->values[i])) {
            free(after);
            return NULL;
        }
    }
    flags_forget(after);
    after->flags = exit->flags;
    after->masks = exit->masks;
    after->spent = cost_sum(caller->spent, exit->spent);
    after->inherited = after->own = (stretch){0};
    if (exit->inherited.is_open) {
        after->inherited = stretch_extended(caller->inherited, exit->inherited.so_far);
        after->own = stretch_extended(caller->own, exit->inherited.so_far);
    }
    if (exit->own.is_open) {
        after->own = (stretch){true, cost_max(after->own.so_far, exit->own.so_far)};
        after->masked_at = exit->masked_at;
    }
    return after;
}

/// Takes in all of `callee` but its exits.
static void absorb(walk *self, const node *at, machine *state, summary *callee)
{
    summary *out = self->summary;
    if (callee->visit != self->visit) {
        callee->visit = self->visit;
        APPEND(out->callees, out->callee_count, callee);
    }
    out->unbounded |= callee->unbounded;
    out->writes_masks |= callee->writes_masks;
    out->longest_masked = cost_max(out->longest_masked, callee->longest_masked);
    walk_check_stack(self, at, state, false, callee->stack_bytes);
    if (callee->until_unmasked.is_open) {
        machine *unmasked = machine_copy(state);
        machine_spend(unmasked, callee->until_unmasked.so_far);
        walk_end_stretches(self, unmasked);
        free(unmasked);
    }
    expose_arguments(state);
    if (callee->writes_above_frame) {
        machine_expose_frame(state);
        self->run.writes_above_frame = true;
    }
}

/// A mere range of addresses is a table of branches only if it lies within the function. Any other
/// would lead through code that is never a target, to obstacles that are not real.
static uint32_t count_targets(const code_map *code, const node *at, const value *target)
{
    const code_function *home = function_around(code, at->place);
    const number range = target->number;
    const bool is_plausible =
        target->table.count != 0 || is_constant(range) ||
        (at->instruction.operation != OP_TABLE_BRANCH && function_around(code, range.low) == home &&
         function_around(code, range.low + range.span) == home);
    return is_plausible ? value_choices(target) : 0;
}

/// Goes to each target in the PC, by `go`. False if they are not known.
static bool for_each_target(walk *self, node *at, machine *state, uint32_t thumb_bit,
                            void (*go)(walk *, node *, machine *, code_pointer))
{
    const value target = state->values[REGISTER_PC];
    const uint32_t count = count_targets(self->analysis->code, at, &target);
    for (uint32_t i = 0; i < count; i++) {
        go(self, at, i + 1 == count ? state : machine_copy(state),
           value_choice(self->analysis->code, &target, i) | thumb_bit);
    }
    self->steps += count;
    return count != 0;
}

static void return_to_case(walk *self, node *at, machine *state, code_pointer target)
{
    machine_spend(state, REFILL);
    walk_on(self, at, state, target);
}

static void apply_summary(walk *self, node *at, machine *state, code_pointer target, call_kind kind)
{
    const code_function *function = function_starting_at(self->analysis->code, target);
    const bool is_switch = function != NULL && function->role == ROLE_SWITCH_HELPER;
    summary *callee = summary_of_call(self, state, target, is_switch);
    absorb(self, at, state, callee);
    for (const machine *exit = callee->exits; exit != NULL; exit = exit->next) {
        machine *after = state_after(state, exit);
        self->steps++;
        if (after == NULL) {
            continue;
        }
        walk_check_stack(self, at, after, false, 0);
        if (!is_switch) {
            resume(self, at, after, kind);
        } else if (!for_each_target(self, at, after, 1, return_to_case)) {
            walk_note(self, at, REMARK_INDIRECT_JUMP, ALL_FIGURES);
            free(after);
        }
    }
    free(state);
}

static bool is_active(const analysis *owner, code_pointer entry)
{
    for (size_t i = 0; i < owner->depth; i++) {
        if (owner->active[i] == entry) {
            return true;
        }
    }
    return false;
}

static function_role role_at(const walk *self, code_pointer target)
{
    const code_function *function = function_starting_at(self->analysis->code, target);
    return function == NULL ? ROLE_ORDINARY : function->role;
}

static void enter(walk *self, node *at, machine *state, code_pointer target, call_kind kind)
{
    const function_role role = role_at(self, target);
    const bool recurses = is_active(self->analysis, target);
    if (role == ROLE_FAULT_HANDLER) {
        summary_note(self->summary, (remark){REMARK_FAULT_HANDLER, address_at(target), 0, 0});
        free(state);
    } else if (role == ROLE_HOOK) {
        summary_note(self->summary, (remark){REMARK_HOOK, address_at(target), 0, 0});
        machine_spend(state, cost_sum(REFILL, (cost){1, 1}));
        pass_over_callee(self, at, state, kind);
    } else if (recurses || self->analysis->depth == MAX_CALL_DEPTH) {
        walk_note(self, at, recurses ? REMARK_RECURSION : REMARK_TOO_COMPLEX, ALL_FIGURES);
        pass_over_callee(self, at, state, kind);
    } else {
        apply_summary(self, at, state, target, kind);
    }
}

static bool is_return_address(const value *a)
{
    return a->symbol == SYMBOL_OF_RETURN && a->offset == 0;
}

/// Whether the stack and the link register are as they were on entry.
static bool has_left_frame(const machine *state)
{
    const value *stack = &state->values[REGISTER_SP];
    return is_return_address(&state->values[REGISTER_LR]) && points_into_stack(stack) &&
           stack->offset == 0;
}

static void jump_to(walk *self, node *at, machine *state, code_pointer target)
{
    const function_role role = role_at(self, target);
    const bool is_tail_call = function_starting_at(self->analysis->code, target) != NULL &&
                              role != ROLE_SWITCH_HELPER && has_left_frame(state);
    if (target != self->graph.entry->place && (is_tail_call || role == ROLE_FAULT_HANDLER)) {
        enter(self, at, state, target, TAIL_CALL);
        return;
    }
    if (target != at->instruction.next) {
        machine_spend(state, REFILL);
    }
    walk_on(self, at, state, target);
}

void walk_jump(walk *self, node *at, machine *state)
{
    const instruction *is = &at->instruction;
    const value *target = &state->values[REGISTER_PC];
    if (is_return_address(target) || (self->is_switch_helper && !is_direct(is)) ||
        (is->returns_from_exception && target->symbol == SYMBOL_OF_RETURN)) {
        if (is->returns_from_exception) {
            flags_forget(state);
            walk_end_stretches(self, state);
            state->masks = 0;
        }
        walk_return(self, state);
    } else if (is->returns_from_exception ||
               !for_each_target(self, at, state, is->stays_in_thumb, jump_to)) {
        walk_note(self, at, REMARK_INDIRECT_JUMP, ALL_FIGURES);
        if (has_left_frame(state)) {
            pass_over_callee(self, at, state, TAIL_CALL);
        } else {
            free(state);
        }
    }
}

static void call_to(walk *self, node *at, machine *state, code_pointer target)
{
    enter(self, at, state, target, ORDINARY_CALL);
}

void walk_call(walk *self, node *at, machine *state)
{
    const instruction *is = &at->instruction;
    state->values[REGISTER_LR] = value_of(number_exactly(is->next));
    if (is_local_call(self->analysis->code, is)) {
        jump_to(self, at, state, is->right.constant);
    } else if (!for_each_target(self, at, state, 0, call_to)) {
        walk_unknown_call(self, at, state, REMARK_INDIRECT_CALL);
    }
}
