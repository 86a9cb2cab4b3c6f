// A check finds any change to an allocator's own words, but for those listed here, and survives it.
#include "allocator/spoil.h"
#include "arena/layout.h"
#include "heap/counts.h"
#include "heap/regions.h"
#include "pool/layout.h"
#include "slab/cache.h"
#include "slab/pages.h"
#include "support/testing.h"

#include <allot/check.h>
#include <allot/leaks.h>

enum {
    HEAP_BYTES = 8192,
    HOLE_BYTES = 40,
};

static void empty_quarantine(allot_allocator allocator)
{
#if ALLOT_GUARDS
    allot_empty_quarantine(allocator);
#else
    (void)allocator;
#endif
}

/// Whether a walk, and with guards a search for leaks, comes to the end.
static bool can_be_walked(allot_allocator allocator)
{
#if ALLOT_GUARDS
    if (allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).is_complete) {
        return true;
    }
#endif
    return allot_walk(allocator, see_nothing, NULL);
}

static bool heap_is_sound(allot_instance *self)
{
    return allot_heap_check((allot_heap *)self);
}

/// Leaves three holes on one list.
static void expect_of_holes(allot_heap *heap)
{
    uint8_t *blocks[7];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = allot_heap_alloc(heap, HOLE_BYTES);
    }
    for (size_t i = 1; i < COUNT_OF(blocks); i += 2) {
        allot_heap_free(heap, blocks[i]);
        expect_of_words(FOUND, blocks[i] - ALLOT_GUARD_FRONT_BYTES - HEADER_BYTES, 4);
        expect_of_words(FOUND, blocks[i + 1] - ALLOT_GUARD_FRONT_BYTES - HEADER_BYTES - 12, 12);
    }
    empty_quarantine(allot_heap_as_allocator(heap));
}

static void a_heap_s_check_finds_a_change_to_its_state_lists_or_holes(void **state)
{
    (void)state;
    for (int regions = 1; regions <= 2; regions++) {
        uint8_t *const memory = fenced_memory((size_t)2 * HEAP_BYTES);
        allot_heap *const heap = allot_heap_init(memory + HEAP_BYTES, HEAP_BYTES);
        expect_of_holes(heap);
        heap_state *const own = state_of(heap);
        EXPECT(FOUND, *own);
        expect_of_words(FOUND, list_head(heap, COUNTING_HEADS),
                        (list_count(heap) - COUNTING_HEADS) * sizeof(allot_word));
        EXPECT(SURVIVED, own->failures);
        EXPECT(SURVIVED, own->lock);
        EXPECT(SURVIVED, own->total_bytes);
        EXPECT(SURVIVED, own->nowhere);
        if (regions == 2) {
            assert_int_equal(allot_heap_add_region(heap, memory, 4096), ALLOT_REGION_ADDED);
            EXPECT(FOUND, *regions_of(heap));
            EXPECT(FOLLOWED, own->region_table);
        }
        assert_words_are_as_expected(heap_is_sound, (allot_instance *)heap);
    }
}

static void a_heap_s_walk_stays_within_its_table_of_regions(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory((size_t)2 * HEAP_BYTES);
    allot_heap *const heap = allot_heap_init(memory, HEAP_BYTES);
    assert_int_equal(allot_heap_add_region(heap, memory + HEAP_BYTES, HEAP_BYTES),
                     ALLOT_REGION_ADDED);
    state_of(heap)->region_count = UINT32_MAX;
    assert_true(allot_heap_walk(heap, see_nothing, NULL));
    state_of(heap)->stamp.magic++;
    assert_false(can_be_walked(allot_heap_as_allocator(heap)));
}

static bool pool_is_sound(allot_instance *self)
{
    const bool is_walked = can_be_walked(allot_pool_as_allocator((allot_pool *)self));
    const bool is_sound = allot_pool_check((allot_pool *)self);
    assert_true(is_walked || !is_sound);
    return is_sound;
}

static void a_pool_s_check_finds_a_change_to_its_state_or_list(void **state)
{
    (void)state;
    const size_t bytes = ALLOT_POOL_BYTES(24, 8, 100);
    allot_pool *const pool = allot_pool_init(fenced_memory(bytes), bytes, 24, 8);
    void *blocks[70];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = allot_pool_alloc(pool);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i += POOL_GROUP_BLOCKS) {
        allot_pool_free(pool, blocks[i]);
        EXPECT(FOUND, pool_group_of(pool, (uint32_t)i)->next);
    }
    empty_quarantine(allot_pool_as_allocator(pool));
    EXPECT(FOUND, *pool);
    EXPECT(SURVIVED, pool->lock);
    EXPECT(SURVIVED, pool->lowest_free);
    EXPECT(SURVIVED, pool->changes);
    EXPECT(SURVIVED, pool->alignment);
    EXPECT(SURVIVED, pool->total_bytes);
    EXPECT(SURVIVED, pool->failures);
    if (ALLOT_GUARDS) {
        EXPECT(SURVIVED, *pool_block_bytes(pool));
    }
    if (sizeof(void *) == 4) {
        EXPECT(SURVIVED, pool->first_block.high);
    }
    assert_words_are_as_expected(pool_is_sound, (allot_instance *)pool);
}

