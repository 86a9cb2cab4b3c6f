// The order of events, where an address is reused at once by another thread.
#include "fixture.h"

#include <allot/heap.h>

#include <pthread.h>
#include <sched.h>

static void two_reallocs_of_one_address_each_keep_their_own_block(void **state)
{
    (void)state;
    const allot_site here = {0x8001};
    for (int first_is_late = 0; first_is_late <= 1; first_is_late++) {
        allot_recorder *recorder = start_recorder(2, NULL);
        allot_recorder_note_alloc(recorder, address(0x1000), 1, here);
        const allot_recorder_realloc first = {0x1000, 0, 100, here, allot_recorder_now(recorder)};
        allot_recorder_note_alloc(recorder, address(0x1000), 2, here);
        const allot_recorder_realloc second = {0x1000, 0, 200, here, allot_recorder_now(recorder)};
        if (first_is_late) {
            allot_recorder_note_realloc(recorder, &second, address(0x3000));
        }
        allot_recorder_note_realloc(recorder, &first, address(0x2000));
        if (!first_is_late) {
            allot_recorder_note_realloc(recorder, &second, address(0x3000));
        }

        // The first becomes a free and an alloc. The second resizes the second block.
        trace_log trace = read_back(recorder);
        const trace_event resize = trace.events[first_is_late ? 3 : 4];
        assert_int_equal(trace.event_count, 5);
        assert_int_equal(resize.kind, TRACE_REALLOC);
        assert_int_equal(resize.bytes, 200);
        assert_int_equal(resize.slot, trace.events[2].slot);
        assert_int_equal(trace.peak_live_bytes, 300);
        assert_int_equal(caveats_in(&trace), 0);
        trace_release(&trace);
    }
}

static void a_free_that_was_never_noted_is_said(void **state)
{
    (void)state;
    allot_recorder *recorder = start_recorder(2, write_to_wire);
    for (int i = 0; i <= 5000; i++) {
        allot_recorder_note_alloc(recorder, address(0x1000), 1, (allot_site){0});
    }
    trace_log trace = read_back(recorder);
    assert_int_equal(trace.caveats[TRACE_MISSED_FREES].count, 5000);
    assert_int_equal(trace.slot_count, 1);
    trace_release(&trace);
}

#ifdef ALLOT_PORT_HEADER

enum {
    THREADS = 4,
    ROUNDS = 4000,
};

static allot_allocator shared;

static void let_others_run(void)
{
    static _Thread_local uint32_t seed = 1;
    if (random_below(&seed, 8) == 0) {
        sched_yield();
    }
}

static void *churn(void *owner)
{
    running_owner = *(const uint8_t *)owner;
    after_unlock = let_others_run;
    uint32_t seed = running_owner;
    for (int i = 0; i < ROUNDS; i++) {
        void *block = allot_alloc(shared, 40);
        allot_free(shared, allot_realloc(shared, block, 40, 40 + random_below(&seed, 200)));
    }
    return NULL;
}

static void threads_that_reuse_addresses_at_once_leave_a_consistent_trace(void **state)
{
    (void)state;
    allot_recorded_allocator recorded = {
        .recorder = start_recorder(4000, write_to_wire),
        .inner = allot_heap_as_allocator(fenced_heap(16384)),
    };
    shared = allot_recorded_as_allocator(&recorded);
    pthread_t threads[THREADS];
    uint8_t owners[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        owners[i] = (uint8_t)(i + 1);
        assert_int_equal(pthread_create(&threads[i], NULL, churn, &owners[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }

    trace_log trace = read_back(recorded.recorder);
    assert_int_equal(caveats_in(&trace), 0);
    assert_in_range(trace.slot_count, 1, THREADS);
    uint8_t owner_of[THREADS] = {0};
    size_t noted = 0;
    for (size_t i = 0; i < trace.event_count; i++) {
        const uint8_t owner = trace.owners[i]; // 0 for the free of an overtaken realloc.
        if (trace.events[i].kind != TRACE_ALLOC && owner != 0) {
            assert_int_equal(owner, owner_of[trace.events[i].slot]);
        }
        owner_of[trace.events[i].slot] = owner;
        noted += owner != 0;
    }
    assert_int_equal(noted, THREADS * ROUNDS * 3);
    trace_release(&trace);
}

#endif

int test_threads(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(two_reallocs_of_one_address_each_keep_their_own_block),
        PROMISE(a_free_that_was_never_noted_is_said),
#ifdef ALLOT_PORT_HEADER
        PROMISE(threads_that_reuse_addresses_at_once_leave_a_consistent_trace),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
