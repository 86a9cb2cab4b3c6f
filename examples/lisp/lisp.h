/// A small Lisp whose values live in Allot's collector.
///
/// A value is NULL for the empty list, an odd number for an integer, or an object. A function that
/// allocates holds in a scope whatever it needs afterwards, its own arguments included.
#ifndef LISP_H
#define LISP_H

#include <allot/collector.h>

#include <setjmp.h>

typedef struct cell *value;

/// A PAIR, or a CLOSURE of (parameters body) and an environment.
struct cell {
    value head;
    value tail;
};

typedef struct symbol {
    value binding; ///< The global one, as the head of a pair. NULL if there is none.
    char name[];
} symbol;

enum {
    PAIR,
    CLOSURE,
    SYMBOL
};

/// The symbols that mean something to the evaluator, in the order of their names in values.c.
typedef enum keyword {
    QUOTE,
    IF,
    DEFINE,
    LAMBDA,
    CONS,
    CAR,
    CDR,
    ADD,
    SUBTRACT,
    MULTIPLY,
    LESS,
    KEYWORDS
} keyword;

typedef struct lisp {
    allot_collector *collector;
    allot_scope roots;
    struct {
        value symbols;
        value keywords[KEYWORDS];
    } global;
    allot_scope outermost;
    jmp_buf on_error;
    const char *error;
    unsigned depth;
    unsigned long allocations;
} lisp;

/// False if `parent` is too small.
bool lisp_open(lisp *self, allot_allocator parent, bool debugs);

/// Evaluates each expression in `text`. Returns the last value, which lasts until the next call, or
/// else sets `error`.
value lisp_run(lisp *self, const char *text);

_Noreturn void fail(lisp *self, const char *error);

/// Bounds the C stack. The caller decrements `depth` again.
void descend(lisp *self);

bool is_number(value v);
bool has_type(value v, uint32_t type);
value make_number(lisp *self, long long number);
long long number_of(lisp *self, value v);
value make_cell(lisp *self, uint32_t type, value head, value tail);
value head_of(lisp *self, value pair);
value tail_of(lisp *self, value pair);
value intern(lisp *self, const char *name, size_t length);

/// Skips spaces, and returns whether anything follows.
bool has_more(const char **text);
value read_value(lisp *self, const char **text);
void print_value(value v);

#endif
