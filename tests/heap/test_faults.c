#include "heap/fixture.h"

#include <string.h>

/// Every call that takes a block must report `fault` for this one, and change nothing.
static void assert_refused_by_all(const fixture *f, void *block, allot_fault fault)
{
    static uint8_t before[65536];
    memcpy(before, f->memory, f->bytes);
    allot_heap_free(f->heap, block);
    assert_one_fault(fault, block);
    assert_null(allot_heap_realloc(f->heap, block, 40));
    assert_one_fault(fault, block);
    assert_null(allot_heap_aligned_realloc(f->heap, block, 256, 40));
    assert_one_fault(fault, block);
    assert_int_equal(allot_heap_usable_size(f->heap, block), 0);
    assert_one_fault(fault, block);
    assert_unchanged(&(snapshot){f->memory, before, f->bytes});
}

static void a_double_free_is_caught_however_the_block_has_merged(void **state)
{
    (void)state;
    needs_checks();
    static const size_t sizes[] = {12, 100, 3000};
    for (unsigned pick = 0; pick < 16 * COUNT_OF(sizes); pick++) {
        const fixture f = fresh_heap(16384);
        void *const before = must_alloc(f.heap, 40);
        void *const block = must_alloc(f.heap, sizes[pick / 16]);
        void *const after = must_alloc(f.heap, 40);
        must_alloc(f.heap, 1);
        // Each neighbour is freed first, last or never.
        allot_heap_free(f.heap, (pick & 3) == 1 ? before : NULL);
        allot_heap_free(f.heap, (pick & 12) == 4 ? after : NULL);
        allot_heap_free(f.heap, block);
        allot_heap_free(f.heap, (pick & 3) == 2 ? before : NULL);
        allot_heap_free(f.heap, (pick & 12) == 8 ? after : NULL);
        assert_refused_by_all(&f, block, ALLOT_FAULT_DOUBLE_FREE);
        assert_ptr_not_equal(must_alloc(f.heap, sizes[pick / 16]), must_alloc(f.heap, 12));
    }
}

static void a_double_free_of_the_least_block_is_caught(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap(4096);
    void *const before = must_alloc(f.heap, 1);
    void *const block = must_alloc(f.heap, 1);
    must_alloc(f.heap, 1);
    allot_heap_free(f.heap, block);
    assert_refused_by_all(&f, block, ALLOT_FAULT_DOUBLE_FREE);

    // Merged, its header lies under the links of the new block.
    allot_heap_free(f.heap, before);
    assert_refused_by_all(&f, block,
                          GRANULE == 8 ? ALLOT_FAULT_BAD_HEADER : ALLOT_FAULT_DOUBLE_FREE);
}

static void the_old_pointer_of_a_block_that_slid_is_dead(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap(4096);
    void *const before = must_alloc(f.heap, 500);
    void *const block = must_alloc(f.heap, 100);
    exhaust(f.heap);
    allot_heap_free(f.heap, before);
    assert_ptr_equal(allot_heap_realloc(f.heap, block, 600), before);
    assert_refused_by_all(&f, block, ALLOT_FAULT_DOUBLE_FREE);
}

