// What allot_check_step promises.
#include "allocator/check.h"
#include "allocator/makers.h"
#include "support/sharing.h"
#include "support/testing.h"

#include <allot/cache.h>

#include <string.h>

enum {
    CHURNED = 60,
    MOST_STEPS = 5000, ///< For a pass over that many blocks.
    HEADER = 4,        ///< Of a heap's block.
};

/// An allocator that is used between the steps of its check.
typedef struct churn {
    allot_allocator allocator;
    uint32_t seed;
    allot_check_cursor cursor;
    uint8_t *blocks[CHURNED];
    size_t sizes[CHURNED];
} churn;

static void change(churn *c, uint32_t i)
{
    const uint32_t choice = random_below(&c->seed, 8);
    if (choice >= 2) {
        allot_free(c->allocator, c->blocks[i]);
        c->blocks[i] = NULL;
    }
    const size_t bytes = random_size(&c->seed, 9);
    const size_t alignment = choice % 4 == 1 ? WIDEST : ALLOT_ALIGNMENT;
    uint8_t *const block = choice == 7 ? NULL
                                       : allot_aligned_realloc(c->allocator, c->blocks[i],
                                                               c->sizes[i], alignment, bytes);
    if (block != NULL) {
        fill_pattern(block, bytes, c->seed);
        c->blocks[i] = block;
        c->sizes[i] = bytes;
    }
}

static churn begin_churn(allot_allocator allocator, uint32_t seed)
{
    churn c = {.allocator = allocator, .seed = seed};
    for (uint32_t i = 0; i < CHURNED; i++) {
        change(&c, i);
    }
    return c;
}

/// Runs a pass, which must end, with `calls` between one step and the next.
static allot_check_status run_pass(churn *c, size_t budget, unsigned calls)
{
    allot_check_status status = ALLOT_CHECK_MORE;
    for (unsigned steps = 0; status == ALLOT_CHECK_MORE; steps++) {
        assert_true(steps < MOST_STEPS);
        for (unsigned i = 0; i < calls; i++) {
            change(c, random_below(&c->seed, CHURNED));
        }
        status = allot_check_step(c->allocator, &c->cursor, budget);
    }
    return status;
}

static void assert_located(churn *c, unsigned calls, const void *damage, const void *culprit)
{
    assert_int_equal(run_pass(c, 1, calls), ALLOT_CHECK_DAMAGED);
    assert_ptr_equal(c->cursor.damage, damage);
    assert_ptr_equal(c->cursor.culprit, culprit);
}

/// Damages a word for one pass under churn. The next, with it mended, must be sound.
static void assert_flip_is_located(churn *c, uint8_t *word, const void *damage, const void *culprit)
{
    word[3] ^= 0x20U;
    assert_located(c, 3, damage, culprit);
    word[3] ^= 0x20U;
    assert_int_equal(run_pass(c, 16, 3), ALLOT_CHECK_SOUND);
}

static void passes_end_with_no_false_alarm_whatever_is_called_between_steps(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        churn c = begin_churn(makers[kind](), 1);
        for (unsigned pass = 0; pass < 24; pass++) {
            assert_int_equal(run_pass(&c, pass % 4, pass / 4), ALLOT_CHECK_SOUND);
        }
        assert_int_equal(run_pass(&c, 16, 3 * CHURNED), ALLOT_CHECK_SOUND);
        assert_int_equal(run_pass(&c, SIZE_MAX, 0), ALLOT_CHECK_SOUND);
    }
}

static void a_heap_s_pass_ends_though_nearly_every_block_is_replaced_between_steps(void **state)
{
    (void)state;
    churn c = begin_churn(makers[0](), 2);
    assert_int_equal(run_pass(&c, 1, 2 * CHURNED), ALLOT_CHECK_SOUND);
}

static void regions_may_be_added_on_either_side_of_a_pass(void **state)
{
    (void)state;
    for (size_t steps = 1; steps < 60; steps += 7) {
        uint8_t *const memory = fenced_memory((size_t)8 * 4096);
        allot_heap *const heap = allot_heap_init(memory + (size_t)3 * 4096, 4096);
        churn c = begin_churn(allot_heap_as_allocator(heap), 3);
        for (size_t i = 1; i < 8; i++) {
            assert_int_not_equal(allot_check_step(c.allocator, &c.cursor, steps),
                                 ALLOT_CHECK_DAMAGED);
            assert_int_equal(allot_heap_add_region(heap, memory + (3 + i * 5) % 8 * 4096, 4096),
                             ALLOT_REGION_ADDED);
            change(&c, (uint32_t)i);
        }
        assert_int_equal(run_pass(&c, 1, 2), ALLOT_CHECK_SOUND);
    }
}

