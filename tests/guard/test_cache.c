// Object caches under guard.
#include "guard/fixture.h"

#include <allot/cache.h>

#include <string.h>

enum {
    OBJECT_BYTES = 21,
    OBJECT_COUNT = 35,
    HEAP_BYTES = 32768,
};

static void construct(void *object, void *context)
{
    (void)context;
    fill_pattern(object, OBJECT_BYTES, 6);
}

static void destruct(void *object, void *context)
{
    (void)context;
    assert_true(has_pattern(object, OBJECT_BYTES, 6));
}

static allot_cache *new_growing_cache(const allot_object_type *type)
{
    allot_slab *const slab = allot_slab_init(fenced_heap(HEAP_BYTES));
    allocator = allot_slab_as_allocator(slab);
    return allot_cache_create(slab, type);
}

SITE_FUNCTION static uint8_t *alloc_object(allot_cache *cache)
{
    uint8_t *const object = allot_cache_alloc(cache);
    NO_TAIL_CALL();
    return object;
}

static void assert_keeps_objects(allot_cache *cache, size_t alignment)
{
    for (int round = 0; round < 2; round++) {
        uint8_t *objects[OBJECT_COUNT];
        for (size_t i = 0; i < OBJECT_COUNT; i++) {
            objects[i] = alloc_object(cache);
            assert_int_equal((uintptr_t)objects[i] % alignment, 0);
            assert_true(has_pattern(objects[i], OBJECT_BYTES, 6));
        }
        assert_true(allot_cache_check(cache));
        assert_false(allot_cache_destroy(cache));
        for (size_t i = 0; i < OBJECT_COUNT; i++) {
            allot_cache_free(cache, objects[i]);
        }
    }
    assert_int_equal(allot_cache_stats(cache).used_bytes, 0);
    assert_true(allot_cache_destroy(cache));
}

static void objects_stay_constructed_and_their_memory_comes_back(void **state)
{
    (void)state;
    allot_object_type type = {OBJECT_BYTES, 0, construct, destruct, NULL};
    const size_t bytes = ALLOT_CACHE_BYTES(OBJECT_BYTES, OBJECT_COUNT);
    uint8_t *const memory = fenced_memory(bytes);
    assert_keeps_objects(allot_cache_init(memory, bytes, &type, OBJECT_COUNT), ALLOT_ALIGNMENT);
    fill_pattern(memory, bytes, 1);
    for (type.alignment = 8; type.alignment <= 128; type.alignment *= 4) {
        assert_keeps_objects(new_growing_cache(&type), type.alignment);
        assert_int_equal(allot_stats_of(allocator).used_bytes, 0);
    }
}

static void an_object_has_a_label_an_account_and_guards(void **state)
{
    (void)state;
    allot_cache *const cache = new_growing_cache(&(allot_object_type){.bytes = OBJECT_BYTES});
    uint8_t *const object = alloc_object(cache);
    assert_site_in(label_of(object).allocated_at, alloc_object);
    assert_true(allot_set_quota(allocator, (allot_owner){0}, 2 * OBJECT_BYTES - 1));
    assert_null(alloc_object(cache));
    assert_ptr_equal(take_reports().allocator, cache);
    free_here(object);
    (void)claim_fault(ALLOT_FAULT_FOREIGN_POINTER, object);
    END_IF_SANITIZED();
    object[OBJECT_BYTES] ^= 1;
    allot_cache_free(cache, object);
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, object).offset, OBJECT_BYTES);
    assert_false(allot_cache_check(cache));
    assert_ptr_equal(claim_report(ALLOT_FAULT_OVERRUN).label.block, object);
    object[OBJECT_BYTES] ^= 1;
    allot_cache_free(cache, object);
    allot_cache_free(cache, object);
    assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, object).label.allocated_at, alloc_object);
}

static void allocate_buffer(void *object, void *context)
{
    (void)context;
    *(void **)object = alloc_here(50);
}

static void what_a_cached_object_owns_is_no_leak_but_a_lost_object_is(void **state)
{
    (void)state;
    allot_cache *const cache = new_growing_cache(
        &(allot_object_type){.bytes = sizeof(void *), .construct = allocate_buffer});
    void *const object = alloc_object(cache);
    assert_int_equal(allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).bytes,
                     sizeof(void *) + 50);
    allot_cache_free(cache, object);
    assert_int_equal(allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).blocks, 0);
}

