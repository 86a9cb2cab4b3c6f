// Why a request failed.
#include "fixture.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/bitmap.h>
#include <allot/list_heap.h>
#include <allot/pool.h>

#include <stdlib.h>

/// Fills the allocator with blocks of random sizes, frees about half, and returns how many remain.
static size_t scatter(allot_allocator allocator, void **blocks, uint32_t *seed)
{
    size_t count = 0;
    while ((blocks[count] = allot_alloc(allocator, 30 + next_random(seed, 200))) != NULL) {
        count++;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i % 3 == 0 || next_random(seed, 4) == 0) {
            blocks[kept++] = blocks[i];
        } else {
            allot_free(allocator, blocks[i]);
        }
    }
    return kept;
}

/// Whether freeing `count` neighbours from `first` on would serve the request. Undoes it all.
static bool would_serve(allot_allocator allocator, void **first, size_t count, size_t bytes)
{
    static target_ram before;
    before = ram;
    for (size_t i = 0; i < count; i++) {
        allot_free(allocator, first[i]);
    }
    const bool is_served = allot_alloc(allocator, bytes) != NULL;
    ram = before;
    return is_served;
}

static int compare_addresses(const void *a, const void *b)
{
    return (address_of(*(void *const *)a) > address_of(*(void *const *)b)) * 2 - 1;
}

static void assert_fewest_blockers(allot_allocator allocator, uint32_t seed)
{
    void *blocks[512];
    const size_t count = scatter(allocator, blocks, &seed);
    qsort(blocks, count, sizeof *blocks, compare_addresses);
    const size_t bytes = 900 + next_random(&seed, 2000);
    assert_null(allot_alloc(allocator, bytes));

    const dump_findings *findings = examine_ram();
    assert_int_equal(findings->verdict, VERDICT_FRAGMENTED);
    const found_allocator *found = findings->subject;
    const found_shortage shortage = found->shortage;
    assert_int_equal(shortage.request.bytes, bytes);
    size_t first = 0;
    while (address_of(blocks[first]) < found->blocks[shortage.first_blocker].start) {
        first++;
    }
    assert_true(would_serve(allocator, blocks + first, shortage.blocker_count, bytes));
    for (size_t i = 0; i + shortage.blocker_count - 1 <= count; i++) {
        assert_false(would_serve(allocator, blocks + i, shortage.blocker_count - 1, bytes));
    }
}

static void freeing_the_blocks_named_serves_the_request_and_no_fewer_would(void **state)
{
    for (uint32_t seed = 1; seed <= 20; seed++) {
        reset_ram(state);
        assert_fewest_blockers(allot_heap_as_allocator(open_heap()), seed);
        reset_ram(state);
        assert_fewest_blockers(allot_list_heap_as_allocator(allot_list_heap_init(
                                   ram.bytes, sizeof ram.bytes, ALLOT_FIRST_FIT)),
                               seed);
        reset_ram(state);
        assert_fewest_blockers(allot_bitmap_as_allocator(allot_bitmap_init(
                                   ram.bytes, 512, (uintptr_t)ram.bytes + 512, 15000, 16)),
                               seed);
    }
}

static void too_little_free_is_exhausted(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    void *block = allot_heap_alloc(heap, 12000);
    assert_int_equal(examine_ram()->verdict, VERDICT_HEALTHY);
    allot_heap_alloc(heap, 6000);
    assert_int_equal(examine_ram()->verdict, VERDICT_EXHAUSTED);
    assert_int_equal(examine_ram()->subject->shortage.cause, SHORTAGE_TOO_LITTLE);
    assert_false(examine_ram()->subject->shortage.fits_now);

    allot_heap_free(heap, block);
    assert_int_equal(examine_ram()->verdict, VERDICT_EXHAUSTED);
    assert_true(examine_ram()->subject->shortage.fits_now);

    allot_heap_calloc(heap, SIZE_MAX, 2);
    assert_int_equal(examine_ram()->subject->shortage.cause, SHORTAGE_TOO_LARGE);
}

