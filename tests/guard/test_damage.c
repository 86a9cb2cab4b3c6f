// Each mistake that guards catch, and what they say of it.
#include "guard/fixture.h"

#include <string.h>

enum {
    OWNER = 5,
    /// From a block's end, what is guard bytes whatever its size.
    SURE_GUARD_BYTES = 4,
};

static void assert_names(allot_report report, const void *block, size_t bytes, ptrdiff_t offset)
{
    assert_ptr_equal(report.label.block, block);
    assert_int_equal(report.label.bytes, bytes);
    assert_int_equal(report.offset, offset);
    assert_site_in(report.label.allocated_at, alloc_here);
}

/// Frees the block while one byte of it has `value`, which is refused, and again when it is mended.
static allot_report free_with_byte(uint8_t *block, ptrdiff_t offset, uint8_t value,
                                   allot_fault fault)
{
    const uint8_t sound = block[offset];
    block[offset] = value;
    free_here(block);
    const allot_report report = claim_fault(fault, block);
    assert_site_in(report.found_at, free_here);
    block[offset] = sound;
    free_here(block);
    assert_int_equal(take_reports().faults, 0);
    return report;
}

static void an_overrun_of_one_byte_is_named_at_every_size(void **state)
{
    (void)state;
    current_owner = OWNER;
    for (size_t bytes = 0; bytes <= 100; bytes++) {
        for (ptrdiff_t past = 0; past < SURE_GUARD_BYTES; past++) {
            uint8_t *const block = alloc_here(bytes);
            const ptrdiff_t offset = (ptrdiff_t)bytes + past;
            const allot_report report = free_with_byte(block, offset, 0, ALLOT_FAULT_OVERRUN);
            assert_names(report, block, bytes, offset);
            assert_int_equal(report.label.owner.number, OWNER);
            assert_int_equal(report.label.freed_at.address, 0);
        }
    }
}

/// With zeros, text and noise, from each of several neighbours.
static void an_overrun_of_any_length_is_named(void **state)
{
    (void)state;
    uint32_t seed = 3;
    uint8_t *blocks[12];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = alloc_here(41 + i % 8);
    }
    for (uint32_t round = 0; round < 1500; round++) {
        const size_t index = 2 + random_below(&seed, 8);
        const size_t bytes = 41 + index % 8;
        uint8_t *const block = blocks[index];
        uint8_t sound[40];
        memcpy(sound, block + bytes, sizeof sound);
        for (size_t past = 1 + random_below(&seed, sizeof sound); past-- > 0;) {
            const uint32_t values[] = {0, 'x', random_below(&seed, ALLOT_FILL_GUARD)};
            block[bytes + past] = (uint8_t)values[round % COUNT_OF(values)];
        }
        free_here(block);
        assert_names(claim_fault(ALLOT_FAULT_OVERRUN, block), block, bytes, (ptrdiff_t)bytes);
        memcpy(block + bytes, sound, sizeof sound);
    }
}

static void a_write_anywhere_in_the_padding_is_an_overrun(void **state)
{
    (void)state;
    for (size_t bytes = 1; bytes <= 40; bytes++) {
        const size_t padded = ALLOT_ROUND_UP(bytes + 4, ALLOT_ALIGNMENT) + 4;
        for (size_t offset = bytes; offset < padded && offset < bytes + 8; offset++) {
            uint8_t *const block = alloc_here(bytes);
            const allot_report report = free_with_byte(
                block, (ptrdiff_t)offset, (uint8_t)~block[offset], ALLOT_FAULT_OVERRUN);
            assert_int_equal(report.label.bytes, bytes);
            assert_in_range(report.offset, offset - offset % 4, offset);
        }
    }
}

static void an_underrun_of_one_byte_is_named_at_every_size(void **state)
{
    (void)state;
    current_owner = OWNER;
    for (size_t bytes = 0; bytes <= 100; bytes++) {
        for (ptrdiff_t offset = -4; offset < 0; offset++) {
            uint8_t *const block = alloc_here(bytes);
            memset(block, bytes % 2 == 0 ? ALLOT_FILL_GUARD : 0, bytes);
            const allot_report report = free_with_byte(block, offset, 0, ALLOT_FAULT_UNDERRUN);
            assert_names(report, block, bytes, offset);
            assert_int_equal(report.label.owner.number, OWNER);
        }
    }
}