static bool arena_is_sound(allot_instance *self)
{
    return allot_arena_check((allot_arena *)self);
}

static void an_arena_s_check_finds_a_change_to_its_bounds(void **state)
{
    (void)state;
    allot_arena *const arena = allot_arena_init(fenced_memory(4096), 4096);
    assert_non_null(allot_arena_alloc(arena, 100));
    (void)allot_arena_mark(arena);
    EXPECT(SURVIVED, *arena);
    EXPECT(FOUND, arena->stamp);
    EXPECT(FOUND, arena->end.low);
    EXPECT(FOUND, arena->chunk.start.low);
    assert_words_are_as_expected(arena_is_sound, (allot_instance *)arena);
    arena->stamp.magic++;
    assert_false(can_be_walked(allot_arena_as_allocator(arena)));
}

static void a_mark_stays_stale_when_four_billion_more_have_been_taken(void **state)
{
    (void)state;
    allot_arena *const arena = allot_arena_init(fenced_memory(4096), 4096);
    const allot_mark stale = allot_arena_mark(arena);
    arena->last_serial.low = UINT32_MAX;
    for (int i = 0; i < 2; i++) {
        allot_arena_reset(arena);
        (void)allot_arena_mark(arena);
    }
    assert_int_equal(arena->last_serial.low, stale.serial);
    allot_arena_rewind(arena, stale);
    assert_one_fault(ALLOT_FAULT_STALE_MARK, NULL);
}

static bool slab_is_sound(allot_instance *self)
{
    const bool is_walked = can_be_walked(allot_slab_as_allocator((allot_slab *)self));
    const bool is_sound = allot_slab_check((allot_slab *)self);
    assert_true(is_walked || !is_sound);
    return is_sound;
}

static void expect_of_class(const allot_slab *slab, slab_class *class)
{
    EXPECT(FOUND, *class);
    expect_of_words(SURVIVED, &class->slot_bytes, 4); // It shares its word with the reciprocal.
    EXPECT(SURVIVED, class->held_bytes);
    if (slab_is_fixed(slab)) {
        EXPECT(SURVIVED, class->current); // While there is none, it may pass as any listed page.
    }
}

static void expect_of_page(const allot_slab *slab, slab_page *page)
{
    const bool is_listed =
        (page->used & SLAB_ATTACHED) != 0 && slab_current_page(slab, page->class_id) != page;
    EXPECT(FOUND, *page);
    EXPECT(SURVIVED, page->used);
    EXPECT(is_listed ? FOUND : SURVIVED, page->links);
    if (slab_is_fixed(slab)) {
        EXPECT(SURVIVED, page->open);
        expect_of_words(SURVIVED, &page->slot_bytes, 4); // Nothing else counts the closed slots.
        EXPECT(SURVIVED, ((slab_fixed_page *)page)->next_closed);
    }
}

static void expect_of_slab(const allot_slab *slab)
{
    slab_state *const own = slab_state_of(slab);
    for (uint32_t stretch = 0; stretch <= own->stretch_count; stretch++) {
        const allot_word *const entry = slab_map_entry(slab, stretch);
        // A full page is on no list, so nothing misses it if its only entry is wiped.
        const bool is_alone = *entry != 0 && entry[1] != *entry && entry[-1] != *entry;
        EXPECT(is_alone ? SURVIVED : FOUND, *entry);
        if (*entry != 0) {
            expect_of_page(slab, slab_at(slab, *entry));
        }
    }
    expect_of_words(FOUND, slab, (size_t)own->largest_slot / ALLOT_SLAB_STEP_BYTES / 2 * 4);
    for (uint32_t i = 0; i < own->class_count; i++) {
        expect_of_class(slab, slab_class_of(slab, slab_class_numbered(slab, i)));
    }
    EXPECT(FOUND, *own);
    EXPECT(SURVIVED, own->failures);
    EXPECT(SURVIVED, own->lock);
    EXPECT(FOLLOWED, own->heap);
    EXPECT(SURVIVED, own->own_bytes);
    EXPECT(SURVIVED, own->ground);
    EXPECT(SURVIVED, own->ground_bytes);
    EXPECT(SURVIVED, own->first_page_bytes);
    EXPECT(SURVIVED, own->oldest_spare);
    EXPECT(SURVIVED, own->spares);
}

