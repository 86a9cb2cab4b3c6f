// The evaluator. An environment is a list of (symbol . value). Calls in tail position use no stack.
#include "lisp.h"

/// What an evaluation holds while it allocates.
typedef struct frame {
    value expression;
    value environment;
    value first;    ///< The function, or a primitive's first operand.
    value bindings; ///< The callee's environment so far.
} frame;

#define SET(place, to) ALLOT_COLLECTOR_SET(self->collector, place, to)

static value evaluate(lisp *self, value expression, value environment);

static value element(lisp *self, value list, unsigned index)
{
    for (; index > 0; index--) {
        list = tail_of(self, list);
    }
    return head_of(self, list);
}

static value look_up(lisp *self, value name, value environment)
{
    for (; environment != NULL; environment = environment->tail) {
        if (environment->head->head == name) {
            return environment->head->tail;
        }
    }
    value binding = ((symbol *)name)->binding;
    if (binding == NULL) {
        fail(self, "a name has no value");
    }
    return binding->head;
}

static keyword keyword_of(const lisp *self, value name)
{
    keyword found = QUOTE;
    while (found < KEYWORDS && self->global.keywords[found] != name) {
        found++;
    }
    return found;
}

// NOLINTBEGIN(misc-no-recursion): descend bounds it
static value operand(lisp *self, const frame *f, unsigned index)
{
    return evaluate(self, element(self, f->expression, index), f->environment);
}

static value define(lisp *self, const frame *f)
{
    value name = element(self, f->expression, 1);
    if (!has_type(name, SYMBOL)) {
        fail(self, "a name is needed");
    }
    SET(((symbol *)name)->binding, make_cell(self, PAIR, operand(self, f, 2), NULL));
    return name;
}

static value apply_primitive(lisp *self, frame *f, keyword primitive)
{
    SET(f->first, operand(self, f, 1));
    if (primitive == CAR || primitive == CDR) {
        return primitive == CAR ? head_of(self, f->first) : tail_of(self, f->first);
    }
    value second = operand(self, f, 2);
    if (primitive == CONS) {
        return make_cell(self, PAIR, f->first, second);
    }
    const long long a = number_of(self, f->first);
    const long long b = number_of(self, second);
    if (primitive == LESS) {
        return a < b ? make_number(self, 1) : NULL;
    }
    if (primitive == MULTIPLY) {
        return make_number(self, a * b);
    }
    return make_number(self, primitive == ADD ? a + b : a - b);
}

/// Replaces a call with the body of its function.
static void enter_function(lisp *self, frame *f)
{
    SET(f->first, operand(self, f, 0));
    if (!has_type(f->first, CLOSURE)) {
        fail(self, "a function is needed");
    }
    SET(f->bindings, f->first->tail);
    unsigned index = 1;
    for (value names = head_of(self, f->first->head); names != NULL; names = names->tail) {
        value binding = make_cell(self, PAIR, head_of(self, names), operand(self, f, index++));
        SET(f->bindings, make_cell(self, PAIR, binding, f->bindings));
    }
    SET(f->expression, element(self, f->first->head, 1));
    SET(f->environment, f->bindings);
}

static value reduce(lisp *self, frame *f)
{
    while (has_type(f->expression, PAIR)) {
        const keyword form = keyword_of(self, f->expression->head);
        if (form == KEYWORDS) {
            enter_function(self, f);
        } else if (form == IF) {
            SET(f->expression, element(self, f->expression, operand(self, f, 1) != NULL ? 2 : 3));
        } else if (form == QUOTE) {
            return element(self, f->expression, 1);
        } else if (form == LAMBDA) {
            return make_cell(self, CLOSURE, f->expression->tail, f->environment);
        } else {
            return form == DEFINE ? define(self, f) : apply_primitive(self, f, form);
        }
    }
    return has_type(f->expression, SYMBOL) ? look_up(self, f->expression, f->environment)
                                           : f->expression;
}

static value evaluate(lisp *self, value expression, value environment)
{
    frame f = {.expression = expression, .environment = environment};
    allot_scope scope;
    allot_scope_open(self->collector, &scope, &f, sizeof f / sizeof(value));
    descend(self);
    value result = reduce(self, &f);
    self->depth--;
    allot_scope_close(self->collector, &scope);
    return result;
}
// NOLINTEND(misc-no-recursion)

static value evaluate_all(lisp *self, const char *text)
{
    value result = NULL;
    while (has_more(&text)) {
        result = evaluate(self, read_value(self, &text), NULL);
    }
    return result;
}

value lisp_run(lisp *self, const char *text)
{
    self->error = NULL;
    self->depth = 0;
    if (setjmp(self->on_error) != 0) {
        return NULL;
    }
    allot_scope_open(self->collector, &self->outermost, NULL, 0);
    value result = evaluate_all(self, text);
    allot_scope_close(self->collector, &self->outermost);
    return result;
}
