// Text to values and back.
#include "lisp.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

bool has_more(const char **text)
{
    *text += strspn(*text, SPACES);
    return **text != '\0';
}

// NOLINTBEGIN(misc-no-recursion): descend bounds it
static value read_list(lisp *self, const char **text)
{
    value start = make_cell(self, PAIR, NULL, NULL);
    allot_scope scope;
    allot_scope_open(self->collector, &scope, &start, 1);
    for (value last = start; !has_more(text) || **text != ')'; last = last->tail) {
        value next = make_cell(self, PAIR, read_value(self, text), NULL);
        ALLOT_COLLECTOR_SET(self->collector, last->tail, next);
    }
    ++*text;
    allot_scope_close(self->collector, &scope);
    return start->tail;
}

value read_value(lisp *self, const char **text)
{
    if (!has_more(text) || **text == ')') {
        fail(self, "a bracket is missing");
    }
    const char *const start = *text;
    if (*start != '(' && *start != '\'') {
        *text += strcspn(start, SPACES "()'");
        char *end = NULL;
        const long long number = strtoll(start, &end, 10);
        return end == *text ? make_number(self, number)
                            : intern(self, start, (size_t)(*text - start));
    }
    ++*text;
    descend(self);
    value read = *start == '(' ? read_list(self, text)
                               : make_cell(self, PAIR, self->global.keywords[QUOTE],
                                           make_cell(self, PAIR, read_value(self, text), NULL));
    self->depth--;
    return read;
}

static void print_within(value v, unsigned depth)
{
    if (is_number(v)) {
        printf("%ld", (long)number_of(NULL, v));
    } else if (has_type(v, SYMBOL)) {
        printf("%s", ((symbol *)v)->name);
    } else if (has_type(v, CLOSURE) || depth == 0) {
        printf(depth == 0 ? "..." : "<function>");
    } else {
        printf("(");
        for (; v != NULL && has_type(v, PAIR); v = v->tail) {
            print_within(v->head, depth - 1);
            printf("%s", v->tail != NULL ? " " : "");
        }
        if (v != NULL) {
            printf(". ");
            print_within(v, depth - 1);
        }
        printf(")");
    }
}
// NOLINTEND(misc-no-recursion)

void print_value(value v)
{
    print_within(v, 20);
    printf("\n");
}
