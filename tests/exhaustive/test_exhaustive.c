// Given a pattern of names, it runs those tests on larger worlds, as `make exhaustive` does.
#include "exhaustive/heap_world.h"
#include "exhaustive/pool_world.h"
#include "support/testing.h"

#include <allot/bound.h>

#include <string.h>

static bool is_long;

static heap_trial trial_of_units(uint32_t unit, uint32_t units, uint32_t alignment)
{
    heap_trial trial = {.room = unit * units, .alignment = alignment};
    request_every(&trial, unit, unit, trial.room);
    return trial;
}

static void every_state_of_a_tiny_heap_is_sound(void **state)
{
    (void)state;
    const heap_trial trial = trial_of_units(GRANULE, is_long ? 13 : 9, 4 * GRANULE);
    assert_upheld("a tiny heap", explore_heap(&trial), 1000);
}

static void nothing_left_in_free_memory_misleads_the_heap(void **state)
{
    (void)state;
    heap_trial trial = trial_of_units(8, is_long ? 9 : 7, 16);
    trial.counts_stale_bytes = true;
    assert_upheld("with stale bytes", explore_heap(&trial), 1000);
}

static void every_state_is_sound_where_sizes_share_a_class(void **state)
{
    (void)state;
    // The units fall across the changes from exact classes to quarters, and on to doublings.
    const heap_trial quarters = trial_of_units(40, is_long ? 11 : 8, 0);
    assert_upheld("into the quarters", explore_heap(&quarters), 1000);
    const heap_trial doublings = trial_of_units(1024, is_long ? 11 : 8, 0);
    assert_upheld("into the doublings", explore_heap(&doublings), 1000);
}

static void every_state_of_a_tiny_pool_is_sound(void **state)
{
    (void)state;
    const pool_trial one_word = {12, 4, is_long ? 15 : 9, UINT32_MAX, NULL};
    assert_upheld("a tiny pool", explore_pool(&one_word), 1000);
    const pool_trial three_words = {3, 1, 66, is_long ? 0xC0000103 : 0x80000001, NULL};
    assert_upheld("a pool of three words", explore_pool(&three_words), 100);
}

/// Sets the room to what the bound leaves for blocks, in the worst case of its fixed part.
static heap_trial trial_at_bound(heap_trial trial)
{
    size_t last = 0;
    while (trial.requests[last + 1] != 0) {
        last++;
    }
    const uint64_t bound =
        ALLOT_HEAP_ALIGNED_BOUND(trial.peak_bytes, trial.most_blocks, trial.requests[0],
                                 trial.requests[last], trial.alignment);
    trial.room = (uint32_t)bound - 352 - GRANULE;
    return trial;
}

static heap_trial limited(uint32_t blocks, uint32_t least, uint32_t most, uint32_t alignment)
{
    heap_trial trial = {.alignment = alignment, .most_blocks = blocks, .peak_bytes = UINT32_MAX};
    request_every(&trial, GRANULE, least, most);
    return trial;
}

static void assert_never_fails(heap_trial trial, exploration *sum)
{
    trial = trial_at_bound(trial);
    // Success is not monotonic in the room, but the bound has to be.
    for (int more = 0; more < (is_long ? 2 : 1); more++, trial.room += GRANULE) {
        const exploration result = explore_heap(&trial);
        assert_upheld("at the bound", result, 1);
        sum->states += result.states;
        sum->moves += result.moves;
    }
}

static void no_order_of_calls_within_tiny_limits_fails_at_the_bound(void **state)
{
    (void)state;
    exploration sum = {0};
    for (uint32_t blocks = 1; blocks <= (is_long ? 5 : 4); blocks++) {
        const uint32_t top = ((is_long ? 7 : 6) - blocks) * GRANULE;
        for (uint32_t most = GRANULE; most <= top; most += GRANULE) {
            for (uint32_t least = GRANULE; least <= most; least += GRANULE) {
                heap_trial trial = limited(blocks, least, most, 0);
                assert_never_fails(trial, &sum);
                trial.peak_bytes = most + blocks * least / 2;
                assert_never_fails(trial, &sum);
                if (blocks < 4) {
                    assert_never_fails(limited(blocks, least, most, 4 * GRANULE), &sum);
                }
            }
        }
    }
    assert_upheld("at the bound", sum, 1000);
}