/// Neighbours that the churn leaves alone.
typedef struct row {
    uint8_t *blocks[5];
} row;

/// Larger than the churn's blocks and holes, so that they come from the end, one after another.
static row lay_row(allot_allocator allocator)
{
    row r;
    for (size_t i = 0; i < COUNT_OF(r.blocks); i++) {
        r.blocks[i] = allot_alloc(allocator, 4000);
        assert_true(i == 0 || (size_t)(r.blocks[i] - r.blocks[i - 1]) < 4200);
    }
    return r;
}

static void an_overrun_under_churn_is_located_with_its_culprit(void **state)
{
    (void)state;
    // The heap, the banks, both slabs' heaps and the list heap.
    static const size_t kinds[] = {0, 1, 4, 5, 6};
    for (uint32_t i = 0; i < 4 * COUNT_OF(kinds); i++) {
        churn c = begin_churn(makers[kinds[i % COUNT_OF(kinds)]](), i + 1);
        const row r = lay_row(c.allocator);
        uint8_t *const beyond = r.blocks[2] + allot_usable_size(c.allocator, r.blocks[2]);
        assert_flip_is_located(&c, beyond, r.blocks[3], r.blocks[2]);
        take_reports(); // A list heap's free may pass the damage, and is then refused.
    }
}

static void each_word_of_a_hole_is_blamed_on_that_hole(void **state)
{
    (void)state;
    churn c = begin_churn(makers[0](), 4);
    const row r = lay_row(c.allocator);
    allot_free(c.allocator, r.blocks[1]);
    allot_free(c.allocator, r.blocks[3]);
    // With no calls meanwhile, which would soon take such a hole and follow its links.
    for (size_t hole = 1; hole <= 3; hole += 2) {
        uint8_t *const end = r.blocks[hole + 1] - HEADER;
        const ptrdiff_t offsets[] = {r.blocks[hole] - r.blocks[hole + 1], -4, -8, -12};
        for (size_t i = 0; i < COUNT_OF(offsets); i++) {
            end[offsets[i] + 3] ^= 0x20U;
            assert_located(&c, 0, r.blocks[hole], r.blocks[hole - 1]);
            end[offsets[i] + 3] ^= 0x20U;
        }
        end[3] ^= 0x20U;
        assert_located(&c, 0, r.blocks[hole + 1], NULL);
        end[3] ^= 0x20U;
    }
    assert_int_equal(run_pass(&c, 1, 3), ALLOT_CHECK_SOUND);
}

static void a_bad_link_is_found_under_churn(void **state)
{
    (void)state;
    churn c = begin_churn(makers[0](), 5);
    // With a spare hole of a lower class, the churn never needs the damaged one.
    uint8_t *const spare = allot_alloc(c.allocator, 30000);
    const row r = lay_row(c.allocator);
    uint8_t *const large = allot_alloc(c.allocator, 40000);
    uint8_t *const fence = allot_alloc(c.allocator, 4000);
    allot_free(c.allocator, spare);
    allot_free(c.allocator, large);
    assert_flip_is_located(&c, fence - HEADER - 12, large, r.blocks[4]);
}

static void damaged_state_is_blamed_on_the_handle(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        churn c = begin_churn(makers[kind](), 6);
        // Every stamp has the handle's address, and lies at it or a little before.
        uint8_t *word = (uint8_t *)c.allocator.self + 8;
        const uint32_t low = (uint32_t)(uintptr_t)c.allocator.self;
        while (memcmp(word, &low, sizeof low) != 0 || word[-3] != ALLOT_ALIGNMENT) {
            word -= 4;
        }
        assert_flip_is_located(&c, word, c.allocator.self, NULL);
    }
}

static void an_overrun_into_a_page_s_header_is_located_with_its_culprit(void **state)
{
    (void)state;
    allot_allocator slab = makers[4]();
    const allot_object_type type = {.bytes = 600};
    allot_cache *const cache = allot_cache_create((allot_slab *)slab.self, &type);
    uint8_t *const object = allot_cache_alloc(cache);
    churn c = begin_churn(slab, 7);
    assert_flip_is_located(&c, object + ALLOT_SLAB_SLOT_BYTES(600),
                           object + ALLOT_SLAB_SLOT_BYTES(600), NULL);

    c = (churn){.allocator = makers[4]()};
    uint8_t *const slot = allot_alloc(c.allocator, 40);
    uint8_t *const header = slot + allot_usable_size(c.allocator, slot);
    *header ^= 1U;
    assert_located(&c, 0, header, slot);
}