static void a_hole_that_the_search_passes_over_is_said_to_be(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    void *larger = allot_heap_alloc(heap, 2100);
    allot_heap_alloc(heap, 8);
    void *smaller = allot_heap_alloc(heap, 2060);
    allot_heap_alloc(heap, allot_heap_largest_alloc(heap));
    allot_heap_free(heap, larger);
    allot_heap_free(heap, smaller);
    assert_null(allot_heap_alloc(heap, 2100));
    assert_int_equal(examine_ram()->subject->shortage.cause, SHORTAGE_PASSED_OVER);
}

static void a_full_pool_and_a_full_arena_are_exhausted(void **state)
{
    (void)state;
    allot_pool *pool = allot_pool_init(ram.bytes, 1000, 24, 8);
    allot_arena *arena = allot_arena_init(ram.bytes + 1000, 1000);
    while (allot_pool_alloc(pool) != NULL || allot_arena_alloc(arena, 50) != NULL) {
    }
    const dump_findings *findings = examine_ram();
    assert_int_equal(allocator_at(findings, pool)->verdict, VERDICT_EXHAUSTED);
    assert_int_equal(allocator_at(findings, arena)->verdict, VERDICT_EXHAUSTED);
    assert_int_equal(allocator_at(findings, arena)->shortage.request.bytes, 50);
}

static void a_failure_of_banks_is_traced_to_the_fragmented_one(void **state)
{
    (void)state;
    allot_banks *banks = allot_banks_init(allot_heap_init(ram.bytes, 1024), 0);
    ram.roots[0] = banks;
    allot_banks_add(banks, ram.bytes + 1024, 12000, ALLOT_RAM_DMA);
    void *blocks[512];
    scatter(allot_heap_as_allocator(allot_banks_heap(banks, 1)), blocks, &(uint32_t){1});
    assert_null(allot_banks_alloc(banks, (allot_wish){0}, 2000));
    const found_allocator *subject = examine_ram()->subject;
    assert_int_equal(subject->handle, address_of(allot_banks_heap(banks, 1)));
    assert_int_equal(subject->verdict, VERDICT_FRAGMENTED);
    assert_int_equal(subject->shortage.request.bytes, 2000);
    assert_int_equal(subject->banks->handle, address_of(banks));
}

static void the_command_gives_the_verdict_first_and_as_its_status(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    void *first = allot_heap_alloc(heap, 7000);
    const void *blocker = allot_heap_alloc(heap, 20);
    allot_heap_free(heap, first);
    write_ram("ram.bin");
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--blocks"), 0, "  used ");
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--wanted", "12K"), 1, "Freeing 1 block");

    allot_heap_alloc(heap, 12000);
    write_ram("ram.bin");
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--json"), 1,
                  "{\n  \"verdict\": \"fragmented\"");
    const json_t *found = first_allocator();
    const json_t *failure = json_object_get(found, "failure");
    assert_int_equal(integer_at(found, "free_bytes"), allot_heap_stats(heap).free_bytes);
    assert_int_equal(integer_at(failure, "requested_bytes"), 12000);
    assert_int_equal(address_at(json_array_get(json_object_get(failure, "blockers"), 0), "address"),
                     address_of(blocker));
    assert_true(json_is_null(json_object_get(found, "unreachable")));
}

int run_verdict_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(freeing_the_blocks_named_serves_the_request_and_no_fewer_would),
        PROMISE(too_little_free_is_exhausted),
        PROMISE(a_hole_that_the_search_passes_over_is_said_to_be),
        PROMISE(a_full_pool_and_a_full_arena_are_exhausted),
        PROMISE(a_failure_of_banks_is_traced_to_the_fragmented_one),
        PROMISE(the_command_gives_the_verdict_first_and_as_its_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
