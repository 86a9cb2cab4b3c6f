#include "collector/fixture.h"

#include <string.h>

enum {
    MANY = 4000,
    UNITS = 20,
    LIMIT = 1 << 17,
    CHUNK = 512,
};

static void finalise_nothing(allot_collector *collector, void *object)
{
    (void)collector;
    (void)object;
}

/// A step that did all of something at once would leave a cycle with few steps.
static void assert_cycle_is_spread(void)
{
    allot_collector_collect(gc);
    assert_in_range(finish_cycle(UNITS), MANY / UNITS, 10 * MANY / UNITS);
}

static void a_long_array_is_read_in_steps(void **state)
{
    (void)state;
    open_collector(1 << 20, 0);
    ALLOT_COLLECTOR_SET(gc, roots[0], allot_collector_alloc(gc, VECTOR, MANY * sizeof(void *)));
    assert_cycle_is_spread();
}

static void many_roots_and_many_scopes_are_read_in_steps(void **state)
{
    (void)state;
    static void *nothing[MANY];
    static allot_scope scopes[MANY];
    open_collector(SMALL_HEAP, 0);
    allot_collector_add_roots(gc, scopes, nothing, MANY);
    assert_cycle_is_spread();
    allot_collector_remove_roots(gc, scopes);
    for (size_t i = 0; i < MANY; i++) {
        allot_scope_open(gc, &scopes[i], nothing, 0);
    }
    assert_cycle_is_spread();
}

static void many_finalisers_are_sifted_in_steps(void **state)
{
    (void)state;
    open_collector(1 << 20, 0);
    ALLOT_COLLECTOR_SET(gc, roots[0], new_pair());
    for (size_t i = 0; i < MANY; i++) {
        assert_true(allot_collector_finalise(gc, roots[0], finalise_nothing));
    }
    assert_cycle_is_spread();
}

static void many_weak_references_are_cleared_in_steps(void **state)
{
    (void)state;
    open_collector(1 << 20, .reserve_bytes = 1 << 18); // No cycle starts meanwhile.
    ALLOT_COLLECTOR_SET(gc, roots[0], new_pair());
    for (size_t i = 0; i < MANY; i++) {
        allot_collector_weaken(gc, roots[0]);
    }
    // They are garbage, so marking does not visit them, and their chunks go whole.
    assert_in_range(finish_cycle(UNITS), 2 * MANY / UNITS, 4 * MANY / UNITS);
}

static void a_background_step_starts_no_cycle(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    const pair *const in_a_register = new_pair();
    for (int i = 0; i < 3; i++) {
        assert_false(allot_collector_background_step(gc, UINT32_MAX));
    }
    assert_true(is_allocated(in_a_register));
}

typedef struct load {
    size_t words; ///< Of the smallest vector.
    size_t sizes; ///< Each has two words more than the last.
    bool has_finalisers;
} load;

static void **new_vector(const load *kind, size_t index)
{
    const size_t words = kind->words + index % kind->sizes * 2;
    void **const made = allot_collector_alloc(gc, VECTOR, words * sizeof *made);
    assert_non_null(made);
    for (size_t i = 0; i < words; i++) {
        made[i] = made;
    }
    if (kind->has_finalisers) {
        assert_true(allot_collector_finalise(gc, made, finalise_nothing));
    }
    return made;
}

/// Keeps as many vectors live as the rule allows, and replaces them at random with their like.
static void churn_at_the_limit(const load *kind, size_t reserve)
{
    open_collector((size_t)2 * LIMIT, .limit_bytes = LIMIT, .reserve_bytes = reserve,
                   .chunk_bytes = CHUNK, .step_units = 64, .never_stalls = true);
    static void **held[LIMIT / 8];
    size_t count = 0;
    allot_scope scope;
    memset(held, 0, sizeof held);
    allot_scope_open(gc, &scope, held, COUNT_OF(held));
    // A dead object with a finaliser counts as live for one cycle more.
    const size_t headroom = 2 * (reserve + (kind->sizes + 1 + kind->has_finalisers) * CHUNK);
    const size_t most_live = (LIMIT - headroom) / (kind->has_finalisers ? 2 : 1);
    while (allot_collector_stats(gc).chunk_bytes + count * sizeof *held < most_live) {
        ALLOT_COLLECTOR_SET(gc, held[count], new_vector(kind, count));
        count++;
    }
    allot_scope_close(gc, &scope);
    allot_scope_open(gc, &scope, held, count);
    uint32_t seed = 1;
    for (const uint32_t last = allot_collector_stats(gc).cycles + 12;
         allot_collector_stats(gc).cycles < last;) {
        const size_t index = random_below(&seed, (uint32_t)count);
        ALLOT_COLLECTOR_SET(gc, held[index], new_vector(kind, index));
    }
    allot_scope_close(gc, &scope);
}

static void collection_keeps_ahead_with_the_stated_headroom(void **state)
{
    (void)state;
    static const load loads[] = {
        {1, 1, false},  {2, 1, false},  {7, 1, false}, {15, 1, false}, {16, 1, false},
        {31, 1, false}, {40, 1, false}, {1, 7, false}, {60, 1, true},
    };
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        churn_at_the_limit(&loads[i], LIMIT / 4);
        churn_at_the_limit(&loads[i], LIMIT / 32);
    }
}

static void a_few_survivors_among_much_garbage_leave_room_for_a_large_object(void **state)
{
    (void)state;
    open_collector(SMALL_HEAP, 0);
    const uint32_t survivors = SMALL_HEAP / 16 / ALLOT_COLLECTOR_SLOT_BYTES(sizeof(pair));
    void **const kept = allot_collector_alloc(gc, VECTOR, survivors * sizeof *kept);
    ALLOT_COLLECTOR_SET(gc, roots[0], kept);
    for (uint32_t i = 0; i < 100000; i++) {
        pair *const made = new_pair();
        if (i % 14 == 0) {
            ALLOT_COLLECTOR_SET(gc, kept[i / 14 % survivors], made);
        }
        if (i % 1001 == 1000) {
            assert_non_null(allot_collector_alloc(gc, BYTES, SMALL_HEAP / 4));
        }
    }
    assert_int_equal(allot_collector_stats(gc).stalls, 0);
}

static void a_change_of_size_does_not_stall(void **state)
{
    (void)state;
    open_collector((size_t)2 * LIMIT, .limit_bytes = LIMIT, .never_stalls = true);
    for (size_t i = 0; i < 200000; i++) {
        assert_non_null(allot_collector_alloc(gc, VECTOR, i / 4000 * 40 % 280));
    }
}

int run_pacing_tests(void)
{
    const struct CMUnitTest pacing[] = {
        PROMISE(a_long_array_is_read_in_steps),
        PROMISE(many_roots_and_many_scopes_are_read_in_steps),
        PROMISE(many_finalisers_are_sifted_in_steps),
        PROMISE(many_weak_references_are_cleared_in_steps),
        PROMISE(a_background_step_starts_no_cycle),
        PROMISE(collection_keeps_ahead_with_the_stated_headroom),
        PROMISE(a_few_survivors_among_much_garbage_leave_room_for_a_large_object),
        PROMISE(a_change_of_size_does_not_stall),
    };
    return cmocka_run_group_tests(pacing, NULL, NULL);
}
