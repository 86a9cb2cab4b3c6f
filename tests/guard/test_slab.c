// What is particular to the slab under guard.
#include "guard/fixture.h"
#include "support/accounts.h"

#include <allot/cache.h>
#include <allot/slab.h>

#include <string.h>

#define TABLE(ROW) ROW(16, 31) ROW(48, 0) ROW(64, 2) ROW(ALLOT_SLAB_MAX_SLOT_BYTES, 1)
ALLOT_SLAB_DEFINE(table, TABLE);

enum {
    HEAP_BYTES = 16384,
};

static allot_heap *heap;

static allot_slab *new_slab(bool is_fixed)
{
    heap = fenced_heap(HEAP_BYTES);
    allot_slab *const slab = is_fixed ? table_init(heap) : allot_slab_init(heap);
    allocator = allot_slab_as_allocator(slab);
    return slab;
}

static bool is_in_table(const void *block)
{
    return (uintptr_t)block - (uintptr_t)table_memory < sizeof table_memory;
}

static void each_row_serves_its_own_sizes_up_to_its_count(void **state)
{
    (void)state;
    const allot_slab_row rows[] = {TABLE(ALLOT_SLAB_AS_ROW)};
    assert_int_equal(allot_slab_bytes(rows, COUNT_OF(rows)), sizeof table_memory);
    allot_slab *const slab = new_slab(true);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        const size_t sizes[] = {row == 0 ? 0 : rows[row - 1].bytes + 1, rows[row].bytes};
        for (size_t round = 0; round < COUNT_OF(sizes); round++) {
            void *blocks[31];
            for (size_t i = 0; i < rows[row].count; i++) {
                blocks[i] = allot_slab_alloc(slab, sizes[round]);
                assert_true(is_in_table(blocks[i]));
                fill_pattern(blocks[i], sizes[round], 1);
            }
            assert_false(is_in_table(allot_slab_alloc(slab, sizes[round])));
            assert_int_equal(allot_slab_class_usage(slab, row).used_slots, rows[row].count);
            for (size_t i = 0; i < rows[row].count; i++) {
                allot_slab_free(slab, blocks[i]);
            }
        }
        assert_int_equal(allot_slab_class_usage(slab, row).slot_bytes, rows[row].bytes);
    }
    (void)assert_accounts_agree(allocator);
    assert_true(allot_slab_check(slab));
}

static void a_rows_usage_leaves_out_the_quarantine(void **state)
{
    (void)state;
    allot_slab *const slab = new_slab(true);
    void *const kept = alloc_here(8);
    for (int i = 0; i < 20; i++) {
        free_here(alloc_here(8));
    }
    assert_int_equal(allot_slab_class_usage(slab, 0).used_slots, 1);
    assert_int_equal(allot_slab_class_usage(slab, 0).peak_slots, 2);
    free_here(kept);
    allot_slab_reset_low_water(slab);
    assert_int_equal(allot_slab_class_usage(slab, 0).peak_slots, 0);
    assert_int_equal(allot_slab_stats(slab).lowest_free_bytes, allot_slab_stats(slab).free_bytes);
    allot_empty_quarantine(allocator);
    assert_true(allot_slab_check(slab));
}

static void a_request_that_no_row_has_room_for_leaves_the_quarantine_alone(void **state)
{
    (void)state;
    (void)new_slab(true);
    void *const freed = alloc_here(8);
    free_here(freed);
    assert_false(is_in_table(alloc_here(40)));
    assert_ptr_not_equal(alloc_here(8), freed);
}

SITE_FUNCTION static void call_slab_each_way(allot_slab *slab, size_t bytes, void **blocks)
{
    *blocks++ = allot_slab_alloc(slab, bytes);
    *blocks++ = allot_slab_calloc(slab, 1, bytes);
    *blocks++ = allot_slab_aligned_alloc(slab, 64, bytes);
    *blocks++ = allot_slab_realloc(slab, NULL, bytes);
    *blocks++ = allot_slab_aligned_realloc(slab, NULL, 4, bytes);
    *blocks = allot_slab_alloc(slab, bytes);
    allot_slab_free(slab, *blocks);
    NO_TAIL_CALL();
}

