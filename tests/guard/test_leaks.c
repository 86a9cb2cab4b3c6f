#include "guard/fixture.h"

#include <allot/pool.h>

#include <string.h>

static void what_is_left_since_a_checkpoint_is_grouped_by_site(void **state)
{
    (void)state;
    void *const old = alloc_here(99);
    (void)alloc_here(98);
    const allot_checkpoint checkpoint = allot_take_checkpoint(allocator);
    free_here(old);
    (void)alloc_here(10);
    free_here(alloc_here(11));
    (void)alloc_here(12);
    void *const largest = alloc_elsewhere(90);

    allot_leak_group groups[3];
    allot_leaks leaks = allot_leaks_since(allocator, checkpoint, groups, COUNT_OF(groups));
    assert_true(leaks.is_complete);
    assert_int_equal(leaks.blocks, 3);
    assert_int_equal(leaks.bytes, 112);
    assert_int_equal(leaks.group_count, 2);
    assert_site_in(groups[0].site, alloc_elsewhere);
    assert_ptr_equal(groups[0].example, largest);
    assert_site_in(groups[1].site, alloc_here);
    assert_int_equal(groups[1].blocks, 2);
    assert_int_equal(groups[1].bytes, 22);

    leaks = allot_leaks_since(allocator, (allot_checkpoint){0}, groups, 1);
    assert_int_equal(leaks.bytes, 210);
    assert_int_equal(leaks.group_count, 1);
    assert_int_equal(allot_leaks_since(allocator, checkpoint, NULL, 0).blocks, 3);
}

static void an_old_block_never_passes_for_a_new_one(void **state)
{
    (void)state;
    allot_checkpoint taken[600];
    for (uint32_t i = 0; i < COUNT_OF(taken); i++) {
        taken[i] = allot_take_checkpoint(allocator);
        if (i % 10 == 0) {
            assert_non_null(alloc_here(1));
        }
        assert_int_equal(allot_leaks_since(allocator, taken[i], NULL, 0).blocks, i % 10 == 0);
        if (i > ALLOT_CHECKPOINT_LIFE) {
            const uint32_t oldest = i - ALLOT_CHECKPOINT_LIFE;
            const allot_leaks leaks = allot_leaks_since(allocator, taken[oldest], NULL, 0);
            assert_true(leaks.is_complete);
            assert_int_equal(leaks.blocks, i / 10 - (oldest - 1) / 10);
            assert_false(allot_leaks_since(allocator, taken[oldest - 1], NULL, 0).is_complete);
        }
    }
}

enum {
    NODE_COUNT = 280,
    NODE_LINKS = 3,
    ROOT_LINKS = 50,
};

typedef struct node {
    uint8_t *links[NODE_LINKS];
} node;

/// The node that each link leads to, or NODE_COUNT or more for none.
static uint32_t targets[NODE_COUNT][NODE_LINKS];

/// A plain search, on from the nodes that are reached already.
static size_t bytes_out_of_reach(const size_t *sizes, bool *is_reached)
{
    size_t lost_bytes = 0;
    for (size_t pass = 0; pass < NODE_COUNT / 4; pass++) {
        lost_bytes = 0;
        for (size_t i = 0; i < NODE_COUNT; i++) {
            lost_bytes += is_reached[i] ? 0U : sizes[i];
            for (size_t link = 0; link < NODE_LINKS && is_reached[i]; link++) {
                is_reached[targets[i][link] < NODE_COUNT ? targets[i][link] : i] = true;
            }
        }
    }
    return lost_bytes;
}

