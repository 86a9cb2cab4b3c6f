// What is particular to the arena under guard.
#include "guard/fixture.h"

#include <allot/arena.h>
#include <allot/heap.h>
#include <allot/list_heap.h>

#include <string.h>

enum {
    DEFINED_BYTES = 640,
    MEMORY_BYTES = 65536,
};

ALLOT_ARENA_DEFINE(defined, DEFINED_BYTES, 1);

static allot_arena *use(allot_arena *arena)
{
    allocator = allot_arena_as_allocator(arena);
    return arena;
}

static allot_arena *new_arena(void)
{
    return use(allot_arena_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES));
}

static size_t live_bytes(void)
{
    return allot_account_of(allocator, (allot_owner){0}).live_bytes;
}

static void the_stated_size_holds_its_bytes_in_blocks_of_any_size(void **state)
{
    (void)state;
    allot_arena *const arena = defined_init();
    const allot_mark start = allot_arena_mark(arena);
    for (size_t bytes = 1; bytes <= DEFINED_BYTES; bytes += 1 + bytes / 4) {
        for (size_t n = DEFINED_BYTES / ALLOT_ROUND_UP(bytes, ALLOT_ALIGNMENT); n > 0; n--) {
            fill_pattern(allot_arena_alloc(arena, bytes), bytes, 1);
        }
        allot_arena_rewind(arena, start);
    }
    assert_int_equal(take_reports().shortages, 0);
}

SITE_FUNCTION static void call_arena_each_way(allot_arena *arena, void **blocks)
{
    *blocks++ = allot_arena_alloc(arena, 1);
    *blocks++ = allot_arena_calloc(arena, 1, 1);
    *blocks++ = allot_arena_aligned_alloc(arena, 64, 1);
    *blocks++ = allot_arena_realloc(arena, NULL, 0, 1);
    *blocks++ = allot_arena_aligned_realloc(arena, NULL, 0, 1, 1);
    *blocks = alloc_here(0);
    assert_true(allot_arena_resize(arena, *blocks, 0, 1));
    NO_TAIL_CALL();
}

static void each_call_on_an_arena_notes_its_own_caller(void **state)
{
    (void)state;
    void *blocks[6];
    call_arena_each_way(new_arena(), blocks);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        assert_site_in(label_of(blocks[i]).allocated_at, call_arena_each_way);
    }
}

static void only_the_last_block_grows_in_place_and_any_shrinks(void **state)
{
    (void)state;
    allot_arena *const arena = new_arena();
    uint8_t *const first = alloc_here(100);
    fill_pattern(first, 100, 2);
    assert_ptr_equal(realloc_here(first, 100, 300), first);
    uint8_t *const last = alloc_here(10);
    assert_false(allot_arena_resize(arena, first, 300, 301));
    assert_true(allot_arena_resize(arena, first, 300, 30));
    assert_true(has_pattern(first, 30, 2));
    assert_int_equal(allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).bytes, 40);
    allot_arena_freeze(arena);
    assert_null(realloc_here(last, 10, 11));
    (void)claim_fault(ALLOT_FAULT_FROZEN, last);
    assert_null(allot_arena_alloc(arena, 1));
    (void)claim_fault(ALLOT_FAULT_FROZEN, NULL);
    allot_arena_reset(arena);
    (void)claim_fault(ALLOT_FAULT_FROZEN, NULL);
    assert_true(allot_arena_resize(arena, last, 10, 9));
    assert_int_equal(live_bytes(), 39);
    assert_true(allot_arena_check(arena));
}

