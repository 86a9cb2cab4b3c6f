// Blocks that pass between locals, and locals that pass between threads.
#include "local/fixture.h"

#include <string.h>

enum {
    DRAIN_STEP = 4,    ///< Requests, in a heap of HEAP_BYTES.
    MOST_BACKLOG = 64, ///< Likewise.
    MANY = 1500,
};

static void *many[MANY];

static void alloc_many(allot_local *local, size_t bytes)
{
    for (size_t i = 0; i < MANY; i++) {
        many[i] = must_alloc(local, bytes);
    }
}

static void a_block_freed_elsewhere_waits_for_its_owner_and_takes_no_lock(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    void *const blocks[] = {must_alloc(f.own, 64), must_alloc(f.own, 64), must_alloc(f.own, 999),
                            must_alloc(f.own, 999)};
    const size_t taken = taken_by(f.own);
    const unsigned long before = locks_taken;
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
        allot_local_free(f.other, blocks[i]);
        allot_local_post(f.group, blocks[i + 1]);
    }
    assert_int_equal(locks_taken, before);
    assert_int_equal(taken_by(f.own), taken);
    assert_int_equal(held_by(f.other), 0);
    assert_int_equal(assert_sound(f.own).used_bytes, 0);

    allot_local_trim(f.own);
    assert_int_equal(held_by(f.own), 0);
}

static void no_call_pays_for_a_backlog_and_yet_it_drains(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    alloc_many(f.own, 64);
    for (size_t i = 0; i < MANY; i++) {
        allot_local_post(f.group, many[i]);
    }
    for (size_t live = 1; live <= MANY; live++) {
        const size_t before = taken_by(f.own);
        must_alloc(f.own, 64);
        assert_true(taken_by(f.own) + (size_t)DRAIN_STEP * 64 >= before + 64);
    }
    assert_int_equal(taken_by(f.own), MANY * 64);
}

static void a_request_fails_only_once_no_local_has_anything_to_give_back(void **state)
{
    (void)state;
    for (unsigned is_own = 0; is_own < 2; is_own++) {
        const fixture f = two_locals(HEAP_BYTES);
        alloc_many(f.own, 128);
        for (size_t i = 0; i < MANY; i++) {
            allot_local_post(f.group, many[i]);
        }
        must_alloc(is_own ? f.own : f.other, HEAP_BYTES / 2);
        assert_int_equal(take_reports().shortages, 0);
    }
}

static void a_sleeping_thread_strands_no_more_than_its_backlog(void **state)
{
    (void)state;
    for (size_t stride = 1; stride < 40; stride += 36) {
        const fixture f = two_locals(HEAP_BYTES);
        alloc_many(f.own, 128);
        for (size_t i = 0; i < MANY; i++) {
            allot_local_free(f.other, many[i * stride % MANY]);
            assert_true(taken_by(f.own) <= (MANY - i + MOST_BACKLOG) * 128);
        }
        assert_true(held_by(f.own) <= (size_t)6 * MOST_CHUNK_BYTES);
        allot_local_group_collect(f.group);
        assert_int_equal(taken_by(f.own), 0);
        assert_leaves_no_trace(&f);
    }
}

static void a_producer_holds_within_a_constant_factor_of_what_is_live(void **state)
{
    (void)state;
    const size_t in_flight = 500;
    for (size_t bytes = 16; bytes <= 4096; bytes *= 4) {
        const fixture f = two_locals((size_t)(bytes > LARGEST_SLOT ? 16 : 1) * HEAP_BYTES);
        const size_t usable = bytes < ALLOT_ALIGNMENT ? ALLOT_ALIGNMENT : bytes;
        memset(many, 0, sizeof many);
        uint32_t seed = 5;
        for (unsigned step = 0; step < 10000; step++) {
            void **const place = &many[step < in_flight ? step : random_below(&seed, in_flight)];
            allot_local_free(f.other, *place);
            *place = must_alloc(f.own, bytes);
        }
        assert_in_range(allot_local_usage_of(f.own).peak_held_bytes, in_flight * usable,
                        in_flight * usable * 3 / 2 + MOST_CHUNK_BYTES);
    }
}

static void a_new_thread_takes_over_a_local_that_was_left(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    allot_local_leave(f.own);
    const size_t used_before = allot_heap_stats(f.heap).used_bytes;
    for (uint32_t i = 0; i < MANY; i++) {
        allot_local *const brief = allot_local_join(f.group, ALLOT_NO_QUOTA);
        many[i] = must_alloc(brief, 64);
        fill_pattern(many[i], 64, i);
        allot_local_free(brief, must_alloc(brief, 200));
        allot_local_leave(brief);
    }
    assert_true(allot_heap_stats(f.heap).used_bytes - used_before <= MANY * 64 * 3 / 2);
    for (uint32_t i = 0; i < MANY; i++) {
        assert_true(has_pattern(many[i], 64, i));
        allot_local_free(f.other, many[i]);
    }
    assert_int_equal(allot_heap_stats(f.heap).used_bytes, used_before);
}