static void a_cache_is_refused_what_its_guards_or_its_heap_have_no_room_for(void **state)
{
    (void)state;
    allot_object_type type = {.bytes = ALLOT_SLAB_MAX_SLOT_BYTES,
                              .alignment = ALLOT_SLAB_MAX_SLOT_BYTES};
    assert_null(new_growing_cache(&type));
    type.bytes = 1;
    allot_cache *const cache = new_growing_cache(&type);
    assert_non_null(cache);
    assert_null(allot_cache_alloc(cache));
    assert_ptr_equal(take_reports().allocator, cache);
    assert_true(allot_cache_destroy(cache));
}

static void an_object_that_was_never_constructed_owns_nothing(void **state)
{
    (void)state;
    allot_cache *const cache = new_growing_cache(&(allot_object_type){.bytes = sizeof(void *)});
    void *const object = alloc_object(cache);
    allocate_buffer(object, NULL);
    allot_cache_free(cache, object);
    assert_int_equal(allot_leaks_unreachable(allocator, NULL, 0, NULL, 0).bytes, 50);
}

static void each_wrong_pointer_to_an_object_is_named(void **state)
{
    (void)state;
    needs_no_sanitizer();
    allot_cache *const cache = new_growing_cache(&(allot_object_type){.bytes = OBJECT_BYTES});
    uint8_t *const top = alloc_object(cache);
    uint8_t *const below = alloc_object(cache);
    allot_cache_free(cache, top + 8);
    assert_ptr_equal(claim_fault(ALLOT_FAULT_MISALIGNED_POINTER, top + 8).label.block, top);

    // A slot that was never handed out is no object, even with a copy of a live one's label.
    const size_t slot_bytes = (size_t)(top - below);
    uint8_t *const unused = below - slot_bytes;
    for (int round = 0; round < 2; round++) {
        allot_cache_free(cache, unused);
        assert_int_equal(claim_fault(ALLOT_FAULT_DOUBLE_FREE, unused).label.bytes, 0);
        memcpy(unused - ALLOT_GUARD_FRONT_BYTES, top - ALLOT_GUARD_FRONT_BYTES, slot_bytes);
    }

    memset(top, 'x', slot_bytes);
    allot_cache_free(cache, below);
    assert_site_in(claim_fault(ALLOT_FAULT_OVERRUN, top).label.allocated_at, alloc_object);
}

static uint8_t *page_header;

static void spoil_as_an_interrupt(void)
{
    *page_header ^= 1U;
}

static void a_page_that_is_spoilt_during_a_free_is_reported_or_done_with(void **state)
{
    (void)state;
    if (ALLOT_PORT == ALLOT_PORT_NONE) {
        skip();
    }
    for (unsigned unlocks = 0; after_unlock == NULL; unlocks++) {
        allot_cache *const cache = new_growing_cache(&(allot_object_type){.bytes = OBJECT_BYTES});
        uint8_t *const top = alloc_object(cache);
        uint8_t *const below = alloc_object(cache);
        const size_t slot_bytes = (size_t)(top - below);
        page_header = top - ALLOT_GUARD_FRONT_BYTES + slot_bytes;
        interrupt_after_unlocks(unlocks, spoil_as_an_interrupt);
        allot_cache_free(cache, below);
        if (after_unlock == NULL) {
            *page_header ^= 1U;
            const bool is_freed = allot_cache_stats(cache).used_bytes == slot_bytes;
            assert_int_equal(take_reports().faults, is_freed ? 0 : 1);
        }
    }
}

int test_cache(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_PROMISE(objects_stay_constructed_and_their_memory_comes_back),
        GUARD_PROMISE(an_object_has_a_label_an_account_and_guards),
        GUARD_PROMISE(what_a_cached_object_owns_is_no_leak_but_a_lost_object_is),
        GUARD_PROMISE(a_cache_is_refused_what_its_guards_or_its_heap_have_no_room_for),
        GUARD_PROMISE(an_object_that_was_never_constructed_owns_nothing),
        GUARD_PROMISE(each_wrong_pointer_to_an_object_is_named),
        GUARD_PROMISE(a_page_that_is_spoilt_during_a_free_is_reported_or_done_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