static void a_damaged_record_of_a_pool_or_a_bitmap_is_located_under_churn(void **state)
{
    (void)state;
    allot_pool *const pool =
        allot_pool_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES, 512, WIDEST);
    for (size_t i = 0; i < 100; i++) {
        allot_pool_alloc(pool);
    }
    // The first groups are full, and stay so. A link to one of them leads to no free block.
    churn c = begin_churn(allot_pool_as_allocator(pool), 8);
    uint32_t *const group = (uint32_t *)pool + ALLOT_POOL_STATE_BYTES / 4 + 2;
    group[0] = group[1] = 1;
    assert_located(&c, 3, group, NULL);

    // The churn stays far below unit 6400, which is free and so cannot end a block.
    c = begin_churn(makers[3](), 8);
    uint8_t *const word =
        (uint8_t *)c.allocator.self + ALLOT_BITMAP_STATE_BYTES - 8 + (size_t)200 * 8;
    assert_flip_is_located(&c, word + 4, word, NULL);
}

static void an_arena_s_damaged_chunk_is_located_while_it_grows(void **state)
{
    (void)state;
    allot_arena *const arena = allot_arena_create(makers[0](), 1024);
    uint8_t *const first_of_chunk = allot_arena_alloc(arena, 2000);
    churn c = begin_churn(allot_arena_as_allocator(arena), 9);
    uint8_t *const header = first_of_chunk - ALLOT_ROUND_UP(32, ALLOT_ALIGNMENT);
    assert_flip_is_located(&c, header, header, NULL);
}

static void a_copy_of_the_header_at_which_a_pass_rests_raises_no_alarm(void **state)
{
    (void)state;
    for (size_t steps = 1; steps < 45; steps++) {
        churn c = {.allocator = makers[0]()};
        const row r = lay_row(c.allocator);
        assert_int_not_equal(allot_check_step(c.allocator, &c.cursor, steps), ALLOT_CHECK_DAMAGED);
        uint8_t header[HEADER];
        memcpy(header, r.blocks[2] - HEADER, HEADER);
        for (size_t i = 1; i <= 3; i++) {
            allot_free(c.allocator, r.blocks[i]);
        }
        assert_ptr_equal(memset(allot_alloc(c.allocator, 12000), 0x55, 12000), r.blocks[1]);
        memcpy(r.blocks[2] - HEADER, header, HEADER);
        assert_int_equal(run_pass(&c, 1, 0), ALLOT_CHECK_SOUND);
    }
}

static void damage_that_is_gone_at_a_second_look_raises_no_alarm(void **state)
{
    (void)state;
    for (size_t steps = 1; steps < 45; steps++) {
        churn c = {.allocator = makers[0]()};
        const row r = lay_row(c.allocator);
        assert_int_not_equal(allot_check_step(c.allocator, &c.cursor, steps), ALLOT_CHECK_DAMAGED);
        r.blocks[3][-1] ^= 0x20U;
        assert_int_not_equal(allot_check_step(c.allocator, &c.cursor, 1), ALLOT_CHECK_DAMAGED);
        r.blocks[3][-1] ^= 0x20U;
        assert_int_equal(run_pass(&c, 1, 0), ALLOT_CHECK_SOUND);
    }
}

static void a_cursor_starts_again_with_another_allocator(void **state)
{
    (void)state;
    allot_check_cursor cursor = {0};
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        churn c = begin_churn(makers[kind](), 10);
        c.cursor = cursor;
        assert_int_equal(run_pass(&c, 1, 0), ALLOT_CHECK_SOUND);
        allot_check_step(c.allocator, &c.cursor, 2);
        cursor = c.cursor;
    }
}

typedef struct judge {
    const void *block;
    bool condemns;
    unsigned seen;
} judge;

static bool pass_judgement(const allot_block *block, void *context)
{
    judge *const j = context;
    j->seen += block->used && block->address == j->block ? 1 : 0;
    return !j->condemns || block->address != j->block;
}

static allot_check_status judged_unit(size_t kind, churn *c, judge *j)
{
    void *const self = c->allocator.self;
    allot_check_cursor *const at = &c->cursor;
    switch (kind) {
    case 0:
        return allot_heap_check_unit(self, at, pass_judgement, j);
    case 1:
        return allot_banks_check_unit(self, at, pass_judgement, j);
    case 2:
        return allot_pool_check_unit(self, at, pass_judgement, j);
    case 6:
        return allot_list_heap_check_unit(self, at, pass_judgement, j);
    case 7:
        return allot_arena_check_unit(self, at, pass_judgement, j);
    default:
        return allot_slab_check_unit(self, at, pass_judgement, j);
    }
}

