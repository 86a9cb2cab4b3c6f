// Sequences of calls on each kind of allocator, beside a model that knows only which blocks are
// live and what they hold. The first byte picks the allocator, and each call takes a few more.
#include "allocator/makers.h"
#include "support/accounts.h"
#include "support/testing.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/check.h>
#include <allot/heap.h>
#include <allot/slab.h>

#include <stdlib.h>

enum {
    SLOTS = 64,
    MARKS = 4,
    /// So much at each end of a block has a pattern, which is where bookkeeping would spill.
    MARKED_BYTES = 48,
};

typedef struct slot {
    uint8_t *block; ///< NULL while it is vacant.
    size_t bytes;
    uint32_t born; ///< The number of the call that made it, and the seed of its pattern.
} slot;

typedef struct model {
    const uint8_t *input;
    const uint8_t *input_end;
    allot_allocator calls;
    bool is_arena;
    uint32_t call;
    slot slots[SLOTS];
    struct {
        allot_mark mark;
        uint32_t born;
    } marks[MARKS];
    size_t mark_count;
} model;

#define IS_KIND(m, kind) ((m)->calls.operations == allot_##kind##_as_allocator(NULL).operations)

static uint32_t next_byte(model *m)
{
    return m->input < m->input_end ? *m->input++ : 0;
}

/// Of any magnitude that the memory has, or a little either side of what is free, or about to wrap.
static size_t next_size(model *m)
{
    const uint32_t scale = next_byte(m) % 16;
    const size_t digits = next_byte(m);
    if (scale == 15) {
        return (SIZE_MAX >> digits / 64 * 16) - digits % 64;
    }
    if (scale == 14) {
        return allot_stats_of(m->calls).free_bytes + 16 - digits * digits / 16;
    }
    return scale < 4 ? digits : (digits << (scale - 4)) + next_byte(m);
}

static size_t front_bytes(size_t bytes)
{
    return bytes < MARKED_BYTES ? bytes : MARKED_BYTES;
}

static size_t back_bytes(size_t bytes)
{
    return front_bytes(bytes - front_bytes(bytes));
}

/// Whether `block` has what `old` had, as far as `bytes`.
static bool has_contents(const uint8_t *block, slot old, size_t bytes)
{
    const size_t kept = bytes < old.bytes ? bytes : old.bytes;
    const size_t back = old.bytes - back_bytes(old.bytes);
    return has_pattern(block, front_bytes(kept), old.born) &&
           (kept <= back || has_pattern(block + back, kept - back, ~old.born));
}

static void remember(model *m, slot *s, uint8_t *block, size_t bytes)
{
    const size_t usable = m->is_arena ? bytes : allot_usable_size(m->calls, block);
    assert_true(usable >= bytes);
    *s = (slot){NULL, 0, 0};
    for (const slot *other = m->slots; other < m->slots + SLOTS; other++) {
        assert_true(m->is_arena || other->block != block);
        assert_true(usable == 0 || other->bytes == 0 ||
                    (uintptr_t)block + usable <= (uintptr_t)other->block ||
                    (uintptr_t)other->block + other->bytes <= (uintptr_t)block);
    }
    *s = (slot){block, usable, m->call};
    fill_pattern(block, front_bytes(usable), s->born);
    fill_pattern(block + usable - back_bytes(usable), back_bytes(usable), ~s->born);
}

/// An alloc if the slot is vacant, and otherwise a realloc.
static void request(model *m, slot *s, size_t alignment)
{
    const size_t bytes = next_size(m);
    uint8_t *const block = allot_aligned_realloc(m->calls, s->block, s->bytes, alignment, bytes);
    const reports told = take_reports();
    assert_int_equal(told.faults, 0);
    assert_int_equal(told.shortages, block == NULL);
    if (block == NULL) {
        assert_true(s->block == NULL || bytes > s->bytes || (uintptr_t)s->block % alignment != 0);
        return;
    }
    assert_int_equal((uintptr_t)block % alignment, 0);
    assert_true(has_contents(block, *s, bytes));
    remember(m, s, block, bytes);
}

static void release(model *m, slot *s)
{
    allot_free(m->calls, s->block);
    assert_int_equal(take_reports().faults, 0);
    *s = (slot){NULL, 0, 0};
}

static void assert_refused(const model *m, void *pointer)
{
    const size_t used_bytes = allot_stats_of(m->calls).used_bytes;
    allot_free(m->calls, pointer);
    assert_int_equal(take_reports().faults, 1);
    assert_int_equal(allot_stats_of(m->calls).used_bytes, used_bytes);
}