static void a_foreign_pointer_is_caught(void **state)
{
    (void)state;
    needs_checks();
    static max_align_t in_data;
    max_align_t on_stack;
    const fixture f = fresh_heap(4096);
    uint8_t *const first = must_alloc(f.heap, 8);
    assert_refused_by_all(&f, &in_data, ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused_by_all(&f, &on_stack, ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused_by_all(&f, must_alloc(fresh_heap(4096).heap, 8), ALLOT_FAULT_FOREIGN_POINTER);
    assert_refused_by_all(&f, f.memory + f.bytes, ALLOT_FAULT_FOREIGN_POINTER);
    for (uint8_t *in_state = f.memory - 16; in_state < first; in_state++) {
        assert_refused_by_all(&f, in_state, ALLOT_FAULT_FOREIGN_POINTER);
    }
}

static void a_block_of_a_nested_heap_is_no_block_of_its_parent(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap(16384);
    allot_heap *const inner = allot_heap_init(must_alloc(f.heap, 8192), 8192);
    for (int i = 0; i < 50; i++) {
        assert_refused_by_all(&f, must_alloc(inner, 60), ALLOT_FAULT_BAD_HEADER);
    }
}

static void a_misaligned_or_interior_pointer_is_caught(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap(4096);
    uint8_t *const block = must_alloc(f.heap, 500);
    static const int fills[] = {0x00, 0xFF, 'x'};
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        memset(block, fills[i], 500);
        for (size_t offset = 1; offset < 500; offset++) {
            assert_refused_by_all(&f, block + offset,
                                  offset % GRANULE != 0 ? ALLOT_FAULT_MISALIGNED_POINTER
                                                        : ALLOT_FAULT_BAD_HEADER);
        }
    }
    memcpy(block + 64 - HEADER, block - HEADER, HEADER); // A true header, in the wrong place.
    assert_refused_by_all(&f, block + 64, ALLOT_FAULT_BAD_HEADER);
}

static void a_misaligned_pointer_is_caught_even_behind_a_true_header(void **state)
{
    (void)state;
    needs_checks();
    if (GRANULE == 8) { // Then no header can lie off the alignment.
        skip();
    }
    const fixture f = fresh_heap(4096);
    uint8_t *const block = must_alloc(f.heap, 252);
    uint32_t header = 0;
    memcpy(&header, block - HEADER, HEADER);
    for (uint32_t offset = 8; offset < GRANULE; offset += 8) {
        const uint32_t forged = header - offset * 0xFFFEF9FFU + offset; // Shorter, and further on.
        memcpy(block + offset - HEADER, &forged, HEADER);
        assert_refused_by_all(&f, block + offset, ALLOT_FAULT_MISALIGNED_POINTER);
    }
}

static void random_headers_pass_no_more_often_than_documented(void **state)
{
    (void)state;
    needs_checks();
    // The worst case: a heap so full of small blocks that any size within it ends at a true header.
    const size_t bytes = (size_t)1 << 22;
    const unsigned tries = 1U << 20;
    const fixture f = fresh_heap(bytes);
    uint8_t *const block = must_alloc(f.heap, 200);
    while (allot_heap_alloc(f.heap, 1) != NULL) {
    }
    uint32_t seed = 9;
    unsigned passed = 0;
    for (unsigned i = 0; i < tries; i++) {
        const uint32_t word = random_below(&seed, UINT32_MAX);
        memcpy(block + 64 - HEADER, &word, sizeof word);
        passed += allot_heap_usable_size(f.heap, block + 64) != 0 ? 1 : 0;
    }
    assert_int_equal(take_reports().faults, tries - passed);
    const uint64_t expected = (uint64_t)tries * bytes >> 35; // 128
    assert_true(passed <= expected + expected / 3);
}

typedef struct row_of_blocks {
    fixture f;
    uint8_t *before;
    uint8_t *block;
    uint8_t *after;
} row_of_blocks;

static row_of_blocks fresh_row(size_t middle_bytes)
{
    row_of_blocks row = {.f = fresh_heap(4096)};
    row.before = must_alloc(row.f.heap, 28);
    row.block = must_alloc(row.f.heap, middle_bytes);
    row.after = must_alloc(row.f.heap, 28);
    exhaust(row.f.heap);
    return row;
}

static void any_change_to_a_byte_of_a_used_header_is_caught(void **state)
{
    (void)state;
    needs_checks();
    const row_of_blocks row = fresh_row(28);
    for (unsigned change = 1; change < 4 * 256; change += change % 256 == 255 ? 2 : 1) {
        uint8_t *const byte = row.block - HEADER + change / 256;
        *byte ^= (uint8_t)change;
        allot_heap_free(row.f.heap, row.block);
        assert_int_equal(take_reports().faults, 1);
        assert_refused_by_all(&row.f, row.before, ALLOT_FAULT_DAMAGE);
        assert_false(allot_heap_check(row.f.heap));
        *byte ^= (uint8_t)change;
    }
    assert_int_equal(assert_sound(row.f.heap).free_blocks, 0);
    memset(row.block - HEADER, 'x', HEADER);
    assert_refused_by_all(&row.f, row.block, ALLOT_FAULT_BAD_HEADER);
}

static void one_changed_byte_is_caught_in_a_heap_of_eight_mebibytes(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap((size_t)8 << 20);
    uint8_t *const first = must_alloc(f.heap, 1);
    uint8_t *last = first;
    while (allot_heap_largest_alloc(f.heap) != 0) {
        last = must_alloc(f.heap, 1);
    }
    for (unsigned change = 0; change < 8 * 256; change++) {
        uint8_t *const block = change < 4 * 256 ? first : last;
        uint8_t *const byte = block - HEADER + change / 256 % 4;
        *byte ^= (uint8_t)change;
        assert_int_equal(allot_heap_usable_size(f.heap, block) != 0, change % 256 == 0);
        *byte ^= (uint8_t)change;
    }
    assert_int_equal(take_reports().faults, 8 * 255);
}

static void any_change_to_a_byte_of_a_free_header_is_caught(void **state)
{
    (void)state;
    needs_checks();
    static const size_t sizes[] = {1, 60, 700};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const row_of_blocks row = fresh_row(sizes[i]);
        allot_heap_free(row.f.heap, row.block);
        for (unsigned change = 1; change < 4 * 256; change += change % 256 == 255 ? 2 : 1) {
            uint8_t *const byte = row.block - HEADER + change / 256;
            *byte ^= (uint8_t)change;
            assert_refused_by_all(&row.f, row.before, ALLOT_FAULT_DAMAGE);
            assert_refused_by_all(&row.f, row.after, ALLOT_FAULT_DAMAGE);
            assert_false(allot_heap_check(row.f.heap));
            if (sizes[i] > 1) {
                assert_null(allot_heap_alloc(row.f.heap, 20));
                assert_one_fault(ALLOT_FAULT_DAMAGE, row.block);
            }
            *byte ^= (uint8_t)change;
        }
        assert_int_equal(assert_sound(row.f.heap).free_blocks, 1);
    }
}

