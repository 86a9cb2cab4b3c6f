// Correct use draws no complaint from a sanitizer.
#include "guard/fixture.h"

#include <allot/heap.h>

#include <string.h>

static uint8_t shared_memory[8192];

static void leave_blocks_in(void *memory, size_t bytes)
{
    allot_heap *const heap = allot_heap_init(memory, bytes);
    void *const freed = allot_heap_alloc(heap, 100);
    assert_non_null(allot_heap_alloc(heap, 100));
    allot_heap_free(heap, freed);
}

static void memory_can_be_initialised_again_or_disowned(void **state)
{
    (void)state;
    leave_blocks_in(shared_memory, sizeof shared_memory);
    leave_blocks_in(shared_memory, sizeof shared_memory);
    leave_blocks_in(shared_memory + 24, sizeof shared_memory - 24);
    leave_blocks_in(shared_memory + 8, sizeof shared_memory / 2);
    allot_disown_memory(shared_memory, sizeof shared_memory);
    fill_pattern(shared_memory, sizeof shared_memory, 1);
    assert_true(has_pattern(shared_memory, sizeof shared_memory, 1));
}

#define DEFINE_STACK_USERS(name, bytes)                                                            \
    __attribute__((noinline)) static void leave_heap_on_##name(void)                               \
    {                                                                                              \
        uint8_t memory[bytes];                                                                     \
        leave_blocks_in(memory, sizeof memory);                                                    \
    }                                                                                              \
    __attribute__((noinline)) static bool can_use_##name(void)                                     \
    {                                                                                              \
        uint8_t memory[bytes];                                                                     \
        fill_pattern(memory, sizeof memory, 2);                                                    \
        return has_pattern(memory, sizeof memory, 2);                                              \
    }

DEFINE_STACK_USERS(small_frame, 4096)
DEFINE_STACK_USERS(large_frame, 100000)

static void a_heap_in_a_local_array_leaves_the_stack_usable(void **state)
{
    (void)state;
    for (int i = 0; i < 300; i++) {
        leave_heap_on_small_frame();
        assert_true(can_use_small_frame());
    }
    leave_heap_on_large_frame();
    assert_true(can_use_large_frame());
}

static void a_heap_can_lie_in_a_block_of_another(void **state)
{
    (void)state;
    static uint8_t memory[16384];
    allot_heap *const outer = allot_heap_init(memory, sizeof memory);
    void *const freed = allot_heap_alloc(outer, 4096);
    leave_blocks_in(freed, 4096);
    leave_blocks_in(allot_heap_alloc(outer, 4096), 4096);
    allot_heap_free(outer, freed);
    allot_empty_quarantine(allot_heap_as_allocator(outer));
    uint8_t *const block = allot_heap_calloc(outer, 1, 4096);
    assert_int_equal(block[4095], 0);
    assert_true(allot_heap_check(outer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(memory_can_be_initialised_again_or_disowned),
        PROMISE(a_heap_in_a_local_array_leaves_the_stack_usable),
        PROMISE(a_heap_can_lie_in_a_block_of_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + test_use() + test_owners() + test_leaks() +
               test_pool() + test_slab() + test_cache() + test_arena() !=
           0;
}