/// Seeded graphs from sparse to dense, with pointers to anywhere in a block.
static void exactly_the_unreachable_blocks_are_found(void **state)
{
    (void)state;
    uint32_t seed = 9;
    uint8_t *nodes[NODE_COUNT];
    size_t sizes[NODE_COUNT];
    for (size_t i = 0; i < NODE_COUNT; i++) {
        sizes[i] = sizeof(node) + random_below(&seed, 70);
        nodes[i] = alloc_here(sizes[i]);
    }
    for (uint32_t round = 0; round < 20; round++) {
        for (size_t i = 0; i < NODE_COUNT; i++) {
            for (size_t link = 0; link < NODE_LINKS; link++) {
                const uint32_t target = random_below(&seed, NODE_COUNT * (1 + round % 5));
                targets[i][link] = target;
                ((node *)(void *)nodes[i])->links[link] =
                    target < NODE_COUNT
                        ? nodes[target] + random_below(&seed, (uint32_t)sizes[target] + 1)
                        : NULL;
            }
        }
        uint8_t *roots[ROOT_LINKS] = {NULL};
        bool is_reached[NODE_COUNT] = {false};
        for (size_t i = 0; i < (round % 2 == 0 ? 1U : ROOT_LINKS); i++) {
            const uint32_t target = random_below(&seed, NODE_COUNT);
            roots[i] = nodes[target];
            is_reached[target] = true;
        }
        const allot_root root = {roots, sizeof roots};
        const allot_leaks leaks = allot_leaks_unreachable(allocator, &root, 1, NULL, 0);
        assert_true(leaks.is_complete);
        assert_int_equal(leaks.bytes, bytes_out_of_reach(sizes, is_reached));
    }
    assert_true(whole_check());
}

static void a_lost_cycle_is_found_though_a_root_holds_the_allocators_memory(void **state)
{
    (void)state;
    void **const first = (void *)alloc_elsewhere(40);
    void **const second = (void *)alloc_elsewhere(40);
    void **const freed = (void *)alloc_here(40);
    *first = second;
    *second = first;
    *freed = first;
    free_here(freed);
    const void *const kept[] = {alloc_here(0), freed, (uint8_t *)first - 1};
    const allot_root roots[] = {{kept, sizeof kept}, {first, 40}, {second, 40}};
    allot_leak_group group;
    const allot_leaks leaks = allot_leaks_unreachable(allocator, roots, COUNT_OF(roots), &group, 1);
    assert_int_equal(leaks.blocks, 2);
    assert_int_equal(group.bytes, 80);
    assert_site_in(group.site, alloc_elsewhere);
}

static void a_pointer_to_a_block_of_a_nested_allocator_keeps_the_outer_block(void **state)
{
    (void)state;
    if (tested->max_bytes < 2048) {
        skip();
    }
    allot_pool *const pool = allot_pool_init(alloc_here(2048), 2048, 32, ALLOT_ALIGNMENT);
    void *const freed = allot_pool_alloc(pool);
    void *const inner = allot_pool_alloc(pool);
    allot_pool_free(pool, freed);
    const allot_root roots[] = {{&inner, sizeof inner}, {&freed, sizeof freed}};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        assert_int_equal(allot_leaks_unreachable(allocator, &roots[i], 1, NULL, 0).blocks, 0);
    }
    assert_int_equal(allot_leaks_unreachable(allot_pool_as_allocator(pool), NULL, 0, NULL, 0).bytes,
                     32);
}

static void a_search_that_meets_damage_says_so(void **state)
{
    (void)state;
    needs_no_sanitizer();
    memset(alloc_here(40) - 4, 0, 4);
    assert_false(allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).is_complete);
    (void)claim_report(ALLOT_FAULT_UNDERRUN);
    assert_false(allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).is_complete);
    (void)claim_report(ALLOT_FAULT_UNDERRUN);
}

int test_leaks(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT_PROMISE(what_is_left_since_a_checkpoint_is_grouped_by_site),
        SUBJECT_PROMISE(an_old_block_never_passes_for_a_new_one),
        SUBJECT_PROMISE(exactly_the_unreachable_blocks_are_found),
        SUBJECT_PROMISE(a_lost_cycle_is_found_though_a_root_holds_the_allocators_memory),
        SUBJECT_PROMISE(a_pointer_to_a_block_of_a_nested_allocator_keeps_the_outer_block),
        SUBJECT_PROMISE(a_search_that_meets_damage_says_so),
    };
    return RUN_ON_SUBJECTS(tests);
}