/// Seeded scopes over many chunks, with a check in steps that the rewinds cut across.
static void assert_scopes_keep_accounts(allot_allocator parent)
{
    allot_arena *const arena = use(allot_arena_create(parent, 400));
    allot_check_cursor cursor = {0};
    uint32_t seed = 3;
    size_t kept_bytes = 0;
    for (int round = 0; round < 40; round++) {
        kept_bytes += (size_t)round;
        fill_pattern(alloc_here((size_t)round), (size_t)round, 1);
        const allot_mark mark = allot_arena_mark(arena);
        size_t bytes = kept_bytes;
        for (uint32_t n = random_below(&seed, 12); n > 0; n--) {
            const size_t size = random_size(&seed, 9);
            uint8_t *const block = allot_arena_aligned_alloc(arena, (size_t)1 << n % 8, size / 2);
            fill_pattern(realloc_here(block, size / 2, size), size, n);
            bytes += size;
            assert_int_not_equal(allot_check_step(allocator, &cursor, 5), ALLOT_CHECK_DAMAGED);
        }
        assert_int_equal(allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).bytes, bytes);
        allot_arena_rewind(arena, mark);
        assert_int_equal(live_bytes(), kept_bytes);
    }
    allot_arena_reset(arena);
    assert_int_equal(live_bytes(), 0);
    allot_arena_release(arena);
    assert_int_equal(allot_stats_of(parent).used_bytes, 0);
    fill_pattern(allot_alloc(parent, 2000), 2000, 1);
}

static void a_rewind_credits_what_it_drops_whatever_the_parent(void **state)
{
    (void)state;
    assert_scopes_keep_accounts(allot_heap_as_allocator(fenced_heap(MEMORY_BYTES)));
    assert_scopes_keep_accounts(allot_list_heap_as_allocator(
        allot_list_heap_init(fenced_memory(MEMORY_BYTES), MEMORY_BYTES, ALLOT_FIRST_FIT)));
}

/// They are still live when Valgrind looks for leaks, which it cannot do if named blocks overlap.
static void blocks_can_outlive_the_program_in_a_guarded_parent(void **state)
{
    (void)state;
    static uint8_t heap_memory[8192];
    static uint8_t arena_memory[1024];
    const allot_allocator parent =
        allot_heap_as_allocator(allot_heap_init(heap_memory, sizeof heap_memory));
    allot_arena *const arenas[] = {allot_arena_init(arena_memory, sizeof arena_memory),
                                   allot_arena_create(parent, 1024)};
    assert_true(allot_arena_set_parent(arenas[0], parent, 1024));
    for (size_t i = 0; i < 20; i++) {
        assert_non_null(allot_arena_alloc(arenas[i % 2], 100));
    }
    assert_true(allot_arena_check(arenas[0]) && allot_arena_check(arenas[1]));
    assert_in_range(allot_account_of(parent, (allot_owner){0}).live_blocks, 3, 6);
}

SITE_FUNCTION static void reset_here(allot_arena *arena)
{
    allot_arena_reset(arena);
    NO_TAIL_CALL();
}

static void a_reset_names_a_damaged_block_and_fills_the_rest(void **state)
{
    (void)state;
    needs_no_sanitizer();
    allot_arena *const arena = new_arena();
    const ptrdiff_t offsets[] = {30, -4, -1, 7};
    const allot_fault faults[] = {ALLOT_FAULT_OVERRUN, ALLOT_FAULT_UNDERRUN, ALLOT_FAULT_UNDERRUN,
                                  ALLOT_FAULT_WRITE_AFTER_FREE};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        uint8_t *const block = alloc_here(30);
        const uint8_t *const after = alloc_elsewhere(300);
        if (faults[i] == ALLOT_FAULT_WRITE_AFTER_FREE) {
            assert_ptr_not_equal(realloc_here(block, 30, 31), block);
        }
        block[offsets[i]] ^= 0x40;
        reset_here(arena);
        const allot_report report = claim_fault(faults[i], block);
        assert_int_equal(report.offset, offsets[i]);
        assert_site_in(report.label.allocated_at, alloc_here);
        assert_site_in(report.found_at, reset_here);
        assert_int_equal(after[299], ALLOT_FILL_FREED);
        assert_int_equal(live_bytes(), 0);
        assert_true(allot_arena_check(arena));
    }
}

