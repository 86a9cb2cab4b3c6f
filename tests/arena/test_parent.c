#include "arena/fixture.h"

#include <string.h>

typedef struct family {
    allot_heap *heap;
    allot_arena *arena;
} family;

static family fresh_family(size_t heap_bytes)
{
    allot_heap *const heap = fenced_heap(heap_bytes);
    return (family){heap, allot_arena_create(allot_heap_as_allocator(heap), CHUNK_BYTES)};
}

static size_t lent(family f)
{
    return allot_heap_stats(f.heap).used_bytes;
}

/// Returns the first block of the last of them.
static uint8_t *add_chunks(family f, size_t count)
{
    uint8_t *block = NULL;
    for (size_t i = 0; i < count; i++) {
        block = allot_arena_alloc(f.arena, CHUNK_BYTES * 3 / 4);
        assert_non_null(block);
    }
    return block;
}

static void rewind_reset_and_release_give_chunks_back(void **state)
{
    (void)state;
    const family f = fresh_family(1 << 16);
    const size_t at_first = lent(f);
    add_chunks(f, 3);
    const allot_mark mark = allot_arena_mark(f.arena);
    const size_t at_mark = lent(f);
    add_chunks(f, 3);
    assert_true(at_first < at_mark && at_mark < lent(f));
    allot_arena_rewind(f.arena, mark);
    assert_int_equal(lent(f), at_mark);
    allot_arena_reset(f.arena);
    assert_int_equal(lent(f), at_first);
    assert_stale(f.arena, mark);
    add_chunks(f, 3);
    allot_arena_freeze(f.arena);
    allot_arena_release(f.arena);
    assert_int_equal(lent(f), 0);
}

static void an_arena_in_a_buffer_turns_to_its_parent_only_when_full(void **state)
{
    (void)state;
    const family f = {fenced_heap(1 << 16), fresh_arena()};
    assert_true(allot_arena_set_parent(f.arena, allot_heap_as_allocator(f.heap), CHUNK_BYTES));
    allot_arena_alloc(f.arena, allot_arena_stats(f.arena).free_bytes);
    assert_int_equal(lent(f), 0);
    assert_non_null(allot_arena_alloc(f.arena, 1));
    assert_int_equal(assert_sound(f.arena).total_bytes, ARENA_BYTES + CHUNK_BYTES);
    allot_arena_release(f.arena);
    assert_int_equal(lent(f), 0);
    assert_null(allot_arena_alloc(f.arena, 1));
    assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
}

static void an_unusable_parent_or_chunk_size_is_refused(void **state)
{
    (void)state;
    allot_arena *const arena = fresh_arena();
    const allot_allocator parent = allot_heap_as_allocator(fenced_heap(4096));
    assert_false(allot_arena_set_parent(arena, (allot_allocator){0}, CHUNK_BYTES));
    assert_false(allot_arena_set_parent(arena, allot_arena_as_allocator(arena), CHUNK_BYTES));
    assert_false(allot_arena_set_parent(arena, parent, 32));
    assert_false(allot_arena_set_parent(arena, parent, ALLOT_ARENA_MAX_BYTES + 1));
    assert_true(allot_arena_set_parent(arena, parent, CHUNK_BYTES));
    assert_false(allot_arena_set_parent(arena, parent, CHUNK_BYTES));
    assert_null(allot_arena_create(parent, ALLOT_ARENA_BYTES(1, 0) - 1));
    assert_null(allot_arena_create(parent, 8192));
    assert_null(allot_arena_create(parent, ALLOT_ARENA_MAX_BYTES + 1));
    assert_null(allot_arena_create((allot_allocator){0}, CHUNK_BYTES));
    assert_int_equal(allot_stats_of(parent).used_bytes, 0);
}

static void a_request_that_the_parent_refuses_changes_nothing(void **state)
{
    (void)state;
    assert_huge_sizes_fail(allot_arena_as_allocator(fresh_family(1 << 16).arena));
}

static void an_arena_can_be_a_parent_and_run_dry_without_a_fault(void **state)
{
    (void)state;
    allot_arena *const parent = fresh_arena();
    allot_arena *const child = allot_arena_create(allot_arena_as_allocator(parent), CHUNK_BYTES);
    while (allot_arena_alloc(child, 100) != NULL) {
    }
    allot_arena_release(child);
    assert_int_equal(take_reports().faults, 0);
    assert_int_equal(assert_sound(parent).failures, 1);
}

static void a_block_that_grows_in_small_steps_is_seldom_copied(void **state)
{
    (void)state;
    const family f = fresh_family(1 << 18);
    void *block = NULL;
    unsigned moves = 0;
    for (size_t bytes = 0; bytes < 50000; bytes += 10) {
        void *const grown = allot_arena_realloc(f.arena, block, bytes, bytes + 10);
        assert_non_null(grown);
        moves += grown != block ? 1U : 0U;
        block = grown;
    }
    assert_in_range(moves, 2, 16);
}

static void realloc_needs_no_more_of_the_parent_than_alloc_does(void **state)
{
    (void)state;
    allot_heap *const parent = fenced_heap(8192);
    allot_arena *const arena = allot_arena_create(allot_heap_as_allocator(parent), CHUNK_BYTES);
    uint8_t *const block = memset(allot_arena_alloc(arena, 3000), 0x5A, 3000);

    const uint8_t *const moved = allot_arena_realloc(arena, block, 3000, 3200);

    assert_non_null(moved);
    assert_memory_equal(moved, block, 3000);
    assert_int_equal(take_reports().shortage_bytes, allot_heap_stats(parent).last_failure.bytes);
    assert_int_equal(allot_heap_stats(parent).failures, 1);
    assert_int_equal(assert_sound(arena).failures, 0);
}