static void the_bound_holds_where_a_request_passes_over_a_hole(void **state)
{
    (void)state;
    exploration sum = {0};
    for (uint32_t class = 256; class <= 2048; class *= 2) {
        assert_never_fails(limited(3, class, class + GRANULE, 0), &sum);
        // Blocks of one size, with a remnant that shares their class.
        heap_trial alike = trial_at_bound(limited(4, class + 32, class + 32, 0));
        alike.room += class;
        assert_upheld("with a remnant", explore_heap(&alike), 1);
    }
    assert_upheld("passing over", sum, 100);
}

static void a_further_region_hides_no_hole_that_the_bound_counts_on(void **state)
{
    (void)state;
    // Its hole is first on the request's list, and too small.
    static uint8_t memory[ALLOT_HEAP_BOUND(3000, 1, 3000, 3000)];
    static uint8_t further[2600];
    allot_heap *const heap = allot_heap_init(memory, sizeof memory);
    assert_int_equal(allot_heap_add_region(heap, further, sizeof further), ALLOT_REGION_ADDED);
    assert_non_null(allot_heap_alloc(heap, 3000));
}

/// The most room in which some order of calls fails.
static uint32_t worst_room(heap_trial trial)
{
    exploration result = {0};
    for (trial = trial_at_bound(trial); result.broken == NULL;) {
        trial.room -= GRANULE;
        result = explore_heap(&trial);
    }
    assert_string_equal(result.broken, "no request within the limits fails");
    return trial.room;
}

static void some_order_of_calls_fails_a_little_below_the_bound(void **state)
{
    (void)state;
    const heap_trial trials[] = {limited(3, 8, 24, 0), limited(4, 8, 16, 0), limited(4, 24, 24, 0),
                                 limited(3, 16, 24, 0)};
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const uint32_t room = trial_at_bound(trials[i]).room;
        assert_in_range(worst_room(trials[i]), room - 24, room - 8);
    }
}

/// Loses all but the first hole of a list.
static void cut_list(heap_model *model)
{
    const extent first = model->listed[0];
    if (model->listed_count == 2 && bytes_in(first) == bytes_in(model->listed[1])) {
        memcpy((uint8_t *)model->heap + first.end - 8, (uint8_t *)model->heap + 4, 4);
    }
}

static void free_second_block(allot_pool *pool)
{
    if (allot_pool_stats(pool).free_bytes == 0) {
        const uint32_t bits = 2;
        memcpy((uint8_t *)pool + ALLOT_POOL_STATE_BYTES, &bits, sizeof bits);
    }
}

static void a_rare_fault_is_found(void **state)
{
    (void)state;
    heap_trial heap = trial_of_units(8, 7, 0);
    heap.sabotage = cut_list;
    assert_non_null(explore_heap(&heap).broken);

    const exploration pool = explore_pool(&(pool_trial){8, 8, 3, UINT32_MAX, free_second_block});
    assert_non_null(pool.broken);
    assert_string_equal(pool.path, " 3 3 3 1");
}

int main(int argc, char **argv)
{
    is_long = argc > 1;
    cmocka_set_test_filter(is_long ? argv[1] : "*");
    const struct CMUnitTest tests[] = {
        PROMISE(every_state_of_a_tiny_heap_is_sound),
        PROMISE(nothing_left_in_free_memory_misleads_the_heap),
        PROMISE(every_state_is_sound_where_sizes_share_a_class),
        PROMISE(every_state_of_a_tiny_pool_is_sound),
        PROMISE(no_order_of_calls_within_tiny_limits_fails_at_the_bound),
        PROMISE(the_bound_holds_where_a_request_passes_over_a_hole),
        PROMISE(a_further_region_hides_no_hole_that_the_bound_counts_on),
        PROMISE(some_order_of_calls_fails_a_little_below_the_bound),
        PROMISE(a_rare_fault_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
