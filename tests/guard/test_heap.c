// What is particular to the heap and the banks under guard.
#include "guard/fixture.h"
#include "heap/attempt.h"

#include <allot/banks.h>
#include <allot/bitmap.h>
#include <allot/heap.h>
#include <allot/list_heap.h>

#include <string.h>

static allot_heap *new_heap(size_t bytes)
{
    allot_heap *const heap = fenced_heap(bytes);
    allocator = allot_heap_as_allocator(heap);
    return heap;
}

SITE_FUNCTION static void call_each_way(allot_heap *heap, allot_banks *banks, void **blocks)
{
    const allot_wish wish = {.needs = ALLOT_RAM_FAST};
    *blocks++ = allot_heap_alloc(heap, 1);
    *blocks++ = allot_heap_calloc(heap, 1, 1);
    *blocks++ = allot_heap_aligned_alloc(heap, 64, 1);
    *blocks++ = allot_heap_realloc(heap, NULL, 1);
    *blocks++ = allot_heap_aligned_realloc(heap, NULL, 64, 1);
    *blocks++ = allot_banks_alloc(banks, wish, 1);
    *blocks++ = allot_banks_aligned_alloc(banks, wish, 64, 1);
    *blocks = allot_banks_realloc(banks, NULL, 1, 1);
}

SITE_FUNCTION static void free_each_way(allot_heap *heap, allot_banks *banks, void **blocks)
{
    allot_heap_free(heap, blocks[0]);
    allot_banks_free(banks, blocks[1]);
    NO_TAIL_CALL();
}

static void each_call_notes_its_own_caller(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    allot_banks *const banks = allot_banks_init(heap, ALLOT_RAM_FAST);
    void *blocks[8];
    call_each_way(heap, banks, blocks);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_site_in(label_of(blocks[i]).allocated_at, call_each_way);
    }
    free_each_way(heap, banks, blocks);
    for (size_t i = 0; i < 2; i++) {
        free_here(blocks[i]);
        assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, blocks[i]).label.freed_at,
                       free_each_way);
    }
}

static void a_block_costs_16_bytes_more_and_rounding(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(65536);
    for (size_t bytes = 0; bytes < 200; bytes++) {
        const size_t before = allot_heap_stats(heap).used_bytes;
        assert_non_null(allot_heap_alloc(heap, bytes));
        assert_int_equal(allot_heap_stats(heap).used_bytes - before,
                         ALLOT_ROUND_UP(8, ALLOT_ALIGNMENT) +
                             ALLOT_ROUND_UP(4 + bytes + 8, ALLOT_ALIGNMENT));
    }
}

static void the_least_heap_serves_at_any_address(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < 64; offset++) {
        uint8_t *const memory = fenced_memory(ALLOT_HEAP_MIN_BYTES + offset);
        allot_heap *const heap = allot_heap_init(memory, ALLOT_HEAP_MIN_BYTES);
        assert_non_null(allot_heap_alloc(heap, 1));
        assert_true(allot_heap_check(heap));
        assert_int_equal(
            allot_heap_add_region(heap, memory - ALLOT_HEAP_MIN_BYTES + 16, ALLOT_HEAP_MIN_BYTES),
            ALLOT_REGION_OVERLAPS);
    }
}

static void the_largest_request_counts_the_quarantine_and_the_guards(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    const size_t largest = allot_heap_largest_alloc(heap);
    free_here(alloc_here(1000));
    assert_int_equal(allot_heap_largest_alloc(heap), largest);
    assert_null(allot_heap_alloc(heap, largest + 1));
    assert_non_null(allot_heap_alloc(heap, largest));
}

static void a_block_grows_where_there_is_no_room_for_a_copy(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    const size_t largest = allot_heap_largest_alloc(heap);
    uint8_t *const before = alloc_here(1000);
    uint8_t *block = alloc_here(4001);
    fill_pattern(block, 4001, 4);
    assert_ptr_equal(realloc_here(block, 4001, 5002), block);
    free_here(before);
    block = realloc_here(block, 5002, largest);
    assert_ptr_equal(block, before);
    assert_true(has_pattern(block, 4001, 4));
    assert_int_equal(block[4001], ALLOT_FILL_NEW);
    assert_int_equal(block[largest - 1], ALLOT_FILL_NEW);
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).live_bytes, largest);
    assert_true(allot_heap_check(heap));
}

static void an_alloc_that_meets_an_overrun_names_the_block_that_overran(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    uint8_t *const culprit = alloc_here(20);
    memset(culprit, 'x', 80);
    assert_null(allot_heap_alloc(heap, 10));
    allot_report report = claim_fault(ALLOT_FAULT_OVERRUN, culprit);
    assert_int_equal(report.offset, 20);
    assert_site_in(report.label.allocated_at, alloc_here);
    assert_false(allot_heap_check(heap));
    assert_ptr_equal(claim_report(ALLOT_FAULT_OVERRUN).label.block, culprit);
}

static void a_header_that_is_hit_between_sound_guards_is_damage(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    uint8_t *const before = alloc_here(20);
    uint8_t *const block = alloc_here(20);
    block[-(ptrdiff_t)ALLOT_GUARD_FRONT_BYTES - 2] ^= 0x10;
    free_here(block);
    (void)claim_fault(ALLOT_FAULT_BAD_HEADER, block);
    assert_false(allot_heap_check(heap));
    assert_ptr_equal(claim_report(ALLOT_FAULT_DAMAGE).label.block, block);
    free_here(before);
    allot_empty_quarantine(allocator);
    assert_ptr_equal(claim_fault(ALLOT_FAULT_DAMAGE, before).label.block, before);
}

