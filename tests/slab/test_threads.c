// Built with a real lock, at -O3 and with link-time optimisation.
#include "slab/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    WORKERS = 3,
    HELD = 200,
    OBJECT_BYTES = 100,
};

typedef struct worker {
    allot_slab *slab;
    allot_cache *cache;
    uint32_t seed;
    unsigned errors;
    atomic_int *running;
} worker;

/// Makes a block of the slab and an object of the cache for each place, then frees them.
static void swell_and_drain(worker *w, uint32_t places)
{
    const uint32_t pattern = w->seed;
    void *blocks[HELD];
    void *objects[HELD];
    size_t sizes[HELD];
    for (uint32_t i = 0; i < places; i++) {
        sizes[i] = random_size(&w->seed, 11);
        blocks[i] = allot_slab_realloc(w->slab, allot_slab_alloc(w->slab, 100), sizes[i]);
        objects[i] = allot_cache_alloc(w->cache);
        fill_pattern(blocks[i], sizes[i], pattern + i);
        fill_pattern(objects[i], OBJECT_BYTES, pattern + i);
    }
    for (uint32_t i = 0; i < places; i++) {
        w->errors += has_pattern(blocks[i], sizes[i], pattern + i) ? 0 : 1;
        w->errors += has_pattern(objects[i], OBJECT_BYTES, pattern + i) ? 0 : 1;
        allot_slab_free(w->slab, blocks[i]);
        allot_cache_free(w->cache, objects[i]);
    }
}

static void *work(void *argument)
{
    worker *const w = argument;
    for (int round = 0; round < 1000; round++) {
        swell_and_drain(w, random_below(&w->seed, HELD));
    }
    w->errors += take_reports().faults;
    atomic_fetch_sub(w->running, 1);
    return NULL;
}

static void share(allot_slab *slab, allot_cache *cache)
{
    atomic_int running = WORKERS;
    pthread_t threads[WORKERS];
    worker workers[WORKERS];
    for (uint32_t i = 0; i < WORKERS; i++) {
        workers[i] = (worker){.slab = slab, .cache = cache, .seed = i + 1, .running = &running};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    unsigned errors = 0;
    do {
        errors += allot_slab_check(slab) && allot_cache_check(cache) ? 0 : 1;
        const allot_stats stats = allot_slab_stats(slab);
        errors += stats.used_bytes + stats.free_bytes <= stats.total_bytes ? 0 : 1;
        allot_slab_reset_low_water(slab);
        allot_slab_trim(slab);
    } while (atomic_load(&running) != 0);
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
        errors += workers[i].errors;
    }
    assert_int_equal(errors, 0);
    assert_true(allot_cache_destroy(cache));
    assert_int_equal(assert_sound(slab).used_bytes, 0);
}

static const allot_object_type object_type = {.bytes = OBJECT_BYTES};

static void threads_share_a_growing_slab_and_cache(void **state)
{
    (void)state;
    const fixture f = growing_slab(1 << 20);
    share(f.slab, allot_cache_create(f.slab, &object_type));
}

static void threads_share_a_fixed_slab_and_cache(void **state)
{
    (void)state;
    static const allot_slab_row rows[] = {{32, 100}, {128, 50}, {512, 10}};
    share(fixed_slab(rows, COUNT_OF(rows), fenced_heap(1 << 20)).slab,
          allot_cache_init(fenced_memory(HEAP_BYTES), HEAP_BYTES, &object_type, WORKERS * HELD));
}

static void a_slot_takes_the_lock_once_and_a_check_for_every_page(void **state)
{
    (void)state;
    const fixture f = fixed_slab(&(allot_slab_row){32, 3000}, 1, NULL);
    locks_taken = 0;
    allot_slab_free(f.slab, must_alloc(f.slab, 32));
    assert_int_equal(locks_taken, 2);
    assert_true(allot_slab_check(f.slab));
    assert_true(locks_taken >= 2 + 3000 / 30);
}

enum {
    GROUND_BYTES = 16384,
    HOLE_BYTES = 1000,
};

static struct {
    allot_heap *heap;
    uint8_t *neighbour; ///< Just before the hole, and as large.
    size_t grown_bytes;
    unsigned locks_to_go;
} rival;

static void grow_into_the_hole(void)
{
    if (rival.locks_to_go-- == 0) {
        before_lock = NULL;
        rival.neighbour = allot_heap_realloc(rival.heap, rival.neighbour, rival.grown_bytes);
    }
}

/// A slab whose region has one hole, which a better fit in another region hides.
static allot_slab *slab_with_a_hidden_hole(void)
{
    uint8_t *const memory = fenced_memory((size_t)2 * GROUND_BYTES);
    rival.heap = allot_heap_init(memory, GROUND_BYTES);
    allot_slab *const slab = allot_slab_init(rival.heap);
    rival.neighbour = allot_heap_alloc(rival.heap, HOLE_BYTES);
    uint8_t *const hole = allot_heap_alloc(rival.heap, HOLE_BYTES);
    rival.grown_bytes = (size_t)(hole - rival.neighbour) + HOLE_BYTES;
    assert_non_null(allot_heap_alloc(rival.heap, allot_heap_largest_alloc(rival.heap)));
    allot_heap_free(rival.heap, hole);
    assert_int_equal(allot_heap_add_region(rival.heap, memory + GROUND_BYTES, 700),
                     ALLOT_REGION_ADDED);
    assert_int_equal(allot_heap_add_region(rival.heap, memory + GROUND_BYTES + 1024, 8192),
                     ALLOT_REGION_ADDED);
    return slab;
}

static void a_hole_that_is_taken_while_a_cache_looks_for_room_is_not_used_twice(void **state)
{
    (void)state;
    // Growing over all of the hole leaves its header and footer as they were.
    for (size_t left_bytes = 0; left_bytes <= 500; left_bytes += 500) {
        before_lock = NULL;
        for (unsigned locks = 0; before_lock == NULL; locks++) {
            allot_slab *const slab = slab_with_a_hidden_hole();
            rival.grown_bytes -= left_bytes;
            rival.locks_to_go = locks;
            before_lock = grow_into_the_hole;
            const allot_cache *const cache =
                allot_cache_create(slab, &(allot_object_type){.bytes = 8});
            if (before_lock != NULL) {
                assert_non_null(cache);
            } else {
                assert_true((uintptr_t)cache - (uintptr_t)rival.neighbour >= rival.grown_bytes);
                assert_sound(slab);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest threads[] = {
        PROMISE(threads_share_a_growing_slab_and_cache),
        PROMISE(threads_share_a_fixed_slab_and_cache),
        PROMISE(a_slot_takes_the_lock_once_and_a_check_for_every_page),
        PROMISE(a_hole_that_is_taken_while_a_cache_looks_for_room_is_not_used_twice),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