static void a_thread_that_stays_adopts_the_chunks_of_one_that_left(void **state)
{
    (void)state;
    fixture f = two_locals(HEAP_BYTES);
    alloc_many(f.own, 64);
    for (size_t i = 0; i < MANY; i += 2) {
        allot_local_free(f.own, many[i]);
    }
    allot_local_leave(f.own);
    f.own = NULL;
    const size_t used_before = allot_heap_stats(f.heap).used_bytes;
    // These are still on the old owner's list when their chunks are adopted.
    for (size_t i = 1; i < MANY; i += 4) {
        allot_local_post(f.group, many[i]);
        many[i] = NULL;
    }
    for (size_t i = 0; i < MANY; i += 2) {
        many[i] = must_alloc(f.other, 64);
    }
    assert_true(allot_heap_stats(f.heap).used_bytes <= used_before);
    for (size_t i = 0; i < MANY; i++) {
        allot_local_free(f.other, many[i]);
    }
    assert_leaves_no_trace(&f);
}

static void what_an_earlier_thread_left_does_not_count_against_a_quota(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    must_alloc(f.own, 9000);
    allot_local_leave(f.own);
    must_alloc(allot_local_join(f.group, 10000), 9000);
}

static void locals_share_no_cache_line(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    static const allot_local *users[HEAP_BYTES / ALLOT_CACHE_LINE_BYTES];
    uint32_t seed = 3;
    for (unsigned i = 0; i < 600; i++) {
        allot_local *const local = i % 2 == 0 ? f.own : f.other;
        const uint8_t *const block = must_alloc(local, random_size(&seed, 10));
        for (size_t at = 0; at < allot_local_usable_size(local, block); at += 16) {
            const size_t line = (size_t)(block + at - f.memory) / ALLOT_CACHE_LINE_BYTES;
            assert_true(users[line] == NULL || users[line] == local);
            users[line] = local;
        }
    }
}

static void random_calls_by_locals_that_come_and_go_keep_every_block(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    allot_local *locals[4] = {f.own, f.other};
    struct {
        uint8_t *address;
        size_t bytes;
    } blocks[300] = {{0}};
    uint32_t seed = 11;
    for (unsigned step = 0; step < 20000; step++) {
        allot_local **const local = &locals[random_below(&seed, COUNT_OF(locals))];
        if (*local == NULL || step % 97 == 0) {
            allot_local_leave(*local);
            *local = *local == NULL ? allot_local_join(f.group, ALLOT_NO_QUOTA) : NULL;
            continue;
        }
        const uint32_t i = random_below(&seed, COUNT_OF(blocks));
        assert_true(has_pattern(blocks[i].address, blocks[i].bytes, i));
        const uint32_t choice = random_below(&seed, 4);
        if (choice < 2) {
            choice == 0 ? allot_local_post(f.group, blocks[i].address)
                        : allot_local_free(*local, blocks[i].address);
            blocks[i].address = NULL;
            blocks[i].bytes = 0;
        }
        const size_t bytes = random_size(&seed, 11);
        const size_t alignment = choice == 3 ? (size_t)1 << random_below(&seed, 10) : 1U;
        uint8_t *const moved =
            allot_local_aligned_realloc(*local, blocks[i].address, alignment, bytes);
        assert_true(moved != NULL && (uintptr_t)moved % alignment == 0);
        assert_true(has_pattern(moved, bytes < blocks[i].bytes ? bytes : blocks[i].bytes, i));
        fill_pattern(moved, bytes, i);
        blocks[i].address = moved;
        blocks[i].bytes = bytes;
        if (step % 1000 == 1) {
            assert_sound(*local);
        }
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        allot_local_post(f.group, blocks[i].address);
    }
    allot_local_leave(locals[2]);
    allot_local_leave(locals[3]);
    assert_leaves_no_trace(
        &(fixture){.heap = f.heap, .group = f.group, .own = locals[0], .other = locals[1]});
}

int run_sharing_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_block_freed_elsewhere_waits_for_its_owner_and_takes_no_lock),
        PROMISE(no_call_pays_for_a_backlog_and_yet_it_drains),
        PROMISE(a_request_fails_only_once_no_local_has_anything_to_give_back),
        PROMISE(a_sleeping_thread_strands_no_more_than_its_backlog),
        PROMISE(a_producer_holds_within_a_constant_factor_of_what_is_live),
        PROMISE(a_new_thread_takes_over_a_local_that_was_left),
        PROMISE(a_thread_that_stays_adopts_the_chunks_of_one_that_left),
        PROMISE(what_an_earlier_thread_left_does_not_count_against_a_quota),
        PROMISE(locals_share_no_cache_line),
        PROMISE(random_calls_by_locals_that_come_and_go_keep_every_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