static void every_change_to_any_byte_around_a_block_is_caught(void **state)
{
    (void)state;
    uint8_t *const block = alloc_here(13);
    for (ptrdiff_t offset = -(ptrdiff_t)ALLOT_GUARD_FRONT_BYTES; offset < 13 + 8; offset++) {
        for (unsigned change = 1; change < 256 && (offset < 0 || offset >= 13); change++) {
            block[offset] ^= (uint8_t)change;
            assert_int_equal(allot_usable_size(allocator, block), 0);
            const allot_report report =
                claim_fault(offset < 0 ? ALLOT_FAULT_UNDERRUN : ALLOT_FAULT_OVERRUN, block);
            assert_int_equal(report.label.bytes, 13);
            block[offset] ^= (uint8_t)change;
        }
    }
}

static void the_word_before_and_the_word_after_leave_the_label_whole(void **state)
{
    (void)state;
    current_owner = OWNER;
    uint8_t *const before = alloc_here(32);
    uint8_t *const after = alloc_here(32);
    memset(before - 4, 0, 4);
    memset(after + 32, 0, 4);
    free_here(before);
    allot_report report = claim_fault(ALLOT_FAULT_UNDERRUN, before);
    assert_names(report, before, 32, -4);
    assert_int_equal(report.label.owner.number, OWNER);
    assert_null(realloc_here(after, 32, 40));
    report = claim_fault(ALLOT_FAULT_OVERRUN, after);
    assert_names(report, after, 32, 32);
    assert_int_equal(report.label.owner.number, OWNER);
}

static void a_site_that_was_overwritten_is_not_given(void **state)
{
    (void)state;
    uint8_t *const block = alloc_here(32);
    block[-(ptrdiff_t)ALLOT_GUARD_FRONT_BYTES] ^= 0x40;
    free_here(block);
    const allot_report report = claim_fault(ALLOT_FAULT_UNDERRUN, block);
    assert_int_equal(report.label.bytes, 32);
    assert_int_equal(report.label.allocated_at.address, 0);
}

static void an_innocent_call_names_the_block_that_overran_its_own(void **state)
{
    (void)state;
    uint8_t *const first = alloc_here(50);
    uint8_t *const between = alloc_elsewhere(50);
    // A growing slab's pages fill downwards.
    uint8_t *const last = first < between ? alloc_elsewhere(50) : alloc_here(50);
    uint8_t *const culprit = first < between ? first : last;
    uint8_t *const victim = first < between ? last : first;
    assert_true(culprit < between && between < victim);
    memset(culprit, 'x', (size_t)(victim - culprit) + 2);
    free_here(victim);
    assert_names(claim_fault(ALLOT_FAULT_OVERRUN, culprit), culprit, 50, 50);
}

static void new_and_freed_memory_is_filled(void **state)
{
    (void)state;
    uint8_t expected[99];
    uint8_t *const block = alloc_here(sizeof expected);
    assert_memory_equal(block, memset(expected, ALLOT_FILL_NEW, sizeof expected), sizeof expected);
    free_here(block);
    assert_memory_equal(block, memset(expected, ALLOT_FILL_FREED, sizeof expected),
                        sizeof expected);
}

static void a_write_after_free_is_named_when_the_block_leaves_the_quarantine(void **state)
{
    (void)state;
    needs_reuse();
    for (size_t offset = 0; offset < 79; offset++) {
        current_owner = OWNER;
        uint8_t *const block = alloc_here(79);
        free_here(block);
        block[offset] = 0;
        current_owner = 0;
        for (unsigned later = 0; later < ALLOT_QUARANTINE_BLOCKS; later++) {
            assert_int_equal(take_reports().faults, 0);
            uint8_t *const other = alloc_elsewhere(79);
            assert_ptr_not_equal(other, block);
            allot_free(allocator, other);
        }
        const allot_report report = claim_fault(ALLOT_FAULT_WRITE_AFTER_FREE, block);
        assert_names(report, block, 79, (ptrdiff_t)offset);
        assert_int_equal(report.label.owner.number, OWNER);
        assert_site_in(report.label.freed_at, free_here);
    }
    assert_int_equal(allot_account_of(allocator, (allot_owner){0}).live_blocks, 0);
    assert_true(whole_check());
}

static void a_write_through_a_pointer_from_before_a_realloc_is_caught(void **state)
{
    (void)state;
    needs_reuse();
    uint8_t *const stale = alloc_here(40);
    assert_ptr_not_equal(realloc_here(stale, 40, 41), stale);
    stale[3] = 0;
    allot_empty_quarantine(allocator);
    const allot_report report = claim_fault(ALLOT_FAULT_WRITE_AFTER_FREE, stale);
    assert_names(report, stale, 40, 3);
    assert_site_in(report.label.freed_at, realloc_here);
}

static void assert_double_free(uint8_t *block, size_t bytes)
{
    allot_free(allocator, block);
    const allot_report report = claim_fault(ALLOT_FAULT_DOUBLE_FREE, block);
    assert_names(report, block, bytes, 0);
    assert_int_equal(report.label.owner.number, OWNER);
    if (!tested->is_arena) {
        assert_site_in(report.label.freed_at, free_here);
    }
}