static void a_damaged_chunk_header_is_reported_and_never_followed(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < 32; offset++) {
        const family f = fresh_family(1 << 14);
        uint8_t *const oldest = allot_arena_alloc(f.arena, 2);
        uint8_t *const header = add_chunks(f, 3) - ALLOT_ROUND_UP(32, ALLOT_ALIGNMENT);
        add_chunks(f, 1);
        const size_t before = lent(f);
        header[offset] ^= 0x10;
        assert_false(allot_arena_check(f.arena));
        if (ALLOT_CHECKS) {
            assert_false(allot_arena_resize(f.arena, oldest, 2, 1));
            assert_one_fault(ALLOT_FAULT_DAMAGE, header);
        }
        allot_arena_reset(f.arena);
        assert_one_fault(ALLOT_FAULT_DAMAGE, header);
        allot_arena_release(f.arena);
        assert_one_fault(ALLOT_FAULT_DAMAGE, header);
        assert_int_equal(lent(f), before);
    }
}

static bool reset_and_scrub(const allot_block *block, void *context)
{
    const family *const f = context;
    if (block->used) {
        allot_arena_reset(f->arena);
        const size_t bytes = allot_heap_largest_alloc(f->heap);
        allot_heap_free(f->heap, memset(allot_heap_alloc(f->heap, bytes), 0xFF, bytes));
    }
    return true;
}

static void a_visitor_may_give_back_the_chunk_that_it_is_shown(void **state)
{
    (void)state;
    family f = fresh_family(1 << 14);
    add_chunks(f, 5);
    assert_true(allot_arena_walk(f.arena, reset_and_scrub, &f));
    assert_int_equal(assert_sound(f.arena).used_bytes, 0);
}

/// A parent that has any amount to lend.
typedef struct lender {
    allot_arena *arena;
    bool freezes; ///< While it lends, as another thread might.
    size_t last_bytes;
    unsigned loans;
} lender;

static void *lend(allot_instance *self, size_t alignment, size_t bytes)
{
    lender *const l = (lender *)self;
    if (l->freezes) {
        allot_arena_freeze(l->arena);
    }
    l->last_bytes = bytes;
    l->loans++;
    return fenced_memory(ALLOT_ROUND_UP(bytes, alignment));
}

static void take_back(allot_instance *self, void *chunk)
{
    (void)chunk;
    ((lender *)self)->loans--;
}

static void open_lender(lender *l, size_t chunk_bytes)
{
    static const allot_operations operations = {.alloc = lend, .free = take_back};
    *l = (lender){.arena = fresh_arena()};
    const allot_allocator parent = {&operations, (allot_instance *)l};
    assert_true(allot_arena_set_parent(l->arena, parent, chunk_bytes));
}

static void an_arena_that_is_frozen_before_or_while_it_asks_keeps_no_chunk(void **state)
{
    (void)state;
    lender l;
    open_lender(&l, CHUNK_BYTES);
    l.freezes = true;
    for (int i = 0; i < 2; i++) {
        l.last_bytes = 0;
        assert_null(allot_arena_alloc(l.arena, ARENA_BYTES));
        assert_one_fault(ALLOT_FAULT_FROZEN, NULL);
        assert_int_equal(l.last_bytes != 0, i == 0);
        assert_int_equal(l.loans, 0);
    }
}

static void chunks_stop_at_a_gibibyte_each_and_short_of_four_in_all(void **state)
{
    (void)state;
    if (sizeof(size_t) == 4) {
        skip();
    }
    const size_t bytes = ALLOT_ARENA_MAX_BYTES - 500;
    lender l;
    open_lender(&l, CHUNK_BYTES);
    // A block that moves is given room to grow, but not past the limit.
    assert_non_null(allot_arena_realloc(l.arena, allot_arena_alloc(l.arena, 2000), 2000, bytes));
    assert_int_equal(l.last_bytes, ALLOT_ARENA_MAX_BYTES);

    open_lender(&l, ALLOT_ARENA_MAX_BYTES);
    while (allot_arena_alloc(l.arena, bytes) != NULL) {
    }
    assert_int_equal(l.loans, 3);
    assert_int_equal(take_reports().shortages, 1);
    allot_arena_release(l.arena);
    assert_int_equal(l.loans, 0);
}

int run_parent_tests(void)
{
    const struct CMUnitTest parent[] = {
        PROMISE(rewind_reset_and_release_give_chunks_back),
        PROMISE(an_arena_in_a_buffer_turns_to_its_parent_only_when_full),
        PROMISE(an_unusable_parent_or_chunk_size_is_refused),
        PROMISE(a_request_that_the_parent_refuses_changes_nothing),
        PROMISE(an_arena_can_be_a_parent_and_run_dry_without_a_fault),
        PROMISE(a_block_that_grows_in_small_steps_is_seldom_copied),
        PROMISE(realloc_needs_no_more_of_the_parent_than_alloc_does),
        PROMISE(a_damaged_chunk_header_is_reported_and_never_followed),
        PROMISE(a_visitor_may_give_back_the_chunk_that_it_is_shown),
        PROMISE(an_arena_that_is_frozen_before_or_while_it_asks_keeps_no_chunk),
        PROMISE(chunks_stop_at_a_gibibyte_each_and_short_of_four_in_all),
    };
    return cmocka_run_group_tests(parent, NULL, NULL);
}
