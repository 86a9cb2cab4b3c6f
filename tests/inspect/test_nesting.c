// Allocators inside allocators, stale ones, and leaks.
#include "fixture.h"

#include <allot/arena.h>
#include <allot/pool.h>
#include <allot/slab.h>

#include <string.h>

static allot_pool *open_failed_pool(uint8_t *memory)
{
    allot_pool *pool = allot_pool_init(memory, 1000, 100, 8);
    while (allot_pool_alloc(pool) != NULL) {
    }
    return pool;
}

static void an_allocator_in_a_freed_block_is_stale(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    uint8_t *block = allot_heap_alloc(heap, 1000);
    allot_pool *pool = open_failed_pool(block);
    ram.roots[0] = pool;
    assert_int_equal(examine_ram()->verdict, VERDICT_EXHAUSTED);
    assert_int_equal(allocator_at(examine_ram(), pool)->parent->handle, address_of(heap));

    allot_heap_free(heap, block);
    assert_int_equal(examine_ram()->verdict, VERDICT_HEALTHY);
    assert_true(allocator_at(examine_ram(), pool)->is_stale);

    assert_ptr_equal(allot_heap_alloc(heap, 200), block);
    assert_true(allocator_at(examine_ram(), pool)->is_stale);
}

static void a_forgotten_allocator_in_reused_memory_is_not_damage(void **state)
{
    (void)state;
    uint8_t *block = allot_heap_alloc(open_heap(), 2000);
    ram.roots[0] = block;
    allot_pool *pool = open_failed_pool(block + 64);
    memset(block + 64 + 24, 'A', 500);
    assert_int_equal(examine_ram()->verdict, VERDICT_HEALTHY);

    ram.roots[1] = pool;
    assert_int_equal(examine_ram()->verdict, VERDICT_CORRUPT);
}

static void a_pool_whose_handle_is_not_in_the_dump_is_known_by_a_live_block(void **state)
{
    (void)state;
    uint8_t *block = allot_heap_alloc(open_heap(), 2000);
    allot_pool *pool = allot_pool_init(block + 64, 1000, 100, 8);
    void **slot = allot_pool_alloc(pool);
    *slot = allot_pool_alloc(pool);
    assert_true(allocator_at(examine_ram(), pool)->is_stale);

    ram.roots[0] = slot;
    assert_false(allocator_at(examine_ram(), pool)->is_stale);
    assert_int_equal(allocator_at(examine_ram(), pool)->census.used_blocks, 2);
}

static void damage_is_not_hidden_by_a_dump_that_lacks_every_handle(void **state)
{
    (void)state;
    uint8_t *block = allot_heap_alloc(allot_heap_init(ram.bytes, 4096), 20);
    memset(block, 'A', 32);
    assert_int_equal(examine_ram()->verdict, VERDICT_CORRUPT);
}

static void an_allocator_that_an_arena_has_rewound_past_is_stale(void **state)
{
    (void)state;
    allot_arena *arena = allot_arena_init(ram.bytes, 4096);
    allot_pool *pool = open_failed_pool(allot_arena_alloc(arena, 1000));
    ram.roots[0] = pool;
    assert_false(allocator_at(examine_ram(), pool)->is_stale);
    allot_arena_reset(arena);
    assert_true(allocator_at(examine_ram(), pool)->is_stale);
}

static bool is_unreachable(const void *allocator, const void *block)
{
    return block_around(allocator_at(examine_ram(), allocator), address_of(block))->is_unreachable;
}

static void **new_node(allot_allocator allocator, void *next)
{
    void **node = memset(allot_alloc(allocator, 32), 0, 32);
    node[1] = next;
    return node;
}

static void a_block_is_unreachable_unless_a_chain_from_a_root_leads_into_it(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    const allot_allocator nodes = allot_heap_as_allocator(heap);
    void **tail = new_node(nodes, NULL);
    ram.roots[0] = (char *)new_node(nodes, tail) + 5;
    void **in_cycle = new_node(nodes, NULL);
    in_cycle[1] = new_node(nodes, in_cycle);
    void **orphan = new_node(nodes, NULL);
    void **freed = new_node(nodes, orphan);
    ram.roots[1] = new_node(nodes, freed);
    allot_heap_free(heap, freed);

    assert_false(is_unreachable(heap, tail));
    assert_true(is_unreachable(heap, in_cycle));
    assert_true(is_unreachable(heap, orphan));
    assert_int_equal(allocator_at(examine_ram(), heap)->census.unreachable_blocks, 3);
}

static void pointers_are_followed_through_slots_and_arenas(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    const allot_allocator nodes = allot_heap_as_allocator(heap);
    allot_slab *slab = allot_slab_init(heap);
    allot_arena *arena = allot_arena_create(nodes, 512);
    void **by_lost_slot = new_node(nodes, NULL);
    void **lost_slot = new_node(allot_slab_as_allocator(slab), by_lost_slot);
    ram.roots[0] = slab;
    ram.roots[1] = arena;
    ram.roots[2] = new_node(allot_slab_as_allocator(slab), new_node(nodes, NULL));
    new_node(allot_arena_as_allocator(arena), new_node(nodes, NULL));

    assert_true(is_unreachable(slab, lost_slot));
    assert_true(is_unreachable(heap, by_lost_slot));
    assert_int_equal(allocator_at(examine_ram(), heap)->census.unreachable_blocks, 1);
    assert_int_equal(allocator_at(examine_ram(), slab)->census.unreachable_blocks, 1);
}

static void no_leak_is_claimed_of_a_dump_that_may_lack_roots(void **state)
{
    (void)state;
    allot_heap *heap = open_heap();
    ram.roots[0] = allot_heap_alloc(heap, 100);
    const dump_findings *findings =
        examine_bytes(ram.bytes, sizeof ram.bytes, 0, NULL, (examine_options){0});
    assert_int_equal(findings->roots, ROOTS_UNKNOWN);
    assert_int_equal(allocator_at(findings, heap)->census.unreachable_blocks, 0);
}

int run_nesting_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(an_allocator_in_a_freed_block_is_stale),
        PROMISE(a_forgotten_allocator_in_reused_memory_is_not_damage),
        PROMISE(a_pool_whose_handle_is_not_in_the_dump_is_known_by_a_live_block),
        PROMISE(damage_is_not_hidden_by_a_dump_that_lacks_every_handle),
        PROMISE(an_allocator_that_an_arena_has_rewound_past_is_stale),
        PROMISE(a_block_is_unreachable_unless_a_chain_from_a_root_leads_into_it),
        PROMISE(pointers_are_followed_through_slots_and_arenas),
        PROMISE(no_leak_is_claimed_of_a_dump_that_may_lack_roots),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
