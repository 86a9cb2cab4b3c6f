#include "slab/fixture.h"

#include <string.h>

/// Each call that takes a block reports `fault` for this one, and changes nothing.
static void assert_refused(const fixture *f, void *block, allot_fault fault)
{
    const snapshot before = take_snapshot(f->memory, f->bytes);
    allot_slab_free(f->slab, block);
    assert_one_fault(fault, block);
    assert_null(allot_slab_realloc(f->slab, block, 1));
    assert_one_fault(fault, block);
    assert_int_equal(allot_slab_usable_size(f->slab, block), 0);
    assert_one_fault(fault, block);
    assert_unchanged(&before);
}

static const allot_slab_row one_row[] = {{64, 40}};

static void a_double_free_is_reported_and_the_next_two_blocks_differ(void **state)
{
    (void)state;
    const fixture both[] = {growing_slab(HEAP_BYTES), fixed_slab(one_row, 1, NULL)};
    for (const fixture *f = both; f != both + 2; f++) {
        uint8_t *const first = must_alloc(f->slab, 64);
        uint8_t *const second = must_alloc(f->slab, 64);
        allot_slab_free(f->slab, first);
        assert_refused(f, first, ALLOT_FAULT_DOUBLE_FREE);
        allot_slab_free(f->slab, second);
        assert_refused(f, first, ALLOT_FAULT_DOUBLE_FREE);
        assert_ptr_not_equal(must_alloc(f->slab, 64), must_alloc(f->slab, 64));
    }
}

static void a_double_free_after_the_page_has_gone_is_the_heaps_to_report(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = growing_slab(HEAP_BYTES);
    uint8_t *const block = must_alloc(f.slab, 64);
    allot_slab_free(f.slab, block);
    allot_slab_trim(f.slab);
    assert_refused(&f, block, ALLOT_FAULT_BAD_HEADER);
}

static void null_is_ignored_and_a_foreign_pointer_reported(void **state)
{
    (void)state;
    const fixture both[] = {fixed_slab(one_row, 1, NULL), growing_slab(HEAP_BYTES)};
    for (const fixture *f = both; f != both + (ALLOT_CHECKS ? 2 : 1); f++) {
        allot_slab_free(f->slab, NULL);
        assert_int_equal(allot_slab_usable_size(f->slab, NULL), 0);
        uint8_t *const block = must_alloc(f->slab, 64);
        uint64_t local = 0;
        assert_refused(f, &local, ALLOT_FAULT_FOREIGN_POINTER);
        assert_refused(f, f->memory + f->bytes + 64, ALLOT_FAULT_FOREIGN_POINTER);
        if (sizeof block > 4) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it shares its low word with a live slot
            void *const alias = (void *)(uintptr_t)((uintptr_t)block + (1ULL << 32));
            assert_refused(f, alias, ALLOT_FAULT_FOREIGN_POINTER);
        }
    }
}

static void of_every_address_in_a_slab_only_the_slots_can_be_freed(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {8, 24, 56, 256, 1000, 16384, 32760, 32768};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const fixture f = fixed_slab(&(allot_slab_row){sizes[i], 33}, 1, NULL);
        uint8_t *const is_slot = memset(fenced_memory(f.bytes), 0, f.bytes);
        for (int slot = 0; slot < 33; slot++) {
            is_slot[must_alloc(f.slab, sizes[i]) - f.memory] = 1;
        }
        const snapshot before = take_snapshot(f.memory, f.bytes);
        for (size_t offset = 0; offset < f.bytes; offset++) {
            allot_slab_free(f.slab, is_slot[offset] ? NULL : f.memory + offset);
        }
        assert_int_equal(take_reports().faults, f.bytes - 33);
        assert_unchanged(&before);
    }
}

static void a_pointer_into_a_slot_is_misaligned(void **state)
{
    (void)state;
    const fixture f = growing_slab(16384);
    uint8_t *const block = must_alloc(f.slab, 64);
    for (size_t offset = 1; offset < 64; offset++) {
        assert_refused(&f, block + offset, ALLOT_FAULT_MISALIGNED_POINTER);
    }
}

