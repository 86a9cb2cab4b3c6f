// Built with a real lock, at -O3 and with link-time optimisation.
#include "heap/holes.h"
#include "heap/layout.h"
#include "support/sharing.h"
#include "support/testing.h"

#include <allot/heap.h>

enum {
    HEAP_BYTES = 1 << 18,
};

static bool check_heap(allot_instance *self)
{
    hole_tally holes = NO_HOLES;
    return allot_heap_check((allot_heap *)self) &&
           allot_heap_count_holes((allot_heap *)self, &holes);
}

static void threads_share_a_heap_and_it_checks_out_meanwhile(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    const size_t whole = allot_heap_largest_alloc(heap);
    assert_threads_can_share(allot_heap_as_allocator(heap), check_heap, 9, 100000);
    assert_int_equal(allot_heap_stats(heap).used_bytes, 0);
    assert_int_equal(allot_heap_largest_alloc(heap), whole);
}

static void alloc_and_free_lock_once_and_a_check_for_every_two_blocks(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(HEAP_BYTES);
    void *blocks[2000];
    locks_taken = 0;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = allot_heap_alloc(heap, 50);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
        allot_heap_free(heap, blocks[i]);
    }
    assert_int_equal(locks_taken, 3000);
    locks_taken = 0;
    assert_true(allot_heap_check(heap));
    assert_true(locks_taken >= COUNT_OF(blocks) / 2);
}

static allot_heap *interrupted;
static size_t least_free_bytes;

static void note_free_bytes(void)
{
    after_unlock = NULL;
    const size_t free_bytes = allot_heap_stats(interrupted).free_bytes;
    least_free_bytes = free_bytes < least_free_bytes ? free_bytes : least_free_bytes;
    after_unlock = note_free_bytes;
}

static void a_realloc_keeps_no_large_hole_from_others_while_it_copies(void **state)
{
    (void)state;
    for (size_t alignment = 8; alignment <= 256; alignment *= 2) {
        interrupted = fenced_heap(HEAP_BYTES);
        void *const hole = allot_heap_aligned_alloc(interrupted, 256, HEAP_BYTES / 2);
        void *taken[64];
        for (size_t i = 0; i < COUNT_OF(taken); i++) {
            taken[i] = allot_heap_alloc(interrupted, 1); // What aligning left before the hole.
        }
        assert_true((uintptr_t)taken[COUNT_OF(taken) - 1] > (uintptr_t)hole);
        void *block = NULL;
        for (size_t i = 0; i < COUNT_OF(taken) && block == NULL; i++) {
            block = (uintptr_t)taken[i] > (uintptr_t)hole ? taken[i] : NULL;
        }
        allot_heap_free(interrupted, hole);

        least_free_bytes = SIZE_MAX;
        after_unlock = note_free_bytes;
        block = allot_heap_aligned_realloc(interrupted, block, alignment, 1000);
        after_unlock = NULL;

        assert_non_null(block);
        assert_in_range(least_free_bytes, HEAP_BYTES - 8192, HEAP_BYTES);
    }
}

static void *churned[200];
static uint32_t churn_seed;
static unsigned bursts_to_go;

static void churn_now_and_then(void)
{
    if (bursts_to_go == 0 || random_below(&churn_seed, 2) == 0) {
        return;
    }
    bursts_to_go--;
    before_lock = NULL;
    for (size_t calls = random_size(&churn_seed, 9); calls > 0; calls--) {
        void **const block = &churned[random_below(&churn_seed, COUNT_OF(churned))];
        allot_heap_free(interrupted, *block);
        *block = calls % 2 == 0 ? NULL : allot_heap_alloc(interrupted, random_size(&churn_seed, 9));
    }
    before_lock = churn_now_and_then;
}

static void a_check_believes_nothing_that_it_saw_before_it_had_the_lock(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(HEAP_BYTES);
    interrupted = allot_heap_init(memory, 4096);
    assert_int_equal(allot_heap_add_region(interrupted, memory + 4096, HEAP_BYTES - 4096),
                     ALLOT_REGION_ADDED);
    churn_seed = 1;
    before_lock = churn_now_and_then;
    for (int pass = 0; pass < 300; pass++) {
        bursts_to_go = 100;
        assert_true(allot_heap_check(interrupted));
        bursts_to_go = 100;
        assert_true(allot_heap_count_holes(interrupted, &(hole_tally){0}));
    }
}

static uint8_t *neighbour;

static void spoil_neighbour(void)
{
    after_unlock = NULL;
    neighbour[-1] ^= 0x20U;
}

static void damage_that_comes_while_a_block_slides_is_reported_and_loses_nothing(void **state)
{
    (void)state;
    allot_heap *const heap = fenced_heap(8192);
    void *const before = allot_heap_alloc(heap, 400);
    void *const block = allot_heap_alloc(heap, 400);
    neighbour = allot_heap_alloc(heap, 400);
    fill_pattern(block, 400, 1);
    allot_heap_free(heap, before);

    after_unlock = spoil_neighbour;
    assert_ptr_equal(allot_heap_realloc(heap, block, 600), before);

    assert_one_fault(ALLOT_FAULT_DAMAGE, before);
    assert_true(has_pattern(before, 400, 1));
}

