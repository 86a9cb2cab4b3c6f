#include "slab/fixture.h"

#include <string.h>

static void every_size_is_served_with_a_quarter_of_waste_at_most(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    for (size_t bytes = 0; bytes <= 1500; bytes++) {
        uint8_t *const block = must_alloc(f.slab, bytes);
        const size_t usable = allot_slab_usable_size(f.slab, block);
        assert_in_range(usable, bytes, bytes + bytes / 4 + STEP);
        memset(block, 0xFF, usable);
        allot_slab_free(f.slab, block);
    }
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

static void slots_have_no_header(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const uint8_t *const first = must_alloc(f.slab, 64);
    assert_ptr_equal(must_alloc(f.slab, 64), first - 64);
    assert_int_equal(assert_sound(f.slab).used_bytes, 128);
}

static void init_refuses_a_heap_without_room_and_works_in_any_other(void **state)
{
    (void)state;
    assert_null(allot_slab_init(NULL));
    assert_null(allot_slab_init(fenced_heap(ALLOT_HEAP_MIN_BYTES)));
    for (size_t bytes = ALLOT_HEAP_MIN_BYTES; bytes < 2048; bytes += 7) {
        allot_heap *const heap = fenced_heap(bytes);
        allot_slab *const slab = allot_slab_init(heap);
        assert_int_equal(allot_heap_stats(heap).failures, 0);
        if (slab == NULL) {
            assert_true(bytes < 1024 && allot_heap_stats(heap).used_bytes == 0);
            continue;
        }
        while (allot_slab_alloc(slab, 8) != NULL) {
        }
        assert_true(allot_slab_check(slab));
        assert_true(allot_slab_stats(slab).free_bytes < 16);
    }
}

static void the_largest_heap_has_slots_at_its_far_end(void **state)
{
    (void)state;
    const fixture f = growing_slab(ALLOT_HEAP_MAX_BYTES);
    must_alloc(f.slab, allot_heap_largest_alloc(f.heap) - 512);
    uint8_t *const slot = must_alloc(f.slab, STEP);
    assert_true(slot > f.memory + f.bytes - 1024);
    assert_int_equal(allot_slab_usable_size(f.slab, slot), STEP);
    allot_slab_free(f.slab, slot);
    assert_true(allot_slab_check(f.slab));
}

/// Fills the heap with blocks of `bytes`, and frees them all.
static void swell_and_drain(allot_slab *slab, size_t bytes)
{
    void *last = NULL;
    for (void *block; (block = allot_slab_alloc(slab, bytes)) != NULL; last = block) {
        memcpy(block, &last, sizeof last);
    }
    assert_int_equal(take_reports().shortages, 1);
    assert_true(assert_sound(slab).used_bytes > HEAP_BYTES * 3 / 4);
    while (last != NULL) {
        void *const block = last;
        memcpy(&last, block, sizeof last);
        allot_slab_free(slab, block);
    }
}

static void once_all_is_freed_one_request_can_have_the_whole_heap(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const size_t whole = allot_heap_largest_alloc(f.heap);
    for (size_t bytes = 8; bytes <= 1024; bytes *= 2) {
        swell_and_drain(f.slab, bytes);
        assert_true(allot_heap_largest_alloc(f.heap) < whole);
        allot_slab_free(f.slab, must_alloc(f.slab, whole));
        assert_int_equal(take_reports().shortages, 0);
    }
}

static void aligned_alloc_and_realloc_get_the_spare_pages_too(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const size_t whole = allot_heap_largest_alloc(f.heap);
    swell_and_drain(f.slab, 64);
    void *block = allot_slab_aligned_alloc(f.slab, 256, whole - 256);
    assert_non_null(block);
    allot_slab_free(f.slab, block);

    block = must_alloc(f.slab, 2000);
    swell_and_drain(f.slab, 64);
    assert_ptr_equal(allot_slab_realloc(f.slab, block, whole), block);
    assert_int_equal(take_reports().shortages, 0);
}

static void only_the_spare_pages_stay_and_trim_returns_them(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const size_t books = allot_heap_stats(f.heap).used_bytes;
    swell_and_drain(f.slab, 200);
    assert_in_range(allot_heap_stats(f.heap).used_bytes - books, 1, ALLOT_SLAB_SPARE_PAGES * 4096);
    allot_slab_trim(f.slab);
    assert_int_equal(allot_heap_stats(f.heap).used_bytes, books);
}

static void a_lone_block_that_comes_and_goes_keeps_its_page(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    must_alloc(f.slab, 500);
    allot_slab_free(f.slab, must_alloc(f.slab, 24));
    const snapshot before = take_snapshot(f.memory, f.bytes);
    allot_slab_free(f.slab, must_alloc(f.slab, 24));
    assert_unchanged(&before);
}

static void a_hole_too_small_for_a_page_still_serves(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    void *const hole = allot_heap_alloc(f.heap, 100);
    must_alloc(f.slab, allot_heap_largest_alloc(f.heap));
    allot_slab_free(f.slab, hole);
    assert_ptr_equal(must_alloc(f.slab, 40), hole);
    assert_int_equal(take_reports().shortages, 0);
    assert_int_equal(assert_sound(f.slab).failures, 0);
}

static void every_region_serves_and_the_largest_holds_the_pages(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(49152);
    allot_heap *const heap = allot_heap_init(memory, 8192);
    assert_int_equal(allot_heap_add_region(heap, memory + 8192, 32768), ALLOT_REGION_ADDED);
    allot_slab *const slab = allot_slab_init(heap);
    assert_int_equal(allot_heap_add_region(heap, memory + 40960, 8192), ALLOT_REGION_ADDED);

    uint8_t *blocks[800] = {must_alloc(slab, 64)};
    assert_in_range(blocks[0] - memory, 8192, 40960);
    assert_int_equal(allot_slab_usable_size(slab, blocks[0]), 64);
    size_t count = 1;
    while ((blocks[count] = allot_slab_alloc(slab, 64)) != NULL) {
        count++;
    }
    assert_true(allot_heap_largest_alloc(heap) < 64);
    assert_sound(slab);
    while (count > 0) {
        allot_slab_free(slab, blocks[--count]);
    }
    assert_int_equal(assert_sound(slab).used_bytes, 0);
}

static void regions_of_one_size_take_a_slab_and_its_pages(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(49152);
    allot_heap *const heap = allot_heap_init(memory, 16384);
    assert_int_equal(allot_heap_add_region(heap, memory + 16384, 16384), ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(heap, memory + 32768, 16384), ALLOT_REGION_ADDED);
    allot_slab *const slab = allot_slab_init(heap);
    assert_non_null(slab);

    must_alloc(slab, 1);
    assert_int_equal(allot_slab_class_usage(slab, 0).used_slots, 1);
    assert_sound(slab);
}

static void sizes_that_could_wrap_fail(void **state)
{
    (void)state;
    assert_huge_sizes_fail(allot_slab_as_allocator(growing_slab(HEAP_BYTES).slab));
}

static void calloc_zeroes_a_used_slot_and_refuses_a_wrapping_product(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    uint8_t *const dirty = memset(must_alloc(f.slab, 48), 0xFF, 48);
    allot_slab_free(f.slab, dirty);
    assert_ptr_equal(allot_slab_calloc(f.slab, 6, 8), dirty);
    assert_memory_equal(dirty, (const uint8_t[48]){0}, 48);
    assert_null(allot_slab_calloc(f.slab, SIZE_MAX / 8 + 2, 8));
    assert_int_equal(take_reports().shortage_bytes, SIZE_MAX);
}

static void an_alignment_that_is_no_power_of_two_is_refused(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    assert_null(allot_slab_aligned_alloc(f.slab, 0, 8));
    assert_null(allot_slab_aligned_realloc(f.slab, must_alloc(f.slab, 8), 3, 8));
}

static void realloc_in_a_full_heap_shrinks_but_does_not_grow(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    uint8_t *const slot = must_alloc(f.slab, 500);
    fill_pattern(slot, 500, 1);
    must_alloc(f.slab, allot_heap_largest_alloc(f.heap));
    assert_null(allot_slab_realloc(f.slab, slot, 600));
    assert_int_equal(take_reports().shortages, 1);
    assert_ptr_equal(allot_slab_realloc(f.slab, slot, 8), slot);
    assert_int_equal(take_reports().shortages, 0);
    assert_true(has_pattern(slot, 500, 1));
}

static bool stop_at_third(const allot_block *block, void *context)
{
    (void)block;
    return ++*(unsigned *)context < 3;
}

static bool free_if_used(const allot_block *block, void *slab)
{
    allot_slab_free(slab, block->used ? block->address : NULL);
    return true;
}

static void a_visitor_may_stop_the_walk_or_free_what_it_is_shown(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    for (size_t i = 0; i < 600; i++) {
        must_alloc(f.slab, i % 50 == 0 ? 3000 : i % 130);
    }
    unsigned seen = 0;
    assert_true(allot_slab_walk(f.slab, stop_at_third, &seen));
    assert_int_equal(seen, 3);
    assert_true(allot_slab_walk(f.slab, free_if_used, f.slab));
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

static void an_alignment_that_every_slot_has_is_served_from_one(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const uint8_t *const first = must_alloc(f.slab, 64);
    assert_ptr_equal(allot_slab_aligned_alloc(f.slab, ALLOT_ALIGNMENT, 64), first - 64);
}

int run_growing_tests(void)
{
    const struct CMUnitTest growing[] = {
        PROMISE(every_size_is_served_with_a_quarter_of_waste_at_most),
        PROMISE(slots_have_no_header),
        PROMISE(init_refuses_a_heap_without_room_and_works_in_any_other),
        PROMISE(the_largest_heap_has_slots_at_its_far_end),
        PROMISE(once_all_is_freed_one_request_can_have_the_whole_heap),
        PROMISE(aligned_alloc_and_realloc_get_the_spare_pages_too),
        PROMISE(only_the_spare_pages_stay_and_trim_returns_them),
        PROMISE(a_lone_block_that_comes_and_goes_keeps_its_page),
        PROMISE(a_hole_too_small_for_a_page_still_serves),
        PROMISE(every_region_serves_and_the_largest_holds_the_pages),
        PROMISE(regions_of_one_size_take_a_slab_and_its_pages),
        PROMISE(sizes_that_could_wrap_fail),
        PROMISE(calloc_zeroes_a_used_slot_and_refuses_a_wrapping_product),
        PROMISE(an_alignment_that_is_no_power_of_two_is_refused),
        PROMISE(realloc_in_a_full_heap_shrinks_but_does_not_grow),
        PROMISE(a_visitor_may_stop_the_walk_or_free_what_it_is_shown),
        PROMISE(an_alignment_that_every_slot_has_is_served_from_one),
    };
    return cmocka_run_group_tests(growing, NULL, NULL);
}
