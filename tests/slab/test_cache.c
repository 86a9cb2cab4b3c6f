#include "slab/fixture.h"

typedef struct tally {
    size_t bytes;
    unsigned constructed;
    unsigned destructed;
} tally;

static void construct(void *object, void *context)
{
    tally *const counts = context;
    assert_int_equal(locks_held, 0);
    fill_pattern(object, counts->bytes, (uint32_t)(uintptr_t)object);
    counts->constructed++;
}

static void assert_constructed(const void *object, const tally *counts)
{
    assert_non_null(object);
    assert_true(has_pattern(object, counts->bytes, (uint32_t)(uintptr_t)object));
}

static void destruct(void *object, void *context)
{
    tally *const counts = context;
    assert_int_equal(locks_held, 0);
    assert_constructed(object, counts);
    *(uint8_t *)object ^= 1;
    counts->destructed++;
}

static allot_object_type type_counted_by(tally *counts, size_t alignment)
{
    return (allot_object_type){counts->bytes, alignment, construct, destruct, counts};
}

static void churn(allot_cache *cache, const tally *counts, size_t alignment)
{
    void *objects[70] = {0};
    uint32_t seed = 1;
    for (int step = 0; step < 1000; step++) {
        void **const object = &objects[random_below(&seed, COUNT_OF(objects))];
        allot_cache_free(cache, *object);
        *object = NULL;
        if (step / 250 % 2 == 0) {
            *object = allot_cache_alloc(cache);
            assert_constructed(*object, counts);
            assert_int_equal((uintptr_t)*object % alignment, 0);
        }
        assert_true(step % 100 != 0 || allot_cache_check(cache));
    }
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        allot_cache_free(cache, objects[i]);
    }
}

static void objects_of_any_size_and_alignment_stay_constructed_until_destructed_once(void **state)
{
    (void)state;
    static const size_t sizes[] = {1, 24, 100, 1000, 5000, ALLOT_SLAB_MAX_SLOT_BYTES};
    const fixture f = growing_slab(4 << 20);
    const size_t books = allot_heap_stats(f.heap).used_bytes;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (size_t alignment = 1; alignment <= 4096; alignment *= 64) {
            tally counts = {.bytes = sizes[i]};
            const allot_object_type type = type_counted_by(&counts, alignment);
            allot_cache *const cache = allot_cache_create(f.slab, &type);
            churn(cache, &counts, alignment);
            assert_in_range(counts.constructed - counts.destructed, 1, 30);
            assert_sound(f.slab);
            assert_true(allot_cache_destroy(cache));
            assert_int_equal(counts.constructed, counts.destructed);
            assert_int_equal(allot_heap_stats(f.heap).used_bytes, books);
        }
    }
}

static void a_fixed_cache_constructs_at_init_and_needs_exactly_its_stated_size(void **state)
{
    (void)state;
    tally counts = {.bytes = 44};
    const allot_object_type type = type_counted_by(&counts, 4);
    const size_t bytes = ALLOT_CACHE_BYTES(44, 70) + 1;
    uint8_t *const memory = fenced_memory(bytes);
    assert_null(allot_cache_init(memory, bytes - 1, &type, 70));
    allot_cache *const cache = allot_cache_init(memory, bytes, &type, 70);
    assert_int_equal(counts.constructed, 70);
    churn(cache, &counts, ALLOT_ALIGNMENT);
    allot_cache_trim(cache);
    assert_int_equal(counts.destructed, 0);

    assert_true(allot_cache_stats(cache).lowest_free_bytes < 10 * ALLOT_SLAB_SLOT_BYTES(44));
    allot_cache_reset_low_water(cache);
    assert_int_equal(allot_cache_stats(cache).lowest_free_bytes, 70 * ALLOT_SLAB_SLOT_BYTES(44));
    assert_true(allot_cache_destroy(cache));
    assert_int_equal(counts.constructed, 70);
    assert_int_equal(counts.destructed, 70);
}

typedef struct timer {
    uint32_t ticks[5];
} timer;

ALLOT_CACHE_DEFINE(timers, timer, 3, NULL, NULL);

static void a_defined_cache_has_exactly_its_count(void **state)
{
    (void)state;
    allot_cache *const cache = timers_init();
    for (int i = 0; i < 3; i++) {
        assert_non_null(allot_cache_alloc(cache));
    }
    assert_null(allot_cache_alloc(cache));
    assert_ptr_equal(take_reports().allocator, cache);
    const allot_stats stats = allot_cache_stats(cache);
    assert_int_equal(stats.failures, 1);
    assert_int_equal(stats.total_bytes, ALLOT_CACHE_BYTES(sizeof(timer), 3));
}

