#include "bound/test_bound.h"

#include <glob.h>
#include <stdlib.h>

static allocator_setup setup_for(const bound_plan *plan, engine_target target)
{
    return (allocator_setup){.kind = &planned_kind, .target = target, .pools = &plan->pools};
}

static void assert_row(const bound_plan *plan, size_t index, uint32_t bytes, uint32_t count)
{
    assert_int_equal(plan->pools.rows[index].bytes, bytes);
    assert_int_equal(plan->pools.rows[index].count, count);
}

static void a_row_has_room_for_every_class_that_the_slab_sends_it(void **state)
{
    (void)state;
    // Requests for 101 to 104 bytes are of the second class, but go to the first row.
    typed_limits limits = {LIMITS_NONE, {{100, 20}, {1500, 4}}, 2};
    bounds found = bounds_typed(&limits, targets[0]);
    assert_row(&found.by_class, 0, 104, 24);
    assert_row(&found.by_class, 1, 1504, 4);

    limits.classes[0].bytes = 104;
    found = bounds_typed(&limits, targets[0]);
    assert_row(&found.by_class, 0, 104, 20);
}

static void no_adversary_makes_a_request_fail_in_the_pools(void **state)
{
    (void)state;
    const typed_limits each[] = {
        {.totals = {6000, 80, 0, 700, 0}},
        {.totals = {6000, ALLOT_UNLIMITED, 50, 333, 0}},
        {.totals = {3000, 30, 1, 300, 64}},
        {.totals = {200000, 12, 1, 40000, 0}},
        {LIMITS_NONE, {{10, 30}, {12, 3}, {100, 20}, {500, 0}, {1500, 4}}, 5},
        {{3000, 40, 5, ALLOT_UNLIMITED, 0}, {{33, 35}, {250, 20}, {900, 9}}, 3},
        {LIMITS_NONE, {{60, 30}, {32761, 2}, {50000, 3}}, 3},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        for (size_t j = 0; j < COUNT_OF(each); j++) {
            const bounds found = bounds_typed(&each[j], targets[i]);
            rules given = {setup_for(bounds_plan(&found), targets[i]), each[j], 0};
            given.limits.totals = found.totals;
            assert_unbeaten(&given, bounds_plan(&found)->heap_bytes);
        }
    }
}

static void an_adversary_wins_once_the_pools_are_a_few_slots_short(void **state)
{
    (void)state;
    const typed_limits limits = {.totals = {6000, 80, 0, 700, 0}};
    bounds found = bounds_typed(&limits, targets[0]);
    pool_table *const pools = &found.by_totals.pools;
    pools->rows[0].count -= 13; // The least heap can hide 12 small blocks.
    const rules given = {setup_for(&found.by_totals, targets[0]), limits, 0};
    assert_true(game_is_won(&given, play_robson, found.by_totals.heap_bytes));
}

/// The blocks that really lie in the heap during a replay.
typedef struct heap_watch {
    const trace_log *trace;
    const bound_plan *plan;
    uint64_t
        *held; ///< For each slot of the trace, its bytes plus 1, or 0 if it is not in the heap.
    uint64_t blocks;
    uint64_t bytes;
} heap_watch;

static void watch_heap(const replay_placement *placement, void *context)
{
    heap_watch *const watch = context;
    const trace_event event = watch->trace->events[placement->event];
    const uint64_t before = watch->held[event.slot];
    const bool is_in_heap = event.kind != TRACE_FREE && placement->offset < watch->plan->heap_bytes;
    if (is_in_heap) {
        const heap_limits limits = watch->plan->heap;
        assert_in_range(event.bytes, limits.smallest, limits.largest);
        assert_true(++watch->blocks <= limits.blocks);
        watch->bytes += event.bytes;
        assert_true(watch->bytes <= limits.peak_bytes);
    }
    watch->held[event.slot] = is_in_heap ? event.bytes + 1 : 0;
    watch->blocks -= before != 0;
    watch->bytes -= before - (before != 0);
}

/// The trace is served, and the heap gets nothing that its limits do not allow for.
static void assert_plan_covers(const trace_log *trace, const bound_plan *plan, engine_target target)
{
    heap_watch watch = {trace, plan, calloc(trace->slot_count, sizeof(uint64_t)), 0, 0};
    replayer runner = {.observe = watch_heap, .context = &watch};
    const allocator_setup setup = setup_for(plan, target);
    replay_result result;
    assert_int_equal(replayer_run(&runner, trace, &setup, plan->heap_bytes, &result),
                     REPLAY_SERVED);
    replayer_release(&runner);
    free(watch.held);
}