static void a_wish_lasts_and_its_block_is_guarded_to_the_byte(void **state)
{
    (void)state;
    allot_banks *const banks = allot_banks_init(new_heap(8192), ALLOT_RAM_ANY);
    assert_int_equal(
        allot_banks_add(banks, fenced_memory(8192), 8192, ALLOT_RAM_FAST | ALLOT_RAM_DMA),
        ALLOT_REGION_ADDED);
    allocator = allot_banks_as_allocator(banks);
    uint8_t *block = allot_banks_alloc(banks, (allot_wish){.needs = ALLOT_RAM_FAST}, 10);
    block = realloc_here(block, 10, 21);
    assert_ptr_equal(allot_banks_heap_of(banks, block), allot_banks_heap(banks, 1));
    assert_int_equal(allot_banks_wish_of(banks, block).needs, ALLOT_RAM_FAST);
    assert_int_equal(allot_banks_usable_size(banks, block), 21);
    block[21] ^= 1;
    allot_banks_free(banks, block);
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, block).offset, 21);
    block[21] ^= 1;

    uint8_t *const lines = allot_banks_alloc(banks, (allot_wish){.needs = ALLOT_RAM_DMA}, 1);
    assert_int_equal((uintptr_t)lines % ALLOT_CACHE_LINE_BYTES, 0);
    memset(lines, 0, ALLOT_CACHE_LINE_BYTES);
    assert_true(whole_check());
    allot_banks_free(banks, lines);
    allot_banks_free(banks, block);
    allot_empty_quarantine(allocator);
    assert_int_equal(allot_heap_stats(allot_banks_heap(banks, 1)).used_bytes, 0);
    assert_true(whole_check());
}

/// The third byte of a stamp's second word, which a dump's reader goes by.
static uint32_t checks_in_stamp(const void *handle)
{
    uint32_t format = 0;
    memcpy(&format, (const uint8_t *)handle + 4, sizeof format);
    return format >> 16 & UINT8_MAX;
}

static void the_heaps_without_guards_claim_none(void **state)
{
    (void)state;
    allot_list_heap *const list = allot_list_heap_init(fenced_memory(4096), 4096, ALLOT_BEST_FIT);
    allot_bitmap *const bitmap = allot_bitmap_init(fenced_memory(1024), 1024, 0x10000, 4096, 64);
    assert_int_equal(checks_in_stamp(list), 1);
    assert_int_equal(checks_in_stamp(bitmap), 1);
    assert_true(allot_list_heap_check(list) && allot_bitmap_check(bitmap));
    assert_false(allot_fail_request(allot_list_heap_as_allocator(list), 1, ALLOT_FAIL_ONCE));
}

static void a_block_is_not_resized_beside_a_damaged_header(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    uint8_t *const block = alloc_here(100);
    uint8_t *const after = alloc_here(allot_heap_largest_alloc(heap));
    after[-(ptrdiff_t)ALLOT_GUARD_FRONT_BYTES - 2] ^= 0x10;
    assert_null(realloc_here(block, 100, 10));
    (void)claim_fault(ALLOT_FAULT_DAMAGE, block);
    assert_int_equal(label_of(block).bytes, 100);
}

static void a_block_of_allots_own_is_resized_in_place_or_said_to_need_a_move(void **state)
{
    (void)state;
    allot_heap *const heap = new_heap(8192);
    uint8_t *const block = allot_heap_try_alloc(heap, ALLOT_ALIGNMENT, 100);
    assert_ptr_equal(allot_heap_try_resize(heap, block, ALLOT_ALIGNMENT, 200).block, block);
    const resize_result too_large = allot_heap_try_resize(heap, block, ALLOT_ALIGNMENT, 8192);
    assert_true(too_large.block == NULL && !too_large.is_fault);
    assert_int_equal(too_large.kept_bytes, 200);
    const size_t alignment = 2 * ((uintptr_t)block & (0 - (uintptr_t)block));
    const resize_result misaligned = allot_heap_try_resize(heap, block, alignment, 50);
    assert_null(misaligned.block);
    assert_int_equal(misaligned.kept_bytes, 50);
    assert_int_equal(take_reports().shortages, 0);
}

int test_heap(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_PROMISE(each_call_notes_its_own_caller),
        GUARD_PROMISE(a_block_costs_16_bytes_more_and_rounding),
        GUARD_PROMISE(the_least_heap_serves_at_any_address),
        GUARD_PROMISE(the_largest_request_counts_the_quarantine_and_the_guards),
        GUARD_PROMISE(a_block_grows_where_there_is_no_room_for_a_copy),
        GUARD_PROMISE(an_alloc_that_meets_an_overrun_names_the_block_that_overran),
        GUARD_PROMISE(a_header_that_is_hit_between_sound_guards_is_damage),
        GUARD_PROMISE(a_wish_lasts_and_its_block_is_guarded_to_the_byte),
        GUARD_PROMISE(the_heaps_without_guards_claim_none),
        GUARD_PROMISE(a_block_is_not_resized_beside_a_damaged_header),
        GUARD_PROMISE(a_block_of_allots_own_is_resized_in_place_or_said_to_need_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