enum {
    COMB_HOLES = 60,
};

static uint32_t *comb[COMB_HOLES * 20];

/// Every twentieth block becomes a hole. The rest of the heap is one more.
static allot_heap *heap_with_a_comb(void)
{
    static unsigned char memory[HEAP_BYTES];
    allot_heap *const heap = allot_heap_init(memory, sizeof memory);
    for (size_t i = 0; i < COUNT_OF(comb); i++) {
        comb[i] = allot_heap_alloc(heap, 60);
    }
    for (size_t i = 0; i < COUNT_OF(comb); i += 20) {
        allot_heap_free(heap, comb[i]);
    }
    return heap;
}

static uint32_t holes_in(allot_heap *heap)
{
    hole_tally holes = NO_HOLES;
    assert_true(allot_heap_count_holes(heap, &holes));
    return holes.count;
}

static void a_count_of_holes_locks_for_four_at_most_and_passes_no_used_block(void **state)
{
    (void)state;
    allot_heap *const heap = heap_with_a_comb();
    locks_taken = 0;
    assert_int_equal(holes_in(heap), COMB_HOLES + 1);
    assert_in_range(locks_taken, COMB_HOLES / 4, COMB_HOLES / 4 + 3);
}

static unsigned locks_to_go;
static size_t hole_to_move;

/// Two neighbours on a list each take in the block before, and so are neighbours on another.
static void move_two_holes_once(void)
{
    if (locks_to_go-- == 0) {
        before_lock = NULL;
        allot_heap_free(interrupted, comb[hole_to_move * 20 - 1]);
        allot_heap_free(interrupted, comb[hole_to_move * 20 + 19]);
    }
}

static void a_count_of_holes_is_off_by_no_more_than_what_changed_meanwhile(void **state)
{
    (void)state;
    for (unsigned lock = 0; lock < COMB_HOLES / 4; lock++) {
        for (hole_to_move = 1; hole_to_move < COMB_HOLES - 1; hole_to_move++) {
            interrupted = heap_with_a_comb();
            locks_to_go = lock;
            before_lock = move_two_holes_once;
            assert_in_range(holes_in(interrupted), COMB_HOLES - 1, COMB_HOLES + 3);
            assert_null(before_lock);
        }
    }
}

static unsigned rotations;

/// Takes the first twelve holes of the list, and puts them back with the first four behind.
static void rotate_holes(void)
{
    if (locks_to_go != 0) {
        locks_to_go--;
        return;
    }
    before_lock = NULL;
    void *taken[12];
    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        taken[i] = allot_heap_alloc(interrupted, 60);
    }
    for (size_t i = COUNT_OF(taken); i-- > 0;) {
        allot_heap_free(interrupted, taken[(i + 4) % COUNT_OF(taken)]);
    }
    before_lock = ++rotations < 100000 ? rotate_holes : NULL;
}

static void a_count_of_holes_ends_though_they_keep_coming_round(void **state)
{
    (void)state;
    for (unsigned lock = 0; lock < COMB_HOLES / 4; lock++) {
        interrupted = heap_with_a_comb();
        locks_to_go = lock;
        rotations = 0;
        before_lock = rotate_holes;
        const uint32_t holes = holes_in(interrupted);
        before_lock = NULL;
        assert_int_equal(holes, COMB_HOLES + 1);
        assert_in_range(rotations, 1, 10000);
    }
}

static void a_count_of_holes_gets_past_a_damaged_link_but_not_a_header_too(void **state)
{
    (void)state;
    allot_heap *const heap = heap_with_a_comb();
    comb[201][-3] ^= 0x40U;
    assert_int_equal(holes_in(heap), COMB_HOLES + 1);
    comb[5][-1] += 8U * HEADER_MIX;
    assert_false(allot_heap_count_holes(heap, &(hole_tally){0}));
}

int main(void)
{
    const struct CMUnitTest threads[] = {
        PROMISE(threads_share_a_heap_and_it_checks_out_meanwhile),
        PROMISE(alloc_and_free_lock_once_and_a_check_for_every_two_blocks),
        PROMISE(a_realloc_keeps_no_large_hole_from_others_while_it_copies),
        PROMISE(a_check_believes_nothing_that_it_saw_before_it_had_the_lock),
        PROMISE(damage_that_comes_while_a_block_slides_is_reported_and_loses_nothing),
        PROMISE(a_count_of_holes_locks_for_four_at_most_and_passes_no_used_block),
        PROMISE(a_count_of_holes_is_off_by_no_more_than_what_changed_meanwhile),
        PROMISE(a_count_of_holes_ends_though_they_keep_coming_round),
        PROMISE(a_count_of_holes_gets_past_a_damaged_link_but_not_a_header_too),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
