#include "exhaustive/explore.h"

#include "support/testing.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// A state, kept as its key and the way to it.
typedef struct node {
    const struct node *parent; ///< NULL for the first.
    struct node *next;         ///< In the order in which they were found.
    uint32_t move;
    uint32_t key_bytes;
    uint8_t key[];
} node;

typedef struct search {
    const world *subject;
    void *seen; ///< A tree of tsearch's.
    node *last;
    node *spare;
    exploration result;
} search;

static int by_key(const void *a, const void *b)
{
    const node *const first = a;
    const node *const second = b;
    return first->key_bytes != second->key_bytes
               ? (int)first->key_bytes - (int)second->key_bytes
               : memcmp(first->key, second->key, first->key_bytes);
}

static void *copy_of(const void *original, size_t bytes)
{
    void *const copy = malloc(bytes);
    assert_non_null(copy);
    return memcpy(copy, original, bytes);
}

/// Queues the present state, unless it has been seen.
static void note_state(search *self, const node *parent, uint32_t move)
{
    *self->spare = (node){.parent = parent, .move = move};
    self->spare->key_bytes = (uint32_t)self->subject->key(self->subject->state, self->spare->key);
    if (tfind(self->spare, &self->seen, by_key) != NULL) {
        return;
    }
    node *const added = copy_of(self->spare, sizeof(node) + self->spare->key_bytes);
    assert_non_null(tsearch(added, &self->seen, by_key));
    if (self->last != NULL) {
        self->last->next = added;
    }
    self->last = added;
    self->result.states++;
}

/// Makes the moves from the first state to `goal`.
static void travel(search *self, const node *goal)
{
    uint32_t moves[256];
    size_t count = 0;
    for (; goal->parent != NULL; goal = goal->parent) {
        assert_true(count < COUNT_OF(moves));
        moves[count++] = goal->move;
    }
    while (count != 0) {
        bool is_made = false;
        assert_null(self->subject->move(self->subject->state, moves[--count], &is_made));
    }
}

static void write_path(exploration *result, const node *last)
{
    for (; last->parent != NULL; last = last->parent) {
        char later[sizeof result->path];
        memcpy(later, result->path, sizeof later);
        snprintf(result->path, sizeof result->path, " %u%.240s", last->move, later);
    }
}

/// Tries everything in the present state, which is that of `from` and has a copy in `before`.
static void expand(search *self, const node *from, const void *before)
{
    const world *const subject = self->subject;
    exploration *const result = &self->result;
    const uint32_t count = subject->count_moves(subject->state);
    for (uint32_t move = 0; move < count; move++) {
        bool is_made = false;
        result->broken = subject->move(subject->state, move, &is_made);
        if (result->broken != NULL) {
            write_path(result, &(node){.parent = from, .move = move});
            return;
        }
        if (is_made) {
            result->moves++;
            note_state(self, from, move);
            memcpy(subject->state, before, subject->state_bytes);
        }
    }
    result->broken = subject->probe(subject->state);
    if (result->broken != NULL) {
        write_path(result, from);
    }
}

exploration explore(const world *subject)
{
    search self = {.subject = subject, .spare = malloc(sizeof(node) + MAX_KEY_BYTES)};
    assert_non_null(self.spare);
    void *const start = copy_of(subject->state, subject->state_bytes);
    void *const before = copy_of(subject->state, subject->state_bytes);
    note_state(&self, NULL, 0);
    for (const node *at = self.last; at != NULL && self.result.broken == NULL; at = at->next) {
        memcpy(subject->state, start, subject->state_bytes);
        travel(&self, at);
        memcpy(before, subject->state, subject->state_bytes);
        expand(&self, at, before);
    }
    tdestroy(self.seen, free);
    free(self.spare);
    free(start);
    free(before);
    take_reports();
    return self.result;
}

void assert_upheld(const char *name, exploration result, size_t least_states)
{
    if (result.broken != NULL) {
        fail_msg("%s: `%s` does not hold after the moves%s", name, result.broken, result.path);
    }
    assert_in_range(result.states, least_states, SIZE_MAX);
    if (least_states > 1) {
        print_message("%s: %zu states, %zu moves\n", name, result.states, result.moves);
    }
}
