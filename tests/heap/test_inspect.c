#include "heap/fixture.h"

#include "heap/holes.h"

#include <string.h>

static void a_full_heap_has_statistics_and_no_free_block(void **state)
{
    (void)state;
    const fixture f = fresh_heap(4096);
    const size_t overhead = allot_heap_stats(f.heap).overhead_bytes;
    exhaust(f.heap);
    assert_int_equal(assert_sound(f.heap).free_blocks, 0);
    assert_int_equal(allot_heap_largest_alloc(f.heap), 0);
    assert_int_equal(allot_heap_stats(f.heap).lowest_free_bytes, 0);
    assert_int_equal(allot_heap_stats(f.heap).used_bytes, 4096 - overhead);
}

static void accounts_do_not_drift(void **state)
{
    (void)state;
    const fixture f = fresh_heap(4096);
    const allot_stats empty = allot_heap_stats(f.heap);
    void *blocks[512];
    size_t count = 0;
    while ((blocks[count] = allot_heap_alloc(f.heap, 4)) != NULL) {
        assert_int_equal(assert_sound(f.heap).used_bytes, ++count * GRANULE);
    }
    while (count > 0) {
        allot_heap_free(f.heap, blocks[--count]);
    }
    assert_int_equal(allot_heap_stats(f.heap).free_bytes, empty.free_bytes);
    assert_int_equal(allot_heap_stats(f.heap).overhead_bytes, empty.overhead_bytes);
}

static void the_low_water_mark_holds_until_it_is_reset(void **state)
{
    (void)state;
    const fixture f = fresh_heap(4096);
    const size_t empty = allot_heap_stats(f.heap).free_bytes;
    must_alloc(f.heap, 60);
    allot_heap_free(f.heap, must_alloc(f.heap, 1020));
    allot_heap_free(f.heap, must_alloc(f.heap, 252));
    assert_int_equal(allot_heap_stats(f.heap).lowest_free_bytes, empty - 64 - 1024);
    allot_heap_reset_low_water(f.heap);
    assert_int_equal(allot_heap_stats(f.heap).lowest_free_bytes, empty - 64);
    allot_heap_free(f.heap, allot_heap_realloc(f.heap, must_alloc(f.heap, 60), 124));
    assert_int_equal(allot_heap_stats(f.heap).lowest_free_bytes, empty - 64 - 128);
}

static void the_last_failure_is_recorded_and_the_hook_told(void **state)
{
    (void)state;
    const fixture f = fresh_heap(4096);
    assert_int_equal(allot_heap_stats(f.heap).last_failure.bytes, 0);
    assert_null(allot_heap_alloc(f.heap, SIZE_MAX - 1));
    assert_int_equal(allot_heap_stats(f.heap).last_failure.bytes, SIZE_MAX - 1);
    void *const block = must_alloc(f.heap, 3000);
    const size_t free_then = allot_heap_stats(f.heap).free_bytes;
    assert_null(allot_heap_aligned_alloc(f.heap, 256, 2077));
    allot_heap_free(f.heap, block);

    const allot_stats stats = allot_heap_stats(f.heap);
    assert_int_equal(stats.failures, 2);
    assert_int_equal(stats.last_failure.bytes, 2077);
    assert_int_equal(stats.last_failure.alignment, 256);
    assert_int_equal(stats.last_failure.free_bytes, free_then);
    const reports told = take_reports();
    assert_int_equal(told.shortages, 2);
    assert_int_equal(told.shortage_bytes, 2077);
    assert_ptr_equal(told.allocator, f.heap);
}

enum {
    ROW = 40,
};

typedef struct meddler {
    allot_heap *heap;
    uint32_t seed;
    void *blocks[ROW];
    bool disturbed[ROW];
    unsigned seen[ROW];
    const void *last_address;
} meddler;

/// Notes the block, then frees and reallocates others, as a task that pre-empts a walk might.
static bool note_and_meddle(const allot_block *block, void *context)
{
    meddler *const m = context;
    assert_true((uintptr_t)block->address > (uintptr_t)m->last_address);
    m->last_address = block->address;
    for (size_t i = 0; i < ROW; i++) {
        m->seen[i] += block->used && block->address == m->blocks[i] ? 1 : 0;
    }
    const uint32_t victim = random_below(&m->seed, ROW / 2) * 2;
    const size_t bytes = random_size(&m->seed, 8);
    allot_heap_free(m->heap, m->blocks[victim]);
    m->blocks[victim] =
        random_below(&m->seed, 2) == 0 ? allot_heap_calloc(m->heap, 1, bytes) : NULL;
    m->disturbed[victim] = true;
    return true;
}

