// The order in which nodes run. A loop is run turn by turn while its count may be known, and
// otherwise until its state stops growing, which still bounds the stack and the masked time.
#include "wcet/walk.h"

#include <stdlib.h>

enum {
    /// Tried before a loop has to show signs of counting. Division by shifting shows none.
    FREE_TURNS = 2,
    FREE_TURNS_IF_SHORT = 8,
    SHORT_LOOP_INSTRUCTIONS = 64,
    MAX_TURNS = 4096,
    /// A stretch that still grows after this many turns never stops.
    MAX_GROWING_TURNS = 3,

    MOST_WAITING = 8,
    MOST_WAITING_AMONG_LOOPS = 2,
};

static bool is_spent(const walk *self)
{
    return self->steps > MAX_STEPS;
}

static machine *take_waiting(node *at)
{
    machine *list = at->work.waiting;
    at->work.waiting = NULL;
    return list;
}

static void run_node(walk *self, node *at)
{
    for (machine *each = take_waiting(at), *next = NULL; each != NULL; each = next) {
        next = each->next;
        walk_step(self, at, each);
    }
}

static void join_waiting(node *at)
{
    machine *first = at->work.waiting;
    for (const machine *each = first->next; each != NULL; each = each->next) {
        machine_join(first, each, false);
    }
    machines_free(first->next);
    first->next = NULL;
}

static bool may_leave(const node *from, const node *head)
{
    bool leaves = from->instruction.when != ALWAYS && from->successor_count < 2 &&
                  from->instruction.control == CONTROL_JUMP;
    for (size_t i = 0; i < from->successor_count; i++) {
        const size_t position = from->successors[i]->position;
        leaves |= position < head->position || position >= head->loop_end;
    }
    return leaves;
}

/// Whether the last turn made a test that may count towards the loop's end.
static bool seems_to_count(walk *self, const node *head)
{
    bool counts = false;
    for (size_t i = head->position; i < head->loop_end; i++) {
        node *each = self->graph.order[i];
        if (each->work.may_count && may_leave(each, head)) {
            each->work.may_count = false;
            counts = true;
        }
    }
    return counts;
}

static bool is_longer(stretch a, stretch b)
{
    return a.so_far.cycles > b.so_far.cycles || a.so_far.instructions > b.so_far.instructions;
}

/// Makes the head's invariant cover what waits there. False if that needs no further turn.
static bool widen(walk *self, node *head, uint32_t *growing_turns)
{
    machine *arrived = take_waiting(head);
    machine *invariant = head->work.invariant;
    bool grows = is_longer(arrived->own, invariant->own) ||
                 is_longer(arrived->inherited, invariant->inherited);
    if (grows && ++*growing_turns > MAX_GROWING_TURNS) {
        walk_note(self, head, REMARK_LOOP, FIGURE_MASKED);
        grows = false;
    }
    const bool has_changed = machine_join(invariant, arrived, true) || grows;
    free(arrived);
    return has_changed;
}

static bool is_worth_a_turn(walk *self, const node *head, uint32_t turns)
{
    const bool is_short = head->loop_end - head->position <= SHORT_LOOP_INSTRUCTIONS;
    return (seems_to_count(self, head) && turns < MAX_TURNS && self->steps < MAX_STEPS_TO_REFINE) ||
           turns <
               (is_short && self->steps < MAX_STEPS_TO_REFINE ? FREE_TURNS_IF_SHORT : FREE_TURNS);
}

/// Leaves one machine waiting at `head`, for the next turn. False if there is no need of one.
static bool prepare_turn(walk *self, node *head, uint32_t turns, uint32_t *growing_turns)
{
    if (head->work.waiting == NULL) {
        // A loop can have other entries than its head.
        return turns == 0;
    }
    join_waiting(head);
    if (head->work.invariant != NULL) {
        // One turn in any case, so that an outer loop sees what comes out.
        if (!widen(self, head, growing_turns) && turns != 0) {
            return false;
        }
        head->work.waiting = machine_copy(head->work.invariant);
    } else if (!is_worth_a_turn(self, head, turns)) {
        walk_note(self, head, REMARK_LOOP, FIGURE_TIME);
        head->work.invariant = machine_copy(head->work.waiting);
    }
    return true;
}