static void an_object_goes_back_to_its_own_cache_only_and_once(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    const allot_object_type type = {.bytes = 64};
    allot_cache *const cache = allot_cache_create(f.slab, &type);
    uint8_t *const object = allot_cache_alloc(cache);
    void *const others[] = {allot_cache_alloc(allot_cache_create(f.slab, &type)),
                            must_alloc(f.slab, 64), must_alloc(f.slab, 5000), &state};
    assert_refused(&f, object, ALLOT_FAULT_FOREIGN_POINTER);

    const snapshot before = take_snapshot(f.memory, f.bytes);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        allot_cache_free(cache, others[i]);
        assert_one_fault(ALLOT_FAULT_FOREIGN_POINTER, others[i]);
    }
    allot_cache_free(cache, object + 8);
    assert_one_fault(ALLOT_FAULT_MISALIGNED_POINTER, object + 8);
    assert_unchanged(&before);

    allot_cache_free(cache, object);
    allot_cache_free(cache, object);
    assert_one_fault(ALLOT_FAULT_DOUBLE_FREE, object);
}

static void a_write_to_a_freed_slot_harms_nothing(void **state)
{
    (void)state;
    const fixture f = growing_slab(HEAP_BYTES);
    uint8_t *const block = must_alloc(f.slab, 64);
    allot_slab_free(f.slab, block);
    memset(block, 0x41, 64);
    assert_ptr_equal(must_alloc(f.slab, 64), block);
    assert_ptr_equal(must_alloc(f.slab, 64), block - 64);
    assert_sound(f.slab);
}

static void an_overrun_into_a_page_header_stops_the_page(void **state)
{
    (void)state;
    needs_checks();
    for (size_t length = 1; length <= 28; length++) {
        for (int byte = 0; byte <= 0xFF; byte += 0x55) {
            const fixture f = growing_slab(16384);
            uint8_t *const top = must_alloc(f.slab, 64);
            memset(top + 64, byte, length);
            assert_false(allot_slab_check(f.slab));
            assert_false(allot_slab_walk(f.slab, see_nothing, NULL));
            const snapshot before = take_snapshot(f.memory, f.bytes);
            assert_null(allot_slab_alloc(f.slab, 64));
            assert_one_fault(ALLOT_FAULT_DAMAGE, top + 64);
            allot_slab_free(f.slab, top);
            assert_one_fault(ALLOT_FAULT_DAMAGE, top);
            assert_unchanged(&before);
        }
    }
}

static void the_check_survives_any_spoilt_word_and_finds_those_of_a_header(void **state)
{
    (void)state;
    static const allot_slab_row rows[] = {{64, 70}, {128, 2}};
    const fixture f = fixed_slab(rows, 2, NULL);
    uint8_t *const lowest = must_alloc(f.slab, 64);
    for (int i = 0; i < 40; i++) {
        must_alloc(f.slab, 64);
    }
    allot_slab_free(f.slab, lowest);
    // From the handle up: below it lie the lock and the heap's address, which nothing can verify.
    for (uint8_t *word = (uint8_t *)f.slab; word < f.memory + f.bytes; word += 4) {
        uint8_t kept[4];
        memcpy(kept, word, 4);
        memset(word, 0x6C, 4);
        const bool is_sound = allot_slab_check(f.slab);
        memcpy(word, kept, 4);
        const uint8_t *const header = lowest + (ptrdiff_t)30 * 64; // The lowest slot opens first.
        assert_true(!is_sound || word < header || word >= header + 28);
    }
    assert_sound(f.slab);
}

