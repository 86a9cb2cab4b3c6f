// Misuse and damage.
#include "local/fixture.h"

#include <allot/check.h>

#include <string.h>

typedef enum way_to_free {
    BY_OWNER,
    BY_OTHER,
    BY_POST,
    WAYS,
} way_to_free;

static void free_by(const fixture *f, way_to_free way, void *block)
{
    if (way == BY_POST) {
        allot_local_post(f->group, block);
    } else {
        allot_local_free(way == BY_OWNER ? f->own : f->other, block);
    }
}

/// AddressSanitizer forbids reading what lies between the heap's blocks.
static snapshot snapshot_of(const fixture *f)
{
    return take_snapshot(f->memory, ALLOT_SANITIZER ? 0 : HEAP_BYTES);
}

/// Every call that takes a block must report `fault` for this one, and change nothing.
static void assert_refused(const fixture *f, void *block, allot_fault fault)
{
    const snapshot before = snapshot_of(f);
    for (way_to_free way = 0; way < WAYS; way++) {
        free_by(f, way, block);
        assert_one_fault(fault, block);
    }
    assert_null(allot_local_realloc(f->own, block, 8));
    assert_one_fault(fault, block);
    assert_int_equal(allot_local_usable_size(f->other, block), 0);
    assert_one_fault(fault, block);
    assert_unchanged(&before);
}

static void a_double_free_is_caught_whoever_made_either_call(void **state)
{
    (void)state;
    for (way_to_free first = 0; first < WAYS; first++) {
        const fixture f = two_locals(HEAP_BYTES);
        uint8_t *blocks[100];
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = must_alloc(f.own, 32);
        }
        // Some end up cached, some vacant and some pending.
        for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
            free_by(&f, first, blocks[i]);
        }
        for (size_t i = 0; i < COUNT_OF(blocks); i += 14) {
            memset(blocks[i] + 16, 0, 16); // What the block holds makes no difference.
            assert_refused(&f, blocks[i], ALLOT_FAULT_DOUBLE_FREE);
        }
        uint8_t *const large = must_alloc(f.own, 5000);
        free_by(&f, first, large);
        assert_refused(&f, large,
                       first == BY_OWNER ? ALLOT_FAULT_FOREIGN_POINTER : ALLOT_FAULT_DOUBLE_FREE);
    }
}

static void only_the_start_of_a_live_block_can_be_freed(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    uint8_t *const live[] = {must_alloc(f.own, 48), must_alloc(f.own, 256), must_alloc(f.own, 900),
                             allot_local_aligned_alloc(f.own, 2048, 8)};
    const snapshot before = snapshot_of(&f);
    size_t skipped = 0;
    for (uint8_t *at = f.memory - 64; at < f.memory + 20000; at++) {
        if (at == live[0] || at == live[1] || at == live[2] || at == live[3]) {
            skipped++;
            continue;
        }
        allot_local_free(f.own, at);
        assert_int_equal(take_reports().faults, 1);
    }
    assert_int_equal(skipped, COUNT_OF(live));
    assert_unchanged(&before);
    assert_refused(&f, live[0] + 16, ALLOT_FAULT_MISALIGNED_POINTER);
    assert_refused(&f, live[2] + 16, ALLOT_FAULT_MISALIGNED_POINTER);
}

static void a_foreign_pointer_is_refused(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    must_alloc(f.own, 48);
    assert_refused(&f, &state, ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused(&f, f.memory + HEAP_BYTES, ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused(&f, allot_heap_alloc(f.heap, 48), ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused(&f, must_alloc(two_locals(HEAP_BYTES).own, 48), ALLOT_FAULT_FOREIGN_POINTER);
}

static void a_write_to_a_block_that_its_owner_freed_harms_nothing(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    uint8_t *const kept = must_alloc(f.own, 48);
    uint8_t *const freed = must_alloc(f.own, 48);
    allot_local_free(f.own, freed);
    memset(freed, 0x5A, 48);
    allot_local_free(f.own, kept);
    assert_leaves_no_trace(&f);
}

static void a_write_to_a_pending_block_is_reported_and_not_followed(void **state)
{
    (void)state;
    needs_checks();
    for (size_t at = 0; at < sizeof(void *) + 8; at++) {
        const fixture f = two_locals(HEAP_BYTES);
        uint8_t *const block = must_alloc(f.own, 48);
        allot_local_post(f.group, block);
        block[at] ^= 0x10;
        allot_local_trim(f.own);
        assert_one_fault(ALLOT_FAULT_DAMAGE, block);
        assert_ptr_not_equal(must_alloc(f.own, 48), block);
    }
}

static void an_overrun_into_a_chunk_is_found_and_the_chunk_is_avoided(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = two_locals(HEAP_BYTES);
    uint8_t *const large = must_alloc(f.own, 1000);
    uint8_t *const end = large + allot_local_usable_size(f.own, large);
    uint8_t *const slot = must_alloc(f.own, 16);
    assert_in_range(slot - end, 64, 512);
    // The heap's header between the two is spared, so that it is not what is found.
    uint8_t *const header =
        end + (ALLOT_CACHE_LINE_BYTES > ALLOT_ALIGNMENT ? ALLOT_CACHE_LINE_BYTES : ALLOT_ALIGNMENT);
    memset(header, 0x5A, 16);

    allot_check_cursor cursor = {0};
    assert_int_equal(allot_check_step(allot_local_as_allocator(f.own), &cursor, SIZE_MAX),
                     ALLOT_CHECK_DAMAGED);
    assert_ptr_equal(cursor.damage, header);
    assert_false(allot_local_check(f.other));
    assert_refused(&f, slot, ALLOT_FAULT_DAMAGE);
    for (unsigned i = 0; i < 20; i++) {
        must_alloc(f.own, 16);
    }
    assert_int_equal(take_reports().fault, ALLOT_FAULT_DAMAGE);
}

static void a_check_in_steps_locks_briefly_and_gets_through_changes(void **state)
{
    (void)state;
    const fixture f = two_locals(HEAP_BYTES);
    void *blocks[200] = {0};
    allot_check_cursor cursor = {0};
    allot_check_status status = ALLOT_CHECK_MORE;
    uint32_t seed = 9;
    unsigned steps = 0;
    for (; status == ALLOT_CHECK_MORE; steps++) {
        void **const block = &blocks[random_below(&seed, COUNT_OF(blocks))];
        allot_local_free(f.other, *block);
        *block = must_alloc(f.own, random_size(&seed, 10));
        status = allot_check_step(allot_local_as_allocator(f.own), &cursor, 1);
    }
    assert_int_equal(status, ALLOT_CHECK_SOUND);
    assert_in_range(steps, HEAP_BYTES / LARGEST_SLOT, 2 * HEAP_BYTES / LARGEST_SLOT);
}

int run_fault_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_double_free_is_caught_whoever_made_either_call),
        PROMISE(only_the_start_of_a_live_block_can_be_freed),
        PROMISE(a_foreign_pointer_is_refused),
        PROMISE(a_write_to_a_block_that_its_owner_freed_harms_nothing),
        PROMISE(a_write_to_a_pending_block_is_reported_and_not_followed),
        PROMISE(an_overrun_into_a_chunk_is_found_and_the_chunk_is_avoided),
        PROMISE(a_check_in_steps_locks_briefly_and_gets_through_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