static void each_call_notes_its_caller_and_is_charged_to_the_heaps_books(void **state)
{
    (void)state;
    for (size_t kind = 0; kind < 4; kind++) {
        const size_t bytes = kind < 2 ? 10 : 1100;
        void *blocks[6];
        call_slab_each_way(new_slab(kind % 2 == 0), bytes, blocks);
        for (size_t i = 0; i < 5; i++) {
            assert_site_in(label_of(blocks[i]).allocated_at, call_slab_each_way);
        }
        assert_int_equal(
            allot_account_of(allot_heap_as_allocator(heap), (allot_owner){0}).live_bytes,
            5 * bytes);
        free_here(blocks[5]);
        assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, blocks[5]).label.freed_at,
                       call_slab_each_way);
    }
}

static void a_page_is_no_leak_and_hides_none(void **state)
{
    (void)state;
    (void)new_slab(false);
    void **const kept = (void *)alloc_here(24);
    void **const lost = (void *)alloc_elsewhere(24);
    void **const large = (void *)alloc_here(2000);
    *kept = large;
    *large = alloc_here(24);
    *lost = alloc_elsewhere(1500);
    const allot_root root = {&kept, sizeof kept};
    assert_int_equal(allot_leaks_unreachable(allocator, &root, 1, NULL, 0).bytes, 24 + 1500);
    assert_int_equal(allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).blocks, 5);
}

static void a_search_of_the_heap_alone_follows_the_pointers_in_slots(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(16384);
    allot_slab *const slab = allot_slab_init(heap);
    void **const slot = allot_slab_alloc(slab, sizeof *slot);
    *slot = allot_heap_alloc(heap, 1000);
    assert_non_null(allot_heap_alloc(heap, 900));
    const allot_root root = {&slot, sizeof slot};
    assert_int_equal(
        allot_leaks_unreachable(allot_heap_as_allocator(heap), &root, 1, NULL, 0).bytes, 900);
}

static void pages_go_back_for_a_request_that_needs_them(void **state)
{
    (void)state;
    allot_slab *const slab = new_slab(false);
    const size_t largest = allot_heap_largest_alloc(heap);
    void *blocks[100];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = alloc_here(i);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free_here(blocks[i]);
    }
    assert_non_null(allot_slab_alloc(slab, largest));
    assert_int_equal(take_reports().shortages, 0);
}

static void a_double_free_is_still_one_after_its_page_has_gone(void **state)
{
    (void)state;
    allot_slab *const slab = new_slab(false);
    void *const block = alloc_here(8);
    free_here(block);
    allot_slab_trim(slab);
    assert_int_equal(allot_slab_class_usage(slab, 0).slots, 0);
    allot_slab_free(slab, block);
    assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, block).label.freed_at, free_here);
}

static void an_overrun_into_a_pages_header_names_its_slot(void **state)
{
    (void)state;
    needs_no_sanitizer();
    allot_slab *const slab = new_slab(false);
    uint8_t *const culprit = alloc_here(30);
    uint8_t *const neighbour = alloc_elsewhere(30);
    memset(culprit, 'x', 60);
    assert_null(alloc_elsewhere(30));
    assert_site_in(claim_fault(ALLOT_FAULT_OVERRUN, culprit).label.allocated_at, alloc_here);
    free_here(culprit);
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, culprit).offset, 30);
    free_here(neighbour);
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, culprit).label.bytes, 30);
    assert_false(allot_slab_check(slab));
    assert_ptr_equal(claim_report(ALLOT_FAULT_OVERRUN).label.block, culprit);
}

static void a_bad_alignment_is_refused_and_a_fixed_slab_has_nothing_to_trim(void **state)
{
    (void)state;
    allot_slab *const slab = new_slab(true);
    void *const block = alloc_here(8);
    assert_null(allot_slab_aligned_realloc(slab, block, 24, 8));
    free_here(block);
    allot_slab_trim(slab);
    assert_ptr_not_equal(alloc_here(8), block); // It is still in the quarantine.
}

/// Returns the header of the page whose first two slots these are.
static uint8_t *take_two_slots(uint8_t **top, uint8_t **below)
{
    *top = alloc_here(30);
    *below = alloc_elsewhere(30);
    return *top - ALLOT_GUARD_FRONT_BYTES + (*top - *below);
}