static void a_late_double_free_is_caught_though_its_size_has_been_asked_for_again(void **state)
{
    (void)state;
    current_owner = OWNER;
    uint8_t *const block = alloc_here(24);
    free_here(block);
    for (int i = 0; i < 30; i++) {
        assert_ptr_not_equal(alloc_elsewhere(24), block);
    }
    assert_double_free(block, 24);
}

static void a_double_free_is_still_one_after_its_block_has_merged(void **state)
{
    (void)state;
    current_owner = OWNER;
    uint8_t *const blocks[] = {alloc_here(24), alloc_here(24), alloc_here(24), alloc_here(24)};
    free_here(blocks[0]);
    free_here(blocks[2]);
    free_here(blocks[1]);
    allot_empty_quarantine(allocator);
    for (size_t i = 0; i < 3; i++) {
        assert_double_free(blocks[i], 24);
    }
    assert_true(whole_check());
}

static void a_pointer_into_a_block_names_that_block(void **state)
{
    (void)state;
    uint8_t *const block = alloc_here(100);
    for (ptrdiff_t offset = 1; offset < 100; offset++) {
        free_here(block + offset);
        const reports told = take_reports();
        assert_int_equal(told.faults, 1);
        assert_true(told.fault == ALLOT_FAULT_MISALIGNED_POINTER ||
                    told.fault == ALLOT_FAULT_BAD_HEADER);
        assert_ptr_equal(told.pointer, block + offset);
        assert_names(claim_report(told.fault), block, 100, offset);
    }
}

static void a_foreign_pointer_is_not_followed(void **state)
{
    (void)state;
    uint8_t *const unreadable = fenced_memory(4096) + 4096 + 64;
    free_here(unreadable);
    assert_null(claim_fault(ALLOT_FAULT_FOREIGN_POINTER, unreadable).label.block);
}

static void a_check_finds_each_kind_without_a_free(void **state)
{
    (void)state;
    uint8_t *const blocks[] = {alloc_here(30), alloc_here(30), alloc_here(30)};
    free_here(blocks[2]);
    const ptrdiff_t offsets[] = {30, -1, 7};
    const allot_fault faults[] = {ALLOT_FAULT_OVERRUN, ALLOT_FAULT_UNDERRUN,
                                  ALLOT_FAULT_WRITE_AFTER_FREE};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        allot_check_cursor cursor = {0};
        allot_check_status status = ALLOT_CHECK_MORE;
        blocks[i][offsets[i]] ^= 1;
        while (status == ALLOT_CHECK_MORE) {
            status = allot_check_step(allocator, &cursor, 1);
        }
        assert_int_equal(status, ALLOT_CHECK_DAMAGED);
        assert_ptr_equal(cursor.damage, blocks[i]);
        assert_names(claim_report(faults[i]), blocks[i], 30, offsets[i]);
        blocks[i][offsets[i]] ^= 1;
        assert_true(whole_check());
    }
}

int test_damage(void)
{
    const struct CMUnitTest tests[] = {
        SUBJECT_PROMISE(an_overrun_of_one_byte_is_named_at_every_size),
        SUBJECT_PROMISE(an_overrun_of_any_length_is_named),
        SUBJECT_PROMISE(a_write_anywhere_in_the_padding_is_an_overrun),
        SUBJECT_PROMISE(an_underrun_of_one_byte_is_named_at_every_size),
        SUBJECT_PROMISE(every_change_to_any_byte_around_a_block_is_caught),
        SUBJECT_PROMISE(the_word_before_and_the_word_after_leave_the_label_whole),
        SUBJECT_PROMISE(a_site_that_was_overwritten_is_not_given),
        SUBJECT_PROMISE(an_innocent_call_names_the_block_that_overran_its_own),
        SUBJECT_PROMISE(new_and_freed_memory_is_filled),
        SUBJECT_PROMISE(a_write_after_free_is_named_when_the_block_leaves_the_quarantine),
        SUBJECT_PROMISE(a_write_through_a_pointer_from_before_a_realloc_is_caught),
        SUBJECT_PROMISE(a_late_double_free_is_caught_though_its_size_has_been_asked_for_again),
        SUBJECT_PROMISE(a_double_free_is_still_one_after_its_block_has_merged),
        SUBJECT_PROMISE(a_pointer_into_a_block_names_that_block),
        SUBJECT_PROMISE(a_foreign_pointer_is_not_followed),
        SUBJECT_PROMISE(a_check_finds_each_kind_without_a_free),
    };
    return RUN_ON_SUBJECTS(tests);
}