static void a_walk_sees_each_lasting_block_once_while_the_heap_changes(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 300; seed++) {
        meddler m = {.heap = fresh_heap(16384).heap, .seed = seed};
        for (size_t i = 0; i < ROW; i++) {
            m.blocks[i] = must_alloc(m.heap, random_size(&m.seed, 8));
        }
        assert_true(allot_heap_walk(m.heap, note_and_meddle, &m));
        for (size_t i = 0; i < ROW; i++) {
            assert_true(m.disturbed[i] || m.seen[i] == 1);
        }
    }
}

typedef struct usurper {
    allot_heap *heap;
    uint8_t *blocks[3];
    uint32_t seed;
    unsigned lasting_seen;
} usurper;

/// Replaces the first block, and the second at which the walk rests, by one of random bytes.
static bool usurp_resting_place(const allot_block *block, void *context)
{
    usurper *const u = context;
    u->lasting_seen += block->address == u->blocks[2] ? 1 : 0;
    if (block->address == u->blocks[0]) {
        allot_heap_free(u->heap, u->blocks[0]);
        allot_heap_free(u->heap, u->blocks[1]);
        assert_ptr_equal(allot_heap_alloc(u->heap, 200), u->blocks[0]);
        const uint32_t word = random_below(&u->seed, UINT32_MAX);
        memcpy(u->blocks[1] - HEADER, &word, HEADER);
    }
    return true;
}

static void a_walk_is_not_misled_by_new_contents_where_it_rests(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(ALLOT_HEAP_MAX_BYTES);
    for (uint32_t seed = 1; seed <= 3000; seed++) {
        usurper u = {.heap = allot_heap_init(memory, ALLOT_HEAP_MAX_BYTES), .seed = seed};
        for (size_t i = 0; i < COUNT_OF(u.blocks); i++) {
            u.blocks[i] = must_alloc(u.heap, 100);
        }
        assert_true(allot_heap_walk(u.heap, usurp_resting_place, &u));
        assert_int_equal(u.lasting_seen, 1);
    }
}