static void run_range(walk *self, size_t first, size_t end);

// NOLINTNEXTLINE(misc-no-recursion): as deep as loops are nested, which the graph limits
static void run_loop(walk *self, node *head)
{
    const bool was_repeating = self->run.is_repeating;
    uint32_t turns = 0;
    for (uint32_t growing_turns = 0;
         !is_spent(self) && prepare_turn(self, head, turns, &growing_turns); turns++) {
        self->run.is_repeating = was_repeating || turns != 0;
        run_node(self, head);
        run_range(self, head->position + 1, head->loop_end);
    }
    self->run.is_repeating = was_repeating;
    if (head->work.invariant == NULL && turns > 1) {
        summary_note(self->summary,
                     (remark){REMARK_BOUNDED_LOOP, address_at(head->place), 0, turns});
    }
}

// NOLINTNEXTLINE(misc-no-recursion): see run_loop
static void run_range(walk *self, size_t first, size_t end)
{
    for (size_t i = first; i < end && !is_spent(self);) {
        node *at = self->graph.order[i];
        i = at->loop_end == 0 ? i + 1 : at->loop_end;
        if (at->loop_end == 0) {
            run_node(self, at);
        } else {
            run_loop(self, at);
        }
    }
}

static machine *state_on_entry(const call_context *context)
{
    machine *state = machine_new(context->masks);
    for (uint32_t i = 0; i < ARGUMENTS; i++) {
        value given = value_of(context->arguments[i]);
        given.is_saved_mask = (context->saved_masks >> i & 1U) != 0;
        if (i < REGISTER_ARGUMENTS || i == ARGUMENT_LR) {
            const uint32_t index = i == ARGUMENT_LR ? REGISTER_LR : i;
            given.symbol = state->values[index].symbol;
            state->values[index] = given;
        } else if (given.is_saved_mask || !number_equals(given.number, ANY_NUMBER)) {
            machine_store(state, 4 * (i - REGISTER_ARGUMENTS), &given);
        }
    }
    machine_spend(state, (cost){0, CYCLES_TO_REFILL_PIPELINE});
    return state;
}

static void make_pass(walk *self)
{
    const graph *nodes = &self->graph;
    summary_clear(self->summary);
    self->visit = ++self->analysis->visits;
    self->steps += nodes->count;
    self->most_waiting = MOST_WAITING;
    for (size_t i = 0; i < nodes->count; i++) {
        self->most_waiting =
            nodes->order[i]->loop_end != 0 ? MOST_WAITING_AMONG_LOOPS : self->most_waiting;
    }
    nodes->entry->work.waiting = state_on_entry(&self->summary->context);
    run_range(self, 0, nodes->count);
    for (size_t i = 0; i < nodes->count; i++) {
        machines_free(nodes->order[i]->work.waiting);
        free(nodes->order[i]->work.invariant);
        nodes->order[i]->work = (node_work){0};
    }
}

void walk_function(analysis *owner, summary *result)
{
    const call_context *context = &result->context;
    const code_function *function = function_starting_at(owner->code, context->entry);
    walk self = {
        .analysis = owner,
        .summary = result,
        .graph = graph_of(&owner->decoder, owner->code, context->entry),
        .run = {owner->code, FIRST_FRESH_SYMBOL, .follows_masks = context->follows_masks != 0},
        .is_switch_helper = function != NULL && function->role == ROLE_SWITCH_HELPER &&
                            is_constant(context->arguments[ARGUMENT_LR]),
        .has_new_edges = true,
    };
    while (self.has_new_edges && !is_spent(&self) && graph_sort(&self.graph)) {
        self.has_new_edges = false;
        make_pass(&self);
    }
    if (self.has_new_edges || is_spent(&self)) {
        walk_note(&self, self.graph.entry, REMARK_TOO_COMPLEX, ALL_FIGURES);
    }
    result->steps = self.steps;
    result->writes_above_frame = self.run.writes_above_frame;
    graph_release(&self.graph);
}
