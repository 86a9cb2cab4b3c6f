// Values, and how the collector is set up for them.
#include "lisp.h"

#include <string.h>

enum {
    MOST_DEPTH = 100,
    LARGEST_NUMBER = (1 << 30) - 1
};

#define CELL_POINTERS (ALLOT_POINTER_AT(struct cell, head) | ALLOT_POINTER_AT(struct cell, tail))

static const allot_collector_type types[] = {
    [PAIR] = {.bytes = sizeof(struct cell), .pointers = CELL_POINTERS},
    [CLOSURE] = {.bytes = sizeof(struct cell), .pointers = CELL_POINTERS},
    [SYMBOL] = {.bytes = offsetof(symbol, name), .pointers = ALLOT_POINTER_AT(symbol, binding)},
};

bool lisp_open(lisp *self, allot_allocator parent, bool debugs)
{
    static const char *const names[KEYWORDS] = {"quote", "if", "define", "lambda", "cons", "car",
                                                "cdr",   "+",  "-",      "*",      "<"};
    void *const state = allot_alloc(parent, ALLOT_COLLECTOR_BYTES);
    const allot_collector_settings settings = {
        .types = types,
        .type_count = sizeof types / sizeof types[0],
        .debug = debugs ? ALLOT_COLLECTOR_DEBUG : NULL,
    };
    *self =
        (lisp){.collector = allot_collector_init(state, ALLOT_COLLECTOR_BYTES, parent, &settings)};
    if (self->collector == NULL) {
        return false;
    }
    allot_collector_add_roots(self->collector, &self->roots, &self->global, 1 + KEYWORDS);
    allot_scope_open(self->collector, &self->outermost, NULL, 0);
    if (setjmp(self->on_error) != 0) {
        return false;
    }
    for (size_t i = 0; i < KEYWORDS; i++) {
        ALLOT_COLLECTOR_SET(self->collector, self->global.keywords[i],
                            intern(self, names[i], strlen(names[i])));
    }
    allot_scope_close(self->collector, &self->outermost);
    return true;
}

void fail(lisp *self, const char *error)
{
    allot_scope_close(self->collector, &self->outermost); // With all that the jump passes.
    self->error = error;
    longjmp(self->on_error, 1);
}

void descend(lisp *self)
{
    if (++self->depth > MOST_DEPTH) {
        fail(self, "nested too deeply");
    }
}

static void *allocate(lisp *self, uint32_t type, size_t bytes)
{
    void *const object = allot_collector_alloc(self->collector, type, bytes);
    if (object == NULL) {
        fail(self, "out of memory");
    }
    self->allocations++;
    return object;
}

bool is_number(value v)
{
    return ((uintptr_t)v & 1U) != 0;
}

bool has_type(value v, uint32_t type)
{
    return v != NULL && !is_number(v) && allot_collector_type_of(v) == type;
}

value make_number(lisp *self, long long number)
{
    if (number < -LARGEST_NUMBER || number > LARGEST_NUMBER) {
        fail(self, "a number is too large");
    }
    return (value)(intptr_t)(number * 2 + 1); // NOLINT(performance-no-int-to-ptr): never followed
}

long long number_of(lisp *self, value v)
{
    if (!is_number(v)) {
        fail(self, "a number is needed");
    }
    return ((intptr_t)v - 1) / 2;
}

value make_cell(lisp *self, uint32_t type, value head, value tail)
{
    struct cell held = {head, tail};
    allot_scope scope;
    allot_scope_open(self->collector, &scope, &held, 2);
    value made = allocate(self, type, sizeof *made);
    *made = held; // The newest object needs no barrier.
    allot_scope_close(self->collector, &scope);
    return made;
}

static value as_pair(lisp *self, value v)
{
    if (!has_type(v, PAIR)) {
        fail(self, "a pair is needed");
    }
    return v;
}

value head_of(lisp *self, value pair)
{
    return as_pair(self, pair)->head;
}

value tail_of(lisp *self, value pair)
{
    return as_pair(self, pair)->tail;
}

value intern(lisp *self, const char *name, size_t length)
{
    for (value list = self->global.symbols; list != NULL; list = list->tail) {
        const char *const known = ((symbol *)list->head)->name;
        if (strncmp(known, name, length) == 0 && known[length] == '\0') {
            return list->head;
        }
    }
    symbol *const made = allocate(self, SYMBOL, offsetof(symbol, name) + length + 1);
    memcpy(made->name, name, length);
    value list = make_cell(self, PAIR, (value)made, self->global.symbols);
    ALLOT_COLLECTOR_SET(self->collector, self->global.symbols, list);
    return list->head;
}