static void the_check_finds_any_flipped_bit_of_the_region_table(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory((size_t)3 * 4096);
    allot_heap *const heap = allot_heap_init(memory + 4096, 4096);
    assert_int_equal(allot_heap_add_region(heap, memory + 8192, 4096), ALLOT_REGION_ADDED);
    uint8_t *const table = memory + 8192 + GRANULE - HEADER;
    for (unsigned bit = 0; bit < ALLOT_HEAP_MAX_REGIONS * 64; bit++) {
        table[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_false(allot_heap_check(heap));
        table[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
    assert_sound(heap);
}

static bool free_if_used(const allot_block *block, void *heap)
{
    allot_heap_free(heap, block->used ? block->address : NULL);
    return true;
}

static void a_visitor_may_stop_the_walk_or_free_what_it_is_shown(void **state)
{
    (void)state;
    const fixture f = fresh_heap(8192);
    for (size_t i = 0; i < 30; i++) {
        must_alloc(f.heap, i * 7);
    }
    int visits = 0;
    assert_true(allot_heap_walk(f.heap, stop_at_once, &visits));
    assert_int_equal(visits, 1);
    assert_true(allot_heap_walk(f.heap, free_if_used, f.heap));
    assert_int_equal(assert_sound(f.heap).used_blocks, 0);
}

static bool mark_bookkeeping(const allot_block *block, void *context)
{
    uint32_t ***const words = context;
    uint32_t *const header = (uint32_t *)block->address - 1;
    *(*words)++ = header;
    const size_t tail_words = block->total_bytes == 8 ? 1 : 3;
    for (size_t i = 1; !block->used && i <= tail_words; i++) {
        *(*words)++ = header + block->total_bytes / 4 - i;
    }
    return true;
}

static bool tally_if_usable_hole(const allot_block *block, void *context)
{
    hole_tally *const holes = context;
    if (!block->used && block->total_bytes > 8) {
        holes->count++;
        const uint32_t bytes = (uint32_t)block->total_bytes;
        holes->least_bytes = bytes < holes->least_bytes ? bytes : holes->least_bytes;
    }
    return true;
}

static void assert_counting_agrees_with_a_walk(allot_heap *heap)
{
    hole_tally counted = NO_HOLES;
    hole_tally walked = NO_HOLES;
    assert_true(allot_heap_count_holes(heap, &counted));
    assert_true(allot_heap_walk(heap, tally_if_usable_hole, &walked));
    assert_memory_equal(&counted, &walked, sizeof walked);
}

static void holes_are_counted_as_a_walk_counts_them(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(65536);
    allot_heap *const heap = allot_heap_init(memory, 8192);
    assert_int_equal(allot_heap_add_region(heap, memory + 8192, 65536 - 8192), ALLOT_REGION_ADDED);
    void *blocks[200] = {NULL};
    uint32_t seed = 1;
    for (uint32_t step = 0; step < 2000; step++) {
        void **const block = &blocks[random_below(&seed, COUNT_OF(blocks))];
        allot_heap_free(heap, *block);
        *block = step % 3 != 0 ? must_alloc(heap, random_size(&seed, 8)) : NULL;
        assert_counting_agrees_with_a_walk(heap);
    }
    assert_true(assert_sound(heap).free_blocks > 2);
}

static void a_count_of_holes_reads_no_list_that_a_small_heap_lacks(void **state)
{
    (void)state;
    const fixture f = fresh_heap(512);
    ((uint32_t *)f.heap)[-2] |= 1U; // The map's bit for the last list.
    assert_counting_agrees_with_a_walk(f.heap);
}

static void the_check_finds_any_flipped_bit_of_a_header_link_head_or_map(void **state)
{
    (void)state;
    const fixture f = fresh_heap(8192);
    void *blocks[24];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = memset(must_alloc(f.heap, i % 6 * 70 + 1), 0, i % 6 * 70 + 1);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
        allot_heap_free(f.heap, blocks[i]);
    }
    hole_tally sound = NO_HOLES;
    assert_true(allot_heap_count_holes(f.heap, &sound));
    uint32_t *words[256];
    uint32_t **end = words;
    assert_true(allot_heap_walk(f.heap, mark_bookkeeping, &end));
    for (int i = -2; i < 64; i++) {
        if (i != 0 && i != 1) { // Those two heads hold counts, which may have any value.
            *end++ = (uint32_t *)f.heap + i;
        }
    }
    *end++ = (uint32_t *)f.memory;                 // The magic number.
    *end++ = (uint32_t *)(f.memory + f.bytes) - 1; // The end marker.
    for (uint32_t **word = words; word < end; word++) {
        for (unsigned bit = 0; bit < 32; bit++) {
            **word ^= 1U << bit;
            assert_false(allot_heap_check(f.heap));
            hole_tally holes = NO_HOLES;
            if (allot_heap_count_holes(f.heap, &holes)) { // A lost bit of a map hides one list.
                assert_in_range(holes.count, sound.count - 4, sound.count);
                assert_true(holes.least_bytes >= sound.least_bytes && holes.least_bytes % 8 == 0);
            }
            **word ^= 1U << bit;
        }
    }
    assert_sound(f.heap);
}

enum {
    ROW_BLOCKS = 80,
    ROW_BYTES = 60,
};

/// A walk of a row of blocks, behind which things go wrong when it has come to block `turn`.
typedef struct setback {
    allot_heap *heap;
    uint8_t *blocks[ROW_BLOCKS];
    size_t turn;
    size_t shown;
} setback;

static bool free_and_spoil_behind(const allot_block *block, void *context)
{
    setback *const s = context;
    if (!block->used) {
        return true;
    }
    assert_ptr_equal(block->address, s->blocks[s->shown]);
    if (s->shown++ == s->turn) {
        for (size_t back = 0; back <= 12; back++) {
            allot_heap_free(s->heap, back == 11 ? NULL : s->blocks[s->turn - back]);
        }
        s->blocks[s->turn - 11][-1] ^= 0x20U;
    }
    return true;
}

static void a_walk_that_is_thrown_back_ends_at_damage_that_it_had_passed(void **state)
{
    (void)state;
    for (size_t turn = 14; turn < ROW_BLOCKS - 1; turn++) {
        setback s = {.heap = fresh_heap(16384).heap, .turn = turn};
        for (size_t i = 0; i < ROW_BLOCKS; i++) {
            s.blocks[i] = must_alloc(s.heap, ROW_BYTES);
        }
        assert_false(allot_heap_walk(s.heap, free_and_spoil_behind, &s));
        assert_int_equal(s.shown, turn + 1);
    }
}

int run_inspect_tests(void)
{
    const struct CMUnitTest inspection[] = {
        PROMISE(a_full_heap_has_statistics_and_no_free_block),
        PROMISE(accounts_do_not_drift),
        PROMISE(the_low_water_mark_holds_until_it_is_reset),
        PROMISE(the_last_failure_is_recorded_and_the_hook_told),
        PROMISE(a_walk_sees_each_lasting_block_once_while_the_heap_changes),
        PROMISE(a_walk_is_not_misled_by_new_contents_where_it_rests),
        PROMISE(the_check_finds_any_flipped_bit_of_the_region_table),
        PROMISE(holes_are_counted_as_a_walk_counts_them),
        PROMISE(a_count_of_holes_reads_no_list_that_a_small_heap_lacks),
        PROMISE(a_visitor_may_stop_the_walk_or_free_what_it_is_shown),
        PROMISE(the_check_finds_any_flipped_bit_of_a_header_link_head_or_map),
        PROMISE(a_walk_that_is_thrown_back_ends_at_damage_that_it_had_passed),
    };
    return cmocka_run_group_tests(inspection, NULL, NULL);
}