static void a_stale_mark_drops_nothing(void **state)
{
    (void)state;
    allot_arena *const arena = new_arena();
    const allot_mark stale = allot_arena_mark(arena);
    allot_arena_reset(arena);
    const void *const block = alloc_here(10);
    allot_arena_rewind(arena, stale);
    (void)claim_fault(ALLOT_FAULT_STALE_MARK, NULL);
    assert_int_equal(label_of(block).bytes, 10);
}

static void a_bad_argument_or_a_parent_without_room_changes_nothing(void **state)
{
    (void)state;
    const allot_allocator parent = allot_heap_as_allocator(fenced_heap(8192));
    allot_arena *const arena = use(allot_arena_create(parent, 2048));
    void *const block = alloc_here(10);
    assert_null(allot_arena_aligned_alloc(arena, 24, 1));
    assert_null(allot_arena_aligned_realloc(arena, block, 10, 24, 1));
    assert_false(allot_arena_resize(arena, NULL, 0, 1));
    assert_null(alloc_here(8192));
    assert_int_equal(live_bytes(), 10);
    assert_true(allot_arena_check(arena));
}

static void a_reset_reports_only_the_first_of_two_damaged_blocks(void **state)
{
    (void)state;
    needs_no_sanitizer();
    allot_arena *const arena = new_arena();
    uint8_t *const first = alloc_here(30);
    first[30] = 0;
    alloc_here(30)[30] = 0;
    allot_arena_reset(arena);
    (void)claim_fault(ALLOT_FAULT_OVERRUN, first);
    assert_int_equal(live_bytes(), 0);
}

/// Gives the second block a short gap after it, and the third a long one.
static void lay_chain(allot_arena *arena, uint8_t *blocks[5])
{
    for (size_t i = 0; i < 5; i++) {
        blocks[i] = alloc_here(i == 1 ? 24 + ALLOT_GUARD_FRONT_BYTES : i == 2 ? 88 : 24);
    }
    assert_true(allot_arena_resize(arena, blocks[1], 0, 24));
    assert_true(allot_arena_resize(arena, blocks[2], 0, 24));
}

static void a_reset_gets_past_two_spoilt_words_and_misses_no_other_block_after_one(void **state)
{
    (void)state;
    needs_no_sanitizer();
    static const uint32_t changes[] = {1, 8, 64, 0x10000000U};
    const size_t shell_bytes =
        ALLOT_ROUND_UP(24 + 8, ALLOT_GUARD_FRONT_BYTES) + ALLOT_GUARD_FRONT_BYTES;
    allot_arena *const arena = new_arena();
    uint8_t *blocks[5];
    lay_chain(arena, blocks);
    uint8_t *const start = blocks[0] - ALLOT_GUARD_FRONT_BYTES;
    const uint8_t *const end = blocks[4] - ALLOT_GUARD_FRONT_BYTES + shell_bytes;
    for (uint8_t *word = start; word < end; word += 4) {
        for (size_t way = 0; way < 2 * COUNT_OF(changes); way++) {
            uint32_t *const spoilt = (uint32_t *)word;
            const size_t words = 1 + way % 2;
            if (words == 1) {
                spoilt[0] ^= changes[way / 2];
            } else {
                spoilt[0] += changes[way / 2];
                spoilt[1] += changes[way / 2];
            }
            (void)start_guard_promise(NULL);
            allot_arena_reset(arena);
            assert_in_range(take_reports().faults, 0, 1);
            for (size_t i = 0; i < COUNT_OF(blocks); i++) {
                const uint8_t *const shell = blocks[i] - ALLOT_GUARD_FRONT_BYTES;
                const bool is_hit = word >= shell && word < shell + shell_bytes;
                assert_true(words == 2 || is_hit || blocks[i][0] == ALLOT_FILL_FREED);
            }
            assert_int_equal(allot_arena_stats(arena).used_bytes, 0);
            memset(start, 0, (size_t)(end - start));
            lay_chain(arena, blocks);
        }
    }
}

