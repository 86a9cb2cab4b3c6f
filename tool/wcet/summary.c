#include "wcet/summary.h"

#include "base/array.h"
#include "wcet/walk.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int compare_contexts(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(call_context));
}

analysis *analysis_open(const code_map *code)
{
    analysis *self = array_of_zeros(1, sizeof *self);
    self->code = code;
    if (!arm_decoder_open(&self->decoder)) {
        free(self);
        return NULL;
    }
    return self;
}

void analysis_close(analysis *self)
{
    while (self->summaries != NULL) {
        summary *root = *(summary **)self->summaries;
        tdelete(root, &self->summaries, compare_contexts);
        summary_clear(root);
        free(root);
    }
    arm_decoder_close(&self->decoder);
    free(self);
}

call_context context_of(code_pointer entry, bool follows_masks)
{
    call_context context = {.entry = entry, .follows_masks = follows_masks};
    for (size_t i = 0; i < ARGUMENTS; i++) {
        context.arguments[i] = ANY_NUMBER;
    }
    return context;
}

summary *summary_for(analysis *self, const call_context *context)
{
    summary **known = tfind(context, &self->summaries, compare_contexts);
    if (known != NULL) {
        return *known;
    }
    summary *fresh = array_of_zeros(1, sizeof *fresh);
    fresh->context = *context;
    memory_required(tsearch(fresh, &self->summaries, compare_contexts));
    self->active[self->depth++] = context->entry;
    walk_function(self, fresh);
    self->depth--;
    return fresh;
}

int remarks_compare(const void *left, const void *right)
{
    const remark *a = left;
    const remark *b = right;
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->address, b->address);
}

static void merge_remark(remark *into, remark other)
{
    into->unbounded |= other.unbounded;
    into->turns = MAX(into->turns, other.turns);
}

size_t remarks_merge(remark *remarks, size_t count)
{
    if (count == 0) {
        return 0;
    }
    qsort(remarks, count, sizeof *remarks, remarks_compare);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (remarks_compare(&remarks[last], &remarks[i]) == 0) {
            merge_remark(&remarks[last], remarks[i]);
        } else {
            remarks[++last] = remarks[i];
        }
    }
    return last + 1;
}

void summary_note(summary *self, remark note)
{
    self->unbounded |= note.unbounded;
    for (size_t i = self->remark_count; i-- > 0;) {
        if (remarks_compare(&self->remarks[i], &note) == 0) {
            merge_remark(&self->remarks[i], note);
            return;
        }
    }
    APPEND(self->remarks, self->remark_count, note);
}

void summary_clear(summary *self)
{
    machines_free(self->exits);
    free(self->remarks);
    free(self->callees);
    *self = (summary){.context = self->context};
}

static void add_remark(function_bounds *out, remark note)
{
    out->unbounded |= note.unbounded;
    APPEND(out->remarks, out->remark_count, note);
}

/// Adds the remarks of `root` and all that it calls: every one, or only the obstacles to `figures`.
static void collect_remarks(analysis *self, summary *root, uint32_t figures, function_bounds *out)
{
    summary **found = NULL;
    size_t count = 0;
    APPEND(found, count, root);
    root->visit = ++self->visits;
    for (size_t i = 0; i < count; i++) {
        const summary *each = found[i];
        for (size_t j = 0; j < each->remark_count; j++) {
            remark note = each->remarks[j];
            note.unbounded &= figures;
            if (note.unbounded != 0 || figures == ALL_FIGURES) {
                add_remark(out, note);
            }
        }
        for (size_t j = 0; j < each->callee_count; j++) {
            if (each->callees[j]->visit != self->visits) {
                each->callees[j]->visit = self->visits;
                APPEND(found, count, each->callees[j]);
            }
        }
    }
    free(found);
}

/// A second pass, in which the caller has masked nothing.
static void bound_masked_time(analysis *self, code_pointer entry, function_bounds *out)
{
    const call_context context = context_of(entry, true);
    summary *whole = summary_for(self, &context);
    out->masked = whole->longest_masked;
    collect_remarks(self, whole, FIGURE_MASKED, out);
    for (const machine *each = whole->exits; each != NULL; each = each->next) {
        if (each->masks != 0) {
            add_remark(out, (remark){REMARK_RETURNS_MASKED, each->masked_at, FIGURE_MASKED, 0});
        }
    }
}

function_bounds analysis_bound(analysis *self, code_pointer entry)
{
    const call_context context = context_of(entry, false);
    summary *whole = summary_for(self, &context);
    function_bounds out = {.stack_bytes = whole->stack_bytes};
    collect_remarks(self, whole, ALL_FIGURES, &out);
    for (const machine *each = whole->exits; each != NULL; each = each->next) {
        out.time = cost_max(out.time, each->spent);
    }
    if (whole->exits == NULL && (out.unbounded & FIGURE_TIME) == 0) {
        add_remark(&out, (remark){REMARK_NO_RETURN, address_at(entry), FIGURE_TIME, 0});
    }
    if (whole->writes_masks && (out.unbounded & FIGURE_MASKED) == 0) {
        bound_masked_time(self, entry, &out);
    }
    out.remark_count = remarks_merge(out.remarks, out.remark_count);
    // Without a bound on the whole, one on a loop in some of its calls would only mislead.
    while ((out.unbounded & FIGURE_TIME) != 0 &&
           out.remarks[out.remark_count - 1].kind == REMARK_BOUNDED_LOOP) {
        out.remark_count--;
    }
    return out;
}
