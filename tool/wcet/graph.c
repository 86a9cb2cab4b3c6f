#include "wcet/graph.h"

#include "base/array.h"

#include <search.h>
#include <stdlib.h>

enum {
    MAX_NODES = 200 * 1000,
    MAX_LOOP_DEPTH = 100,
};

static int compare_places(const void *left, const void *right)
{
    const node *a = left;
    const node *b = right;
    return a->place != b->place ? ORDER(a->place, b->place) : ORDER(a->it_state, b->it_state);
}

static node *node_at(graph *self, code_pointer place, uint8_t it_state)
{
    node *fresh = array_of_zeros(1, sizeof *fresh);
    fresh->place = place;
    fresh->it_state = it_state;
    node *found = *(node **)memory_required(tsearch(fresh, &self->index, compare_places));
    if (found == fresh) {
        APPEND(self->order, self->count, fresh);
    } else {
        free(fresh);
    }
    return found;
}

graph graph_of(arm_decoder *decoder, const code_map *code, code_pointer entry)
{
    graph self = {.decoder = decoder, .code = code};
    self.entry = node_at(&self, entry, 0);
    return self;
}

void graph_release(graph *self)
{
    for (size_t i = 0; i < self->count; i++) {
        node *each = self->order[i];
        tdelete(each, &self->index, compare_places);
        free(each->successors);
        free(each->predecessors);
        free(each);
    }
    free(self->order);
}

static node *successor_among(const node *from, size_t count, code_pointer place)
{
    for (size_t i = 0; i < count; i++) {
        if (from->successors[i]->place == place) {
            return from->successors[i];
        }
    }
    return NULL;
}

node *graph_successor(const node *from, code_pointer place)
{
    return successor_among(from, from->sorted_count, place);
}

/// An instruction that branches is the last of its IT block, so all successors share one state.
void graph_add_edge(graph *self, node *from, code_pointer place)
{
    if (successor_among(from, from->successor_count, place) == NULL) {
        node *to = node_at(self, place, from->instruction.next_it_state);
        APPEND(from->successors, from->successor_count, to);
        APPEND(to->predecessors, to->predecessor_count, from);
    }
}

bool is_local_call(const code_map *code, const instruction *call)
{
    const code_function *caller = function_around(code, call->place);
    const code_pointer target = call->right.constant;
    return is_direct(call) && caller != NULL && caller->bytes != 0 && target != caller->entry &&
           function_around(code, target) == caller;
}

bool code_follows_call(const code_map *code, const instruction *call)
{
    code_pointer next = call->next;
    const code_section *section = section_holding(code, address_at(next), 2);
    if (section != NULL && set_at(next) == SET_THUMB) {
        const uint32_t bits = section_read(section, address_at(next), 2, false);
        const bool is_padding = bits == 0xBF00 || bits == 0x46C0;
        next += is_padding ? 2 : 0;
    }
    const code_function *caller = function_around(code, call->place);
    return is_code_at(code, next) &&
           (caller == NULL || caller->bytes == 0 || function_around(code, next) == caller);
}

static void expand(graph *self, node *from)
{
    from->instruction = instruction_at(self->decoder, self->code, from->place, from->it_state);
    const instruction *is = &from->instruction;
    const bool calls = is->control == CONTROL_CALL && !is_local_call(self->code, is);
    const bool may_go_on =
        calls || is->control == CONTROL_WAIT || is->control == CONTROL_SUPERVISOR;
    if (is->control == CONTROL_UNKNOWN || is->control == CONTROL_NOT_CODE) {
        return;
    }
    if (is->control == CONTROL_NEXT || is->when != ALWAYS ||
        (may_go_on && code_follows_call(self->code, is))) {
        graph_add_edge(self, from, is->next);
    }
    // A jump to another function is likely to be a tail call, which is no edge.
    const code_pointer target = is->right.constant;
    if (is_direct(is) && !calls && !is->stays_in_thumb &&
        (target == self->entry->place || function_starting_at(self->code, target) == NULL)) {
        graph_add_edge(self, from, target);
    }
}

/// Gives each node its position in reverse post-order. Marks count the successors visited, plus 1.
static void number_depth_first(graph *self)
{
    for (size_t i = 0; i < self->count; i++) {
        self->order[i]->mark = 0;
        self->order[i]->loop_end = 0;
        self->order[i]->sorted_count = self->order[i]->successor_count;
    }
    node **path = array_of_zeros(self->count, sizeof(node *));
    size_t depth = 0;
    size_t unplaced = self->count;
    path[depth++] = self->entry;
    self->entry->mark = 1;
    while (depth > 0) {
        node *last = path[depth - 1];
        if (last->mark > last->successor_count) {
            last->position = --unplaced;
            self->order[unplaced] = last;
            depth--;
            continue;
        }
        node *next = last->successors[last->mark++ - 1];
        if (next->mark == 0) {
            next->mark = 1;
            path[depth++] = next;
        }
    }
    free(path);
}

static int compare_positions(const void *left, const void *right)
{
    return ORDER((*(node *const *)left)->position, (*(node *const *)right)->position);
}

/// Moves `head`, and every marked node that leads to it, to `found`. Returns how many they are.
static size_t gather(node *head, node **found)
{
    size_t count = 0;
    found[count++] = head;
    head->mark = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < found[i]->predecessor_count; j++) {
            node *before = found[i]->predecessors[j];
            if (before->mark != 0) {
                before->mark = 0;
                found[count++] = before;
            }
        }
    }
    qsort(found, count, sizeof(node *), compare_positions);
    return count;
}

/// Kosaraju's strongly connected components, and again within each but for its head. The nodes
/// from `first` to `end` are in reverse post-order, and no node is marked.
// NOLINTNEXTLINE(misc-no-recursion): to MAX_LOOP_DEPTH
static bool group_loops(graph *self, size_t first, size_t end, unsigned depth)
{
    node **ungrouped = array_of_zeros(end - first, sizeof(node *));
    for (size_t i = first; i < end; i++) {
        ungrouped[i - first] = self->order[i];
        self->order[i]->mark = 1;
    }
    for (size_t i = 0, next = first; i < end - first; i++) {
        node *head = ungrouped[i];
        if (head->mark != 0) {
            const size_t count = gather(head, &self->order[next]);
            next += count;
            head->loop_end = count > 1 || graph_successor(head, head->place) == head ? next : 0;
        }
    }
    free(ungrouped);
    for (size_t i = first; i < end;) {
        const size_t loop_end = self->order[i++]->loop_end;
        if (loop_end != 0 &&
            (depth == MAX_LOOP_DEPTH || !group_loops(self, i, loop_end, depth + 1))) {
            return false;
        }
        i = loop_end != 0 ? loop_end : i;
    }
    return true;
}

bool graph_sort(graph *self)
{
    while (self->expanded < self->count) {
        if (self->count > MAX_NODES) {
            return false;
        }
        expand(self, self->order[self->expanded++]);
    }
    number_depth_first(self);
    const bool is_sorted = group_loops(self, 0, self->count, 0);
    for (size_t i = 0; i < self->count; i++) {
        self->order[i]->position = i;
    }
    return is_sorted;
}