static void a_type_beyond_the_limits_is_refused(void **state)
{
    (void)state;
    static const allot_object_type bad[] = {
        {.bytes = 0},
        {.bytes = SIZE_MAX},
        {.bytes = ALLOT_SLAB_MAX_SLOT_BYTES + 1},
        {.bytes = 8, .alignment = 3},
        {.bytes = 8, .alignment = (size_t)2 * ALLOT_SLAB_MAX_SLOT_BYTES},
    };
    const fixture f = growing_slab(HEAP_BYTES);
    uint8_t *const memory = fenced_memory(HEAP_BYTES);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_null(allot_cache_create(f.slab, &bad[i]));
        assert_null(allot_cache_init(memory, HEAP_BYTES, &bad[i], 1));
    }
    const allot_object_type wide = {.bytes = 8, .alignment = 128};
    assert_null(allot_cache_init(memory, HEAP_BYTES, &wide, 1));
    assert_null(allot_cache_create(fixed_slab(&(allot_slab_row){8, 1}, 1, f.heap).slab, &wide));
}

static bool count_used(const allot_block *block, void *context)
{
    *(size_t *)context += block->used ? block->total_bytes : 0;
    return true;
}

static void a_cache_with_a_live_object_is_not_destroyed(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    allot_cache *const cache = allot_cache_create(f.slab, &(allot_object_type){.bytes = 64});
    assert_non_null(allot_cache_alloc(cache));
    must_alloc(f.slab, 64);
    const snapshot before = take_snapshot(f.memory, f.bytes);
    assert_false(allot_cache_destroy(cache));
    assert_unchanged(&before);
    size_t used_bytes = 0;
    assert_true(allot_cache_walk(cache, count_used, &used_bytes));
    assert_int_equal(used_bytes, 64);
    assert_int_equal(allot_cache_stats(cache).used_bytes, 64);
}

static void a_cache_uses_the_heap_to_the_end_and_then_reports(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    allot_slab_free(f.slab, must_alloc(f.slab, 1000));
    allot_cache *const cache = allot_cache_create(f.slab, &(allot_object_type){.bytes = 64});
    while (allot_cache_alloc(cache) != NULL) {
    }
    assert_int_equal(take_reports().shortages, 1);
    assert_true(assert_sound(f.slab).free_bytes < 1024);
}

static void construct_with_buffer(void *object, void *slab)
{
    *(void **)object = must_alloc(slab, 40);
}

static void destruct_with_buffer(void *object, void *slab)
{
    allot_slab_free(slab, *(void **)object);
}