static void each_shipped_trace_has_pools_within_twice_its_peak(void **state)
{
    (void)state;
    glob_t paths;
    assert_int_equal(glob(SOURCE_DIR "/traces/*.trace", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        trace_log trace = read_path(paths.gl_pathv[i]);
        const bounds found = bounds_traced(&trace, targets[0]);
        assert_true(bound_plan_bytes(&found.by_class) <= 2 * trace.peak_live_bytes);
        assert_true(bound_plan_bytes(&found.by_totals) < bound_of_o1heap(found.totals));
        assert_plan_covers(&trace, &found.by_class, targets[0]);
        assert_plan_covers(&trace, &found.by_totals, targets[0]);
        trace_release(&trace);
    }
    globfree(&paths);
}

enum {
    EVENTS = 1500,
    SLOTS = 24,
};

typedef struct made_trace {
    trace_log log;
    trace_event events[EVENTS];
    uint32_t alignments[EVENTS];
} made_trace;

/// With requests for `sizes`, or any if there are none, of which one in `rarity` is aligned.
static void make_trace(made_trace *made, unsigned short number, const uint32_t *sizes,
                       size_t size_count, long rarity)
{
    unsigned short seed[3] = {number, 2, 3};
    bool is_live[SLOTS] = {false};
    for (size_t i = 0; i < EVENTS; i++) {
        const unsigned slot = (unsigned)(nrand48(seed) / 8 % SLOTS);
        const size_t pick = (size_t)nrand48(seed) / 8;
        const trace_kind kind = !is_live[slot]               ? TRACE_ALLOC
                                : nrand48(seed) / 8 % 3 == 0 ? TRACE_REALLOC
                                                             : TRACE_FREE;
        const size_t bytes = size_count != 0 ? sizes[pick % size_count] : pick % 36000 >> pick % 5;
        made->events[i] = (trace_event){kind, slot, (uint32_t)bytes};
        made->alignments[i] = rarity != 0 && nrand48(seed) / 8 % rarity == 0 ? 8U << pick % 5 : 0;
        is_live[slot] = kind != TRACE_FREE;
    }
    made->log = (trace_log){.events = made->events,
                            .alignments = made->alignments,
                            .event_count = EVENTS,
                            .slot_count = SLOTS};
}

static void a_plan_allows_for_blocks_that_realloc_leaves_where_they_are(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {0, 9, 24, 24, 60, 64, 65, 700, 32768, 32769};
    static made_trace made;
    for (size_t i = 0; i < 4 * COUNT_OF(targets); i++) {
        const engine_target target = targets[i % COUNT_OF(targets)];
        // Some have more sizes than a slab has rows.
        make_trace(&made, (unsigned short)i, sizes, i < 4 ? 0 : COUNT_OF(sizes), (long)i % 3 * 4);
        const bounds found = bounds_traced(&made.log, target);
        assert_plan_covers(&made.log, &found.by_class, target);
    }
}

static uint32_t peak_between(const trace_log *trace, uint32_t above, uint32_t most)
{
    bool is_counted[SLOTS] = {false};
    uint32_t live = 0;
    uint32_t peak = 0;
    for (const trace_event *event = trace->events; event < trace->events + EVENTS; event++) {
        const bool counts =
            event->kind != TRACE_FREE && event->bytes > above && event->bytes <= most;
        live += counts;
        peak = live > peak ? live : peak;
        live -= is_counted[event->slot];
        is_counted[event->slot] = counts;
    }
    return peak;
}

static void no_other_classes_would_take_less(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {8, 16, 40, 48, 96, 160, 176, 400};
    static made_trace made;
    for (unsigned short seed = 0; seed < 4; seed++) {
        make_trace(&made, seed, sizes, COUNT_OF(sizes), 0);
        size_t least = SIZE_MAX;
        for (unsigned ends = 128; ends < 256; ends++) {
            bound_plan plan = {.pool_bytes = 0};
            for (uint32_t i = 0, above = 0; i < COUNT_OF(sizes); i++) {
                if ((ends >> i & 1) != 0) {
                    plan.pools.rows[plan.pools.count++] =
                        (allot_slab_row){sizes[i], peak_between(&made.log, above, sizes[i])};
                    above = sizes[i];
                }
            }
            const allocator_setup setup = setup_for(&plan, targets[0]);
            least = lesser_of(least, allocator_pool_bytes(&setup));
        }
        assert_in_range(bounds_traced(&made.log, targets[0]).by_class.pool_bytes, least,
                        least + 16);
    }
}

int run_pool_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_has_room_for_every_class_that_the_slab_sends_it),
        cmocka_unit_test(no_adversary_makes_a_request_fail_in_the_pools),
        cmocka_unit_test(an_adversary_wins_once_the_pools_are_a_few_slots_short),
        cmocka_unit_test(each_shipped_trace_has_pools_within_twice_its_peak),
        cmocka_unit_test(a_plan_allows_for_blocks_that_realloc_leaves_where_they_are),
        cmocka_unit_test(no_other_classes_would_take_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
