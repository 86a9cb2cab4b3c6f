#include "report/compare.h"
#include "report/number.h"

#include <string.h>

phrase compare_note(const comparison *result, const comparison_row *row)
{
    const allocator_kind *const kind = row->setup.kind;
    phrase note = {""};
    if (row->status != REPLAY_SERVED) {
        say(&note, "cannot serve this trace, even in 1 GiB");
    } else if (kind == &planned_kind) {
        say(&note, "%s pools serve %s of the requests",
            result->is_plan_given ? "the given" : "fitted to this very trace, the",
            percent(result->pooled_share).text);
    } else if (kind == &arena_kind) {
        say(&note, "never reset, so its holes are mostly freed blocks");
    }
    if (kind == &pool_kind || kind == &bitmap_kind) {
        say(&note, "%swith %s of %s", note.text[0] == '\0' ? "" : ", ",
            kind == &pool_kind ? "blocks" : "units", counted(row->setup.unit_bytes, "byte").text);
    }
    if (row->setup.target.checks == 2 && !kind->has_guards) {
        say(&note, "%swithout guards", note.text[0] == '\0' ? "" : ", ");
    }
    return note;
}

static void weigh_heap_4(phrase *advice, const comparison_row *heap, const comparison_row *heap_4)
{
    if (heap_4->status != REPLAY_SERVED) {
        say(advice, ", where heap_4 cannot serve the trace.");
    } else {
        say(advice,
            ", %s heap_4, and takes constant time, where heap_4 examines up to %s in one call.",
            relative(heap->ram_bytes, heap_4->ram_bytes).text,
            counted(heap_4->longest_search, "free block").text);
    }
}

/// Of the allocators that take constant time too, the one that needs least.
static const comparison_row *leanest(const comparison *result)
{
    const comparison_row *best = &result->rows[ALLOCATOR_HEAP];
    for (const comparison_row *row = result->rows; row != result->rows + COMPARISON_ROWS; row++) {
        const allocator_kind *const kind = row->setup.kind;
        if (row->status == REPLAY_SERVED && row->ram_bytes < best->ram_bytes && !kind->searches &&
            kind != &bitmap_kind &&
            allocator_is_guarded(&row->setup) == allocator_is_guarded(&best->setup)) {
            best = row;
        }
    }
    return best;
}

phrase compare_advice(const comparison *result)
{
    const comparison_row *const heap = &result->rows[ALLOCATOR_HEAP];
    const comparison_row *const planned = &result->rows[ALLOCATOR_PLANNED];
    phrase advice = {""};
    if (heap->status != REPLAY_SERVED) {
        say(&advice, "Allot's heap cannot serve this trace: `allot size` names the request.");
        return advice;
    }
    say(&advice, "Allot's heap needs %s", counted(heap->ram_bytes, "byte").text);
    weigh_heap_4(&advice, heap, &result->rows[ALLOCATOR_HEAP_4]);

    if (result->recorded_bytes != 0) {
        say(&advice, " The allocator that was recorded spread its blocks over %s.",
            counted(result->recorded_bytes, "byte").text);
    }

    const comparison_row *const best = leanest(result);
    if (best != heap && best != planned) {
        say(&advice, " The %s suits this trace better still: it is faster, and needs %s the heap.",
            best->setup.kind->name, relative(best->ram_bytes, heap->ram_bytes).text);
    } else if (planned->status == REPLAY_SERVED && result->pooled_share >= 0.5) {
        say(&advice,
            " If mean speed matters, add the pools of `allot plan`: they serve %s of the requests, "
            "and the whole needs %s the heap alone.",
            percent(result->pooled_share).text, relative(planned->ram_bytes, heap->ram_bytes).text);
    }
    return advice;
}