static void a_header_that_is_hit_beyond_sound_guards_is_blamed_on_no_slot(void **state)
{
    (void)state;
    needs_no_sanitizer();
    (void)new_slab(false);
    uint8_t *top;
    uint8_t *below;
    uint8_t *const header = take_two_slots(&top, &below);
    free_here(below);
    *header ^= 1U;

    allot_empty_quarantine(allocator);
    (void)claim_fault(ALLOT_FAULT_DAMAGE, below);
    allot_label label;
    assert_false(allot_read_label(allocator, top, &label));
}

static void an_overrun_through_a_whole_page_is_blamed_on_no_slot(void **state)
{
    (void)state;
    needs_no_sanitizer();
    // The search for a size ends at the start of the heap, or beyond the largest slot.
    for (size_t lead_bytes = 1000; lead_bytes < 100000; lead_bytes *= 70) {
        heap = fenced_heap(100000);
        allocator = allot_slab_as_allocator(allot_slab_init(heap));
        uint8_t *const large = alloc_here(lead_bytes);
        uint8_t *top;
        uint8_t *below;
        uint8_t *const header = take_two_slots(&top, &below);
        memset(large, ALLOT_FILL_GUARD, lead_bytes);
        memset(large + lead_bytes, 'x', (size_t)(header - large) - lead_bytes + 4);
        free_here(below);
        assert_int_equal(take_reports().faults, 1);
    }
}

static void a_slab_finds_its_own_region_behind_another(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory((size_t)4 * HEAP_BYTES);
    heap = allot_heap_init(memory, HEAP_BYTES);
    allot_slab *const slab = allot_slab_init(heap);
    // One is the best fit, and the other the largest block.
    assert_int_equal(allot_heap_add_region(heap, memory + HEAP_BYTES, 4096), ALLOT_REGION_ADDED);
    assert_int_equal(
        allot_heap_add_region(heap, memory + (size_t)2 * HEAP_BYTES, (size_t)2 * HEAP_BYTES),
        ALLOT_REGION_ADDED);
    // A cache has to, and walks. A slot's request takes constant time, and goes to the heap.
    const allot_cache *const cache = allot_cache_create(slab, &(allot_object_type){.bytes = 8});
    assert_in_range((uintptr_t)cache - (uintptr_t)memory, 0, HEAP_BYTES);
    assert_non_null(allot_slab_alloc(slab, 8));
    assert_int_equal(allot_slab_class_usage(slab, 0).slots, 0);
    assert_true(allot_slab_check(slab));
}

static void a_cache_is_not_carved_from_a_hole_that_was_overrun(void **state)
{
    (void)state;
    needs_no_sanitizer();
    allot_slab *const slab = new_slab(false);
    uint8_t *const culprit = alloc_here(2000);
    memset(culprit, 'x', 2060);
    assert_null(allot_cache_create(slab, &(allot_object_type){.bytes = 8}));
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, culprit).offset, 2000);
}

int test_slab(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_PROMISE(each_row_serves_its_own_sizes_up_to_its_count),
        GUARD_PROMISE(a_rows_usage_leaves_out_the_quarantine),
        GUARD_PROMISE(a_request_that_no_row_has_room_for_leaves_the_quarantine_alone),
        GUARD_PROMISE(each_call_notes_its_caller_and_is_charged_to_the_heaps_books),
        GUARD_PROMISE(a_page_is_no_leak_and_hides_none),
        GUARD_PROMISE(a_search_of_the_heap_alone_follows_the_pointers_in_slots),
        GUARD_PROMISE(pages_go_back_for_a_request_that_needs_them),
        GUARD_PROMISE(a_double_free_is_still_one_after_its_page_has_gone),
        GUARD_PROMISE(an_overrun_into_a_pages_header_names_its_slot),
        GUARD_PROMISE(a_bad_alignment_is_refused_and_a_fixed_slab_has_nothing_to_trim),
        GUARD_PROMISE(a_header_that_is_hit_beyond_sound_guards_is_blamed_on_no_slot),
        GUARD_PROMISE(an_overrun_through_a_whole_page_is_blamed_on_no_slot),
        GUARD_PROMISE(a_slab_finds_its_own_region_behind_another),
        GUARD_PROMISE(a_cache_is_not_carved_from_a_hole_that_was_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
