#include "arena/fixture.h"
#include "support/sharing.h"

#include <pthread.h>
#include <stdatomic.h>

static bool check_arena(allot_instance *self)
{
    return allot_arena_check((allot_arena *)self);
}

static void threads_share_an_arena_as_it_takes_chunks(void **state)
{
    (void)state;
    const allot_allocator parent = allot_heap_as_allocator(fenced_heap(4 << 20));
    allot_arena *const arena = allot_arena_create(parent, 16384);
    assert_threads_can_share(allot_arena_as_allocator(arena), check_arena, 7, 20000);
    assert_int_equal(assert_sound(arena).failures, 0);
    allot_arena_release(arena);
    assert_int_equal(allot_stats_of(parent).used_bytes, 0);
}

static atomic_bool rewinding_is_done;

static void *extend_and_rewind(void *arena)
{
    const allot_mark mark = allot_arena_mark(arena);
    for (uint32_t seed = 1, round = 0; round < 30000; round++) {
        for (int i = 0; i < 6; i++) {
            const size_t bytes = random_below(&seed, 2 * CHUNK_BYTES);
            fill_pattern(allot_arena_alloc(arena, bytes), bytes, seed);
        }
        allot_arena_rewind(arena, mark);
    }
    atomic_store(&rewinding_is_done, true);
    return NULL;
}

static void a_check_never_reads_a_chunk_that_another_thread_gave_back(void **state)
{
    (void)state;
    allot_arena *const arena =
        allot_arena_create(allot_heap_as_allocator(fenced_heap(1 << 16)), CHUNK_BYTES);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, extend_and_rewind, arena), 0);
    unsigned errors = 0;
    while (!atomic_load(&rewinding_is_done)) {
        errors += allot_arena_check(arena) ? 0 : 1;
    }
    pthread_join(thread, NULL);
    assert_int_equal(errors, 0);
    assert_int_equal(assert_sound(arena).used_bytes, 0);
}

static void the_lock_is_taken_once_a_call_or_once_a_chunk(void **state)
{
    (void)state;
    allot_arena *const arena =
        allot_arena_create(allot_heap_as_allocator(fenced_heap(1 << 17)), CHUNK_BYTES);
    locks_taken = 0;
    const allot_mark mark = allot_arena_mark(arena);
    allot_arena_realloc(arena, allot_arena_alloc(arena, 1), 1, 100);
    allot_arena_rewind(arena, mark);
    assert_int_equal(locks_taken, 4);
    for (int i = 0; i < 100; i++) {
        allot_arena_alloc(arena, CHUNK_BYTES);
    }
    locks_taken = 0;
    assert_true(allot_arena_check(arena));
    assert_int_equal(locks_taken, 101);
}

int main(void)
{
    const struct CMUnitTest threads[] = {
        PROMISE(threads_share_an_arena_as_it_takes_chunks),
        PROMISE(a_check_never_reads_a_chunk_that_another_thread_gave_back),
        PROMISE(the_lock_is_taken_once_a_call_or_once_a_chunk),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