static void a_visitor_sees_a_lasting_block_once_and_may_call_it_damaged(void **state)
{
    (void)state;
    static const size_t kinds[] = {0, 1, 2, 4, 5, 6, 7};
    for (uint32_t i = 0; i < 4 * COUNT_OF(kinds); i++) {
        const size_t kind = kinds[i / 4];
        const allot_allocator allocator = makers[kind]();
        judge j = {.block = allot_alloc(allocator, i % 4 < 2 ? 40 : LARGEST),
                   .condemns = i % 2 == 1};
        churn c = begin_churn(allocator, i + 1);
        c.cursor.was_paused = true;
        allot_check_status status;
        while ((status = judged_unit(kind, &c, &j)) == ALLOT_CHECK_MORE) {
            change(&c, random_below(&c.seed, CHURNED));
        }
        assert_int_equal(j.seen, 1);
        assert_int_equal(status, j.condemns ? ALLOT_CHECK_DAMAGED : ALLOT_CHECK_SOUND);
        assert_ptr_equal(c.cursor.damage, j.condemns ? j.block : NULL);
    }
}

#ifdef ALLOT_PORT_HEADER

static allot_allocator shared;

static bool take_a_step(allot_instance *self)
{
    (void)self;
    static allot_check_cursor cursor;
    return allot_check_step(shared, &cursor, 3) != ALLOT_CHECK_DAMAGED;
}

static void threads_may_use_an_allocator_during_its_steps(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        shared = makers[kind]();
        assert_threads_can_share(shared, take_a_step, 8, 10000);
    }
}

static void a_pool_s_link_that_is_spoilt_during_a_pass_is_not_followed(void **state)
{
    (void)state;
    allot_pool *const pool = allot_pool_init(fenced_memory(4096), 4096, 64, 8);
    void *blocks[33];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = allot_pool_alloc(pool);
    }
    allot_pool_free(pool, blocks[32]);
    allot_pool_free(pool, blocks[0]);
    // Two steps verify both groups, of which the first links to the second.
    churn c = {.allocator = allot_pool_as_allocator(pool)};
    assert_int_equal(allot_check_step(c.allocator, &c.cursor, 2), ALLOT_CHECK_MORE);
    ((uint32_t *)pool)[ALLOT_POOL_STATE_BYTES / 4 + 1] = 1000000;
    assert_located(&c, 0, pool, NULL);
}

static void a_step_lets_go_of_the_lock_in_each_unit_and_keeps_to_its_budget(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < COUNT_OF(makers); kind++) {
        churn c = begin_churn(makers[kind](), 11);
        unsigned long most = 0;
        for (allot_check_status status = ALLOT_CHECK_MORE; status == ALLOT_CHECK_MORE;) {
            locks_taken = 0;
            status = allot_check_step(c.allocator, &c.cursor, 4);
            most = locks_taken > most ? locks_taken : most;
        }
        // The banks take their own lock too, and this arena is a single unit.
        assert_in_range(most, kind == arena_index ? 1 : 4, 8);
    }
}

#endif

int run_step_tests(void)
{
    const struct CMUnitTest steps[] = {
        PROMISE(passes_end_with_no_false_alarm_whatever_is_called_between_steps),
        PROMISE(a_heap_s_pass_ends_though_nearly_every_block_is_replaced_between_steps),
        PROMISE(regions_may_be_added_on_either_side_of_a_pass),
        PROMISE(an_overrun_under_churn_is_located_with_its_culprit),
        PROMISE(each_word_of_a_hole_is_blamed_on_that_hole),
        PROMISE(a_bad_link_is_found_under_churn),
        PROMISE(damaged_state_is_blamed_on_the_handle),
        PROMISE(an_overrun_into_a_page_s_header_is_located_with_its_culprit),
        PROMISE(a_damaged_record_of_a_pool_or_a_bitmap_is_located_under_churn),
        PROMISE(an_arena_s_damaged_chunk_is_located_while_it_grows),
        PROMISE(a_copy_of_the_header_at_which_a_pass_rests_raises_no_alarm),
        PROMISE(damage_that_is_gone_at_a_second_look_raises_no_alarm),
        PROMISE(a_cursor_starts_again_with_another_allocator),
        PROMISE(a_visitor_sees_a_lasting_block_once_and_may_call_it_damaged),
#ifdef ALLOT_PORT_HEADER
        PROMISE(threads_may_use_an_allocator_during_its_steps),
        PROMISE(a_pool_s_link_that_is_spoilt_during_a_pass_is_not_followed),
        PROMISE(a_step_lets_go_of_the_lock_in_each_unit_and_keeps_to_its_budget),
#endif
    };
    return cmocka_run_group_tests(steps, NULL, NULL);
}