static void an_overrun_through_a_free_block_is_caught_before_its_links_are_used(void **state)
{
    (void)state;
    needs_checks();
    const row_of_blocks row = fresh_row(700);
    allot_heap_free(row.f.heap, row.block);
    for (uint8_t *byte = row.block - HEADER; byte < row.after - HEADER; byte++) {
        *byte = (uint8_t) ~*byte;
        assert_null(allot_heap_alloc(row.f.heap, 20));
        assert_null(allot_heap_aligned_alloc(row.f.heap, 128, 20));
        take_reports();
        assert_refused_by_all(&row.f, row.before, ALLOT_FAULT_DAMAGE);
        assert_refused_by_all(&row.f, row.after, ALLOT_FAULT_DAMAGE);
    }
}

static void a_write_to_the_links_of_a_hole_is_caught_on_request(void **state)
{
    (void)state;
    if (!ALLOT_HEAP_CHECKS_LINKS) {
        skip();
    }
    const row_of_blocks row = fresh_row(700);
    allot_heap_free(row.f.heap, row.block);
    for (unsigned bit = 0; bit < 64; bit++) {
        uint8_t *const byte = row.after - HEADER - 12 + bit / 8;
        *byte ^= (uint8_t)(1U << bit % 8);
        assert_null(allot_heap_alloc(row.f.heap, 20));
        assert_one_fault(ALLOT_FAULT_DAMAGE, row.block);
        assert_refused_by_all(&row.f, row.before, ALLOT_FAULT_DAMAGE);
        assert_refused_by_all(&row.f, row.after, ALLOT_FAULT_DAMAGE);
        *byte ^= (uint8_t)(1U << bit % 8);
    }
}

static void an_overrun_of_the_last_block_is_caught(void **state)
{
    (void)state;
    needs_checks();
    const fixture f = fresh_heap(4096);
    const size_t bytes = allot_heap_largest_alloc(f.heap);
    uint8_t *const block = must_alloc(f.heap, bytes);
    block[bytes] ^= 1;
    assert_refused_by_all(&f, block, ALLOT_FAULT_DAMAGE);
    allot_heap_free(f.heap, block);
    assert_ptr_equal(take_reports().allocator, f.heap);
}

int run_fault_tests(void)
{
    const struct CMUnitTest faults[] = {
        PROMISE(a_double_free_is_caught_however_the_block_has_merged),
        PROMISE(a_double_free_of_the_least_block_is_caught),
        PROMISE(the_old_pointer_of_a_block_that_slid_is_dead),
        PROMISE(a_foreign_pointer_is_caught),
        PROMISE(a_block_of_a_nested_heap_is_no_block_of_its_parent),
        PROMISE(a_misaligned_or_interior_pointer_is_caught),
        PROMISE(a_misaligned_pointer_is_caught_even_behind_a_true_header),
        PROMISE(random_headers_pass_no_more_often_than_documented),
        PROMISE(any_change_to_a_byte_of_a_used_header_is_caught),
        PROMISE(one_changed_byte_is_caught_in_a_heap_of_eight_mebibytes),
        PROMISE(any_change_to_a_byte_of_a_free_header_is_caught),
        PROMISE(an_overrun_through_a_free_block_is_caught_before_its_links_are_used),
        PROMISE(a_write_to_the_links_of_a_hole_is_caught_on_request),
        PROMISE(an_overrun_of_the_last_block_is_caught),
    };
    return cmocka_run_group_tests(faults, NULL, NULL);
}
