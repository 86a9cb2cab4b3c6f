#include "bitmap/fixture.h"
#include "support/sharing.h"

static bool check_bitmap(allot_instance *self)
{
    return allot_bitmap_check((allot_bitmap *)self);
}

static void threads_share_a_bitmap_with_blocks_that_take_several_holds(void **state)
{
    (void)state;
    const fixture f = bitmap_over_ram(20000, 1);
    assert_threads_can_share(allot_bitmap_as_allocator(f.bitmap), check_bitmap, 11, 100000);
    assert_int_equal(assert_sound(f.bitmap).used_bytes, 0);
    assert_ptr_equal(allot_bitmap_aligned_alloc(f.bitmap, 1, 20000), f.memory);
}

static struct {
    allot_bitmap *bitmap;
    uint8_t *block;
} interrupt;

static void allocate_in_the_way(void)
{
    assert_true(allot_bitmap_check(interrupt.bitmap));
    interrupt.block = allot_bitmap_aligned_alloc(interrupt.bitmap, 2048, 1);
}

static void a_long_claim_gives_way_to_an_interrupt_at_any_pause(void **state)
{
    (void)state;
    // The interrupt takes unit 2,048 if it is still free, which is near the end of the claim.
    const size_t bytes = 2100;
    unsigned times_given_way = 0;
    for (unsigned unlocks = 0; unlocks < 40; unlocks++) {
        const bool grows = unlocks % 2 != 0;
        const fixture f = fresh_bitmap(8192, 1);
        uint8_t *block = allot_bitmap_alloc(f.bitmap, 1);
        interrupt.bitmap = f.bitmap;
        interrupt.block = NULL;
        interrupt_after_unlocks(unlocks / 2, allocate_in_the_way);
        size_t held = bytes;
        if (!grows) {
            block = allot_bitmap_aligned_alloc(f.bitmap, 1, bytes);
        } else if (!allot_bitmap_resize(f.bitmap, block, bytes)) {
            held = 1;
        }
        after_unlock = NULL;

        assert_int_equal(allot_bitmap_usable_size(f.bitmap, block), held);
        assert_true(interrupt.block < block || interrupt.block >= block + held);
        assert_int_equal(assert_sound(f.bitmap).used_bytes,
                         held + (grows ? 0 : 1) + (interrupt.block != NULL ? 1 : 0));
        times_given_way += interrupt.block == f.memory + 2048 ? 1 : 0;
    }
    assert_in_range(times_given_way, 20, 39);
}

static void assert_locked_for_every_8_of(unsigned long words)
{
    assert_true(locks_taken >= words / 8);
    locks_taken = 0;
}

static void the_lock_is_held_for_at_most_8_words(void **state)
{
    (void)state;
    const size_t words = 800;
    const fixture f = fresh_bitmap(words * 32, 64);
    locks_taken = 0;
    void *const block = allot_bitmap_alloc(f.bitmap, words * 32 * 64);
    assert_locked_for_every_8_of(2 * words);
    allot_bitmap_usable_size(f.bitmap, block);
    assert_locked_for_every_8_of(words);
    allot_bitmap_free(f.bitmap, block);
    assert_locked_for_every_8_of(words);
    assert_null(allot_bitmap_aligned_alloc(f.bitmap, SIZE_MAX / 2 + 1, 1)); // Tries every word.
    assert_locked_for_every_8_of(words);
    assert_true(allot_bitmap_check(f.bitmap));
    assert_locked_for_every_8_of(words);
    allot_bitmap_free(f.bitmap, allot_bitmap_alloc(f.bitmap, 1));
    assert_int_equal(locks_taken, 2);
}

int main(void)
{
    const struct CMUnitTest threads[] = {
        PROMISE(threads_share_a_bitmap_with_blocks_that_take_several_holds),
        PROMISE(a_long_claim_gives_way_to_an_interrupt_at_any_pause),
        PROMISE(the_lock_is_held_for_at_most_8_words),
    };
    return cmocka_run_group_tests(threads, NULL, NULL);
}