static void a_pointer_to_what_a_block_gave_up_is_no_block(void **state)
{
    (void)state;
    uint8_t *blocks[5];
    lay_chain(new_arena(), blocks);
    uint8_t *const in_gap = blocks[3] - 64;
    free_here(in_gap);
    (void)claim_fault(ALLOT_FAULT_BAD_HEADER, in_gap);
}

static void a_damaged_chunk_header_ends_every_search_of_the_blocks(void **state)
{
    (void)state;
    needs_no_sanitizer();
    const allot_allocator parent = allot_list_heap_as_allocator(
        allot_list_heap_init(fenced_memory(8192), 8192, ALLOT_FIRST_FIT));
    allot_arena *const arena = use(allot_arena_create(parent, 2048));
    void *const oldest = alloc_here(10);
    uint8_t *const header =
        alloc_here(2048) - ALLOT_GUARD_FRONT_BYTES - ALLOT_ROUND_UP(32, ALLOT_ALIGNMENT);
    // After two steps, a pass has seen both chunks and has their blocks still to see.
    allot_check_cursor cursor = {0};
    assert_int_equal(allot_check_step(allocator, &cursor, 2), ALLOT_CHECK_MORE);
    header[0] ^= 0x10;

    assert_int_equal(allot_check_step(allocator, &cursor, SIZE_MAX), ALLOT_CHECK_DAMAGED);
    assert_ptr_equal(cursor.damage, header);
    (void)claim_report(ALLOT_FAULT_DAMAGE);
    assert_false(allot_leaks_since(allocator, (allot_checkpoint){0}, NULL, 0).is_complete);
    free_here(oldest);
    (void)claim_fault(ALLOT_FAULT_DAMAGE, oldest);
    allot_arena_release(arena);
    (void)claim_fault(ALLOT_FAULT_DAMAGE, header);
    header[0] ^= 0x10;
    assert_true(allot_arena_check(arena));
}

static void a_size_that_is_wiped_is_an_underrun_whatever_the_site(void **state)
{
    (void)state;
    needs_no_sanitizer();
    (void)new_arena();
    for (uintptr_t site = 0; site < 256; site++) {
        const allot_site at = {((uintptr_t)alloc_here & ~(uintptr_t)255) + site};
        uint8_t *const block = allot_realloc_at(allocator, NULL, 0, ALLOT_ALIGNMENT, 13, at);
        uint32_t *const size_word = (uint32_t *)block - 1;
        *size_word ^= 13U;
        assert_int_equal(allot_usable_size(allocator, block), 0);
        assert_int_equal(claim_fault(ALLOT_FAULT_UNDERRUN, block).label.bytes, 13);
        *size_word ^= 13U;
    }
}

int test_arena(void)
{
    const struct CMUnitTest tests[] = {
        GUARD_PROMISE(the_stated_size_holds_its_bytes_in_blocks_of_any_size),
        GUARD_PROMISE(each_call_on_an_arena_notes_its_own_caller),
        GUARD_PROMISE(only_the_last_block_grows_in_place_and_any_shrinks),
        GUARD_PROMISE(a_rewind_credits_what_it_drops_whatever_the_parent),
        GUARD_PROMISE(blocks_can_outlive_the_program_in_a_guarded_parent),
        GUARD_PROMISE(a_reset_names_a_damaged_block_and_fills_the_rest),
        GUARD_PROMISE(a_stale_mark_drops_nothing),
        GUARD_PROMISE(a_bad_argument_or_a_parent_without_room_changes_nothing),
        GUARD_PROMISE(a_reset_reports_only_the_first_of_two_damaged_blocks),
        GUARD_PROMISE(a_reset_gets_past_two_spoilt_words_and_misses_no_other_block_after_one),
        GUARD_PROMISE(a_pointer_to_what_a_block_gave_up_is_no_block),
        GUARD_PROMISE(a_damaged_chunk_header_ends_every_search_of_the_blocks),
        GUARD_PROMISE(a_size_that_is_wiped_is_an_underrun_whatever_the_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