static void a_fixed_slab_s_check_finds_a_change_to_its_books_or_pages(void **state)
{
    (void)state;
    static const allot_slab_row rows[] = {{16, 100}, {48, 2}};
    const size_t bytes = ALLOT_ROUND_UP(allot_slab_bytes(rows, COUNT_OF(rows)), 16);
    allot_slab *const slab =
        allot_slab_init_fixed(fenced_memory(bytes), bytes, rows, COUNT_OF(rows), NULL);
    void *const first = allot_slab_alloc(slab, 16);
    for (int i = 0; i < 40; i++) {
        assert_non_null(allot_slab_alloc(slab, 16));
    }
    allot_slab_free(slab, first);
    empty_quarantine(allot_slab_as_allocator(slab));
    expect_of_slab(slab);
    assert_words_are_as_expected(slab_is_sound, (allot_instance *)slab);
}

static void a_page_that_would_reach_below_the_map_is_damage(void **state)
{
    (void)state;
    const allot_slab_row row = {8, 1};
    const size_t bytes = allot_slab_bytes(&row, 1);
    unsigned tried = 0;
    for (size_t offset = 0; offset < ALLOT_SLAB_STRETCH_BYTES; offset += 64) {
        allot_slab *const slab =
            allot_slab_init_fixed(fenced_memory(4096) + offset, bytes, &row, 1, NULL);
        slab_class *const class = slab_class_of(slab, slab_class_numbered(slab, 0));
        // Its header is moved down to one slot above the ground, and all that names it follows.
        const slab_fixed_page page = *(slab_fixed_page *)slab_at(slab, class->first_closed);
        *slab_map_entry(slab, slab_stretch_of(slab, slab_at(slab, class->first_closed))) = 0;
        class->first_closed = slab_state_of(slab)->ground + class->slot_bytes;
        *(slab_fixed_page *)slab_at(slab, class->first_closed) = page;
        const uintptr_t stretch = slab_stretch_of(slab, slab_at(slab, class->first_closed));
        *slab_map_entry(slab, stretch) = class->first_closed;
        if (stretch == 0) {
            assert_false(allot_slab_check(slab));
            tried++;
        }
    }
    assert_int_not_equal(tried, 0);
}

/// With a page below its books, a full page, a listed one, a spare, and a cache.
static allot_slab *busy_slab(allot_cache **cache)
{
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    void *const lead = allot_heap_alloc(heap, 1000);
    allot_slab *const slab = allot_slab_init(heap);
    allot_heap_free(heap, lead);
    empty_quarantine(allot_heap_as_allocator(heap));
    void *const first = allot_slab_alloc(slab, 48);
    for (int i = 0; i < 20; i++) {
        assert_non_null(allot_slab_alloc(slab, 48));
    }
    *cache = allot_cache_create(slab, &(allot_object_type){.bytes = 100});
    assert_non_null(allot_cache_alloc(*cache));
    allot_slab_free(slab, first);
    allot_slab_free(slab, allot_slab_alloc(slab, 16));
    empty_quarantine(allot_slab_as_allocator(slab));
    return slab;
}

static void a_growing_slab_s_check_finds_a_change_to_its_books_or_pages(void **state)
{
    (void)state;
    allot_cache *cache = NULL;
    allot_slab *const slab = busy_slab(&cache);
    expect_of_slab(slab);
    assert_words_are_as_expected(slab_is_sound, (allot_instance *)slab);
}

static bool cache_is_sound(allot_instance *self)
{
    const bool is_walked = allot_cache_walk((allot_cache *)self, see_nothing, NULL);
    const bool is_sound = allot_cache_check((allot_cache *)self);
    assert_true(is_walked || !is_sound);
    return is_sound;
}

static void a_cache_s_check_finds_a_change_to_its_class_with_or_without_pages(void **state)
{
    (void)state;
    allot_cache *caches[2];
    allot_slab *const slab = busy_slab(&caches[0]);
    caches[1] = allot_cache_create(slab, &(allot_object_type){.bytes = 8});
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        EXPECT(SURVIVED, *caches[i]);
        EXPECT(FOUND, caches[i]->stamp);
        EXPECT(FOLLOWED, caches[i]->slab);
        EXPECT(FOUND, caches[i]->class_id);
        EXPECT(FOUND, slab_state_of(slab)->stamp);
        expect_of_class(slab, &caches[i]->class);
        assert_words_are_as_expected(cache_is_sound, (allot_instance *)caches[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_heap_s_check_finds_a_change_to_its_state_lists_or_holes),
        PROMISE(a_heap_s_walk_stays_within_its_table_of_regions),
        PROMISE(a_pool_s_check_finds_a_change_to_its_state_or_list),
        PROMISE(an_arena_s_check_finds_a_change_to_its_bounds),
        PROMISE(a_mark_stays_stale_when_four_billion_more_have_been_taken),
        PROMISE(a_fixed_slab_s_check_finds_a_change_to_its_books_or_pages),
        PROMISE(a_page_that_would_reach_below_the_map_is_damage),
        PROMISE(a_growing_slab_s_check_finds_a_change_to_its_books_or_pages),
        PROMISE(a_cache_s_check_finds_a_change_to_its_class_with_or_without_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