/// Only the mistakes that every allocator with a free is certain to catch.
static void misuse(model *m, slot *s)
{
    static _Alignas(64) uint8_t foreign[128];
    assert_refused(m, foreign + 64);
    uint8_t *const block = s->block;
    if (block != NULL && !m->is_arena) {
        assert_refused(m, block + 1 + next_byte(m) % 3);
        release(m, s);
        assert_refused(m, block);
    }
}

static void mark_or_rewind(model *m, size_t index)
{
    allot_arena *const arena = (allot_arena *)m->calls.self;
    if (index >= m->mark_count) {
        m->marks[m->mark_count].mark = allot_arena_mark(arena);
        m->marks[m->mark_count++].born = m->call;
        return;
    }
    allot_arena_rewind(arena, m->marks[index].mark);
    m->mark_count = index + 1;
    // A block that was resized since may have moved past the mark, so it is given up too.
    for (slot *s = m->slots; s < m->slots + SLOTS; s++) {
        *s = s->born > m->marks[index].born ? (slot){NULL, 0, 0} : *s;
    }
}

static void request_by_wish(model *m, slot *s)
{
    release(m, s);
    const uint32_t choice = next_byte(m);
    const allot_wish wish = {.needs = choice % 4, .prefers = choice / 4 % 4};
    const size_t bytes = next_size(m);
    uint8_t *const block = allot_banks_alloc((allot_banks *)m->calls.self, wish, bytes);
    if (block != NULL) {
        remember(m, s, block, bytes);
    }
}

/// What only this kind of allocator can do.
static void make_own_call(model *m, slot *s)
{
    const uint32_t choice = next_byte(m);
    const size_t region_bytes = ALLOT_HEAP_MIN_BYTES + (size_t)choice * 13;
    if (m->is_arena) {
        mark_or_rewind(m, choice % MARKS);
    } else if (IS_KIND(m, heap)) {
        allot_heap_add_region((allot_heap *)m->calls.self, fenced_memory(region_bytes),
                              region_bytes);
    } else if (IS_KIND(m, banks) && choice % 4 == 0) {
        allot_banks_add((allot_banks *)m->calls.self, fenced_memory(region_bytes), region_bytes,
                        choice / 4 % 16);
    } else if (IS_KIND(m, banks)) {
        request_by_wish(m, s);
    } else if (IS_KIND(m, slab)) {
        allot_slab_trim((allot_slab *)m->calls.self);
    }
    assert_int_equal(take_reports().faults, 0);
}

/// The same request for several slots, which is how pages and words fill up.
static void request_many(model *m, const slot *first)
{
    const uint8_t *const size = m->input;
    for (slot *s = m->slots; s <= first; s++) {
        m->input = size;
        request(m, s, ALLOT_ALIGNMENT);
    }
}

static void assert_sound(const model *m)
{
    size_t live_bytes = 0;
    for (const slot *s = m->slots; s < m->slots + SLOTS; s++) {
        assert_true(has_contents(s->block, *s, s->bytes));
        live_bytes += s->bytes;
    }
    assert_true(assert_accounts_agree(m->calls).used_bytes >= live_bytes);
    allot_check_cursor cursor = {0};
    assert_int_equal(allot_check_step(m->calls, &cursor, SIZE_MAX), ALLOT_CHECK_SOUND);
}

static void make_call(model *m)
{
    const uint32_t kind = next_byte(m) % 16;
    slot *const s = &m->slots[next_byte(m) % SLOTS];
    assert_true(has_contents(s->block, *s, s->bytes));
    m->call++;
    if (kind < 6) {
        request(m, s, ALLOT_ALIGNMENT);
    } else if (kind < 8) {
        request(m, s, (size_t)1 << next_byte(m) % 13);
    } else if (kind < 12) {
        release(m, s);
    } else if (kind == 12) {
        misuse(m, s);
    } else if (kind == 13) {
        make_own_call(m, s);
    } else if (kind == 14) {
        request_many(m, s);
    } else {
        assert_sound(m);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // Outside a test, cmocka says what failed only if it is to abort.
    setenv("CMOCKA_TEST_ABORT", "1", 0);
    model m = {.input = data, .input_end = data + size};
    const size_t index = next_byte(&m) % COUNT_OF(makers);
    m.calls = makers[index]();
    m.is_arena = index == arena_index;
    const size_t used_at_first = allot_stats_of(m.calls).used_bytes;
    while (m.input < m.input_end) {
        make_call(&m);
    }
    assert_sound(&m);
    for (slot *s = m.slots; s < m.slots + SLOTS; s++) {
        release(&m, s);
    }
    assert_true(m.is_arena || allot_stats_of(m.calls).used_bytes == used_at_first);
    return finish_promise(NULL);
}