static void a_spoilt_page_is_refused_when_its_turn_comes(void **state)
{
    (void)state;
    needs_checks();
    static const allot_slab_row rows[] = {{64, 60}, {128, 1}};
    const fixture f = fixed_slab(rows, 2, NULL);
    uint8_t *const large = must_alloc(f.slab, 128);
    uint8_t *top = NULL;
    for (int i = 0; i < 30; i++) {
        top = must_alloc(f.slab, 64);
    }
    allot_slab_free(f.slab, top - 64);
    top[64] ^= 1U;

    const snapshot before = take_snapshot(f.memory, f.bytes);
    assert_null(allot_slab_realloc(f.slab, top, 128));
    assert_one_fault(ALLOT_FAULT_DAMAGE, top);
    assert_null(allot_slab_alloc(f.slab, 64));
    assert_one_fault(ALLOT_FAULT_DAMAGE, top + 64);
    assert_null(allot_slab_realloc(f.slab, large, 64));
    assert_one_fault(ALLOT_FAULT_DAMAGE, top + 64);
    assert_unchanged(&before);
}

static void a_spoilt_spare_page_is_not_given_back(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = growing_slab(HEAP_BYTES);
    allot_cache *const cache = allot_cache_create(f.slab, &(allot_object_type){.bytes = 64});
    uint8_t *const object = allot_cache_alloc(cache);
    uint8_t *const slot = must_alloc(f.slab, 64);
    allot_cache_free(cache, object);
    allot_slab_free(f.slab, slot);
    object[64] ^= 1U;
    slot[64] ^= 1U;
    const size_t lent = allot_heap_stats(f.heap).used_bytes;

    assert_null(allot_cache_alloc(cache));
    assert_one_fault(ALLOT_FAULT_DAMAGE, object + 64);
    assert_false(allot_cache_destroy(cache));
    allot_cache_trim(cache);
    assert_one_fault(ALLOT_FAULT_DAMAGE, object + 64);
    allot_slab_trim(f.slab);
    assert_one_fault(ALLOT_FAULT_DAMAGE, slot + 64);
    assert_int_equal(allot_heap_stats(f.heap).used_bytes, lent);
}

static void nothing_is_carved_from_a_damaged_hole_of_the_heap(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = growing_slab(16384);
    uint8_t *const hole = allot_heap_alloc(f.heap, 1000);
    allot_heap_free(f.heap, hole);
    hole[-1] ^= 0x20U;
    const snapshot before = take_snapshot(f.memory, f.bytes);

    assert_null(allot_slab_alloc(f.slab, 64));
    assert_one_fault(ALLOT_FAULT_DAMAGE, hole);
    assert_null(allot_slab_init(f.heap));
    assert_one_fault(ALLOT_FAULT_DAMAGE, hole);
    assert_false(allot_slab_walk(f.slab, see_nothing, NULL));
    assert_false(allot_slab_walk(fixed_slab(one_row, 1, f.heap).slab, see_nothing, NULL));
    assert_unchanged(&before);
}

int run_fault_tests(void)
{
    const struct CMUnitTest faults[] = {
        PROMISE(a_double_free_is_reported_and_the_next_two_blocks_differ),
        PROMISE(a_double_free_after_the_page_has_gone_is_the_heaps_to_report),
        PROMISE(null_is_ignored_and_a_foreign_pointer_reported),
        PROMISE(of_every_address_in_a_slab_only_the_slots_can_be_freed),
        PROMISE(a_pointer_into_a_slot_is_misaligned),
        PROMISE(an_object_goes_back_to_its_own_cache_only_and_once),
        PROMISE(a_write_to_a_freed_slot_harms_nothing),
        PROMISE(an_overrun_into_a_page_header_stops_the_page),
        PROMISE(the_check_survives_any_spoilt_word_and_finds_those_of_a_header),
        PROMISE(a_spoilt_page_is_refused_when_its_turn_comes),
        PROMISE(a_spoilt_spare_page_is_not_given_back),
        PROMISE(nothing_is_carved_from_a_damaged_hole_of_the_heap),
    };
    return cmocka_run_group_tests(faults, NULL, NULL);
}