static void hooks_may_use_the_slab(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const allot_object_type type = {sizeof(void *), sizeof(void *), construct_with_buffer,
                                    destruct_with_buffer, f.slab};
    allot_cache *const cache = allot_cache_create(f.slab, &type);
    allot_cache_free(cache, allot_cache_alloc(cache));
    assert_true(allot_cache_destroy(cache));
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

static void a_cache_fills_its_region_whatever_the_others_offer(void **state)
{
    (void)state;
    for (size_t alignment = 1; alignment <= 256; alignment *= 16) {
        uint8_t *const memory = fenced_memory(65536);
        allot_heap *const heap = allot_heap_init(memory, 16384);
        allot_slab *const slab = allot_slab_init(heap);
        // One is the best fit, and the other the largest block.
        assert_int_equal(allot_heap_add_region(heap, memory + 16384, 4096), ALLOT_REGION_ADDED);
        assert_int_equal(allot_heap_add_region(heap, memory + 20480, 45056), ALLOT_REGION_ADDED);
        const allot_object_type type = {.bytes = 256, .alignment = alignment};
        allot_cache *const cache = allot_cache_create(slab, &type);
        assert_non_null(cache);

        void *objects[64];
        size_t count = 0;
        while ((objects[count] = allot_cache_alloc(cache)) != NULL) {
            assert_int_equal((uintptr_t)objects[count++] % alignment, 0);
        }
        assert_in_range(count, 36, 63);
        assert_sound(slab);
        while (count > 0) {
            allot_cache_free(cache, objects[--count]);
        }
        assert_true(allot_cache_destroy(cache));
        assert_int_equal(assert_sound(slab).used_bytes, 0);
    }
}

static void a_cache_can_be_made_in_the_room_of_a_spare_page(void **state)
{
    (void)state;
    const fixture f = growing_slab(16384);
    allot_slab_free(f.slab, must_alloc(f.slab, 64));
    assert_non_null(allot_heap_alloc(f.heap, allot_heap_largest_alloc(f.heap)));

    assert_non_null(allot_cache_create(f.slab, &(allot_object_type){.bytes = 8}));
    assert_sound(f.slab);
}

static void a_cache_without_a_type_a_slab_or_usable_memory_is_refused(void **state)
{
    (void)state;
    const allot_object_type type = {.bytes = 8};
    uint8_t *const memory = fenced_memory(4096);
    assert_null(allot_cache_init(memory, 4096, NULL, 1));
    assert_null(allot_cache_init(memory, 4096, &type, 0));
    assert_null(allot_cache_init(NULL, 4096, &type, 1));
    assert_null(allot_cache_init(memory, ALLOT_CACHE_STATE_BYTES - 1, &type, 1));
    assert_null(allot_cache_init(memory, ALLOT_SLAB_MAX_BYTES + 1, &type, 1));
    assert_null(allot_cache_init(wrapping_memory(4096), 4096, &type, 1));
    assert_null(allot_cache_init(wrapping_memory(128), 4096, &type, 1));

    const fixture f = growing_slab(16384);
    assert_null(allot_cache_create(NULL, &type));
    assert_null(allot_cache_create(f.slab, NULL));
    assert_non_null(allot_heap_alloc(f.heap, allot_heap_largest_alloc(f.heap)));
    assert_null(allot_cache_create(f.slab, &type));
    assert_sound(f.slab);
}

static void a_growing_cache_has_no_low_water_mark_to_reset(void **state)
{
    (void)state;
    const fixture f = growing_slab(16384);
    allot_cache *const cache = allot_cache_create(f.slab, &(allot_object_type){.bytes = 8});
    allot_slab_free(f.slab, must_alloc(f.slab, 5000));
    const snapshot before = take_snapshot(f.memory, f.bytes);
    allot_cache_reset_low_water(cache);
    assert_unchanged(&before);
}

typedef struct nesting {
    allot_cache *cache; ///< Until a constructor has used it.
    void *inner;
} nesting;

static void allocate_once(void *object, void *context)
{
    (void)object;
    nesting *const n = context;
    allot_cache *const cache = n->cache;
    n->cache = NULL;
    n->inner = cache != NULL ? allot_cache_alloc(cache) : n->inner;
}

static void a_constructor_may_allocate_from_its_own_cache(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    nesting n = {0};
    const allot_object_type type = {.bytes = 64, .construct = allocate_once, .context = &n};
    allot_cache *const cache = n.cache = allot_cache_create(f.slab, &type);
    void *const outer = allot_cache_alloc(cache);
    assert_true(outer != NULL && n.inner != NULL && outer != n.inner);
    assert_true(allot_cache_check(cache));
    allot_cache_free(cache, outer);
    allot_cache_free(cache, n.inner);
    assert_true(allot_cache_destroy(cache));
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

static void a_block_of_the_heap_just_below_a_cache_s_page_is_freed_as_one(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    allot_cache *const cache = allot_cache_create(f.slab, &(allot_object_type){.bytes = 8});
    void *const block = allot_heap_alloc(f.heap, 8);
    void *const object = allot_cache_alloc(cache);
    allot_slab_free(f.slab, block);
    allot_cache_free(cache, object);
    assert_true(allot_cache_destroy(cache));
    assert_int_equal(assert_sound(f.slab).used_bytes, 0);
}

int run_cache_tests(void)
{
    const struct CMUnitTest caches[] = {
        PROMISE(objects_of_any_size_and_alignment_stay_constructed_until_destructed_once),
        PROMISE(a_fixed_cache_constructs_at_init_and_needs_exactly_its_stated_size),
        PROMISE(a_defined_cache_has_exactly_its_count),
        PROMISE(a_type_beyond_the_limits_is_refused),
        PROMISE(a_cache_with_a_live_object_is_not_destroyed),
        PROMISE(a_cache_uses_the_heap_to_the_end_and_then_reports),
        PROMISE(hooks_may_use_the_slab),
        PROMISE(a_cache_fills_its_region_whatever_the_others_offer),
        PROMISE(a_cache_can_be_made_in_the_room_of_a_spare_page),
        PROMISE(a_cache_without_a_type_a_slab_or_usable_memory_is_refused),
        PROMISE(a_growing_cache_has_no_low_water_mark_to_reset),
        PROMISE(a_constructor_may_allocate_from_its_own_cache),
        PROMISE(a_block_of_the_heap_just_below_a_cache_s_page_is_freed_as_one),
    };
    return cmocka_run_group_tests(caches, NULL, NULL);
}
