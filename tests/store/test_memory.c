#include "fixture.h"

#include <allot/arena.h>

#include <string.h>

SHOP_DEFINE(corner, 1, 2, 3, 4);

static allot_store_space tick_space(allot_txn *txn)
{
    allot_store_space space = {0};
    assert_ok(Tick_space(txn, &space));
    return space;
}

/// Rising keys leave nodes half full, which takes the most of them.
static void fill_ticks(allot_txn *txn, uint32_t count)
{
    assert_int_equal(tick_space(txn).room, count);
    for (uint32_t i = 0; i < count; i++) {
        add_tick(txn, tick_space(txn).objects, i);
    }
    assert_status(Tick_new(txn, NULL, NULL), FULL);
    assert_ok(allot_store_check(txn));
}

static void the_size_macro_is_enough_and_a_byte_less_is_not(void **state)
{
    (void)state;
    static const uint32_t counts[] = {0, 1, 15, 32, 33, 47, 48, 527, 528, 9000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const size_t bytes = (size_t)SHOP_BYTES(3, 0, counts[i], 2);
        uint8_t *const memory = fenced_memory((size_t)ALLOT_ROUND_UP(bytes, 8U));
        assert_null(shop_open(memory, bytes - 1, 3, 0, counts[i], 2));
        assert_null(shop_open(memory + 1, bytes, 3, 0, counts[i], 2));
        allot_txn txn;
        assert_ok(allot_txn_begin(&txn, shop_open(memory, bytes, 3, 0, counts[i], 2),
                                  ALLOT_TXN_WRITE, NULL));
        fill_ticks(&txn, counts[i]);
    }
    assert_non_null(corner_init());
    assert_non_null(shop_open(fenced_memory(9001), 9001, 1, 1, 1, 1));
}

static void a_size_that_would_wrap_is_refused(void **state)
{
    (void)state;
    uint8_t *const memory = fenced_memory(4096);
    assert_null(shop_open(NULL, SIZE_MAX, 1, 1, 1, 1));
    for (uint32_t bit = 26; bit < 32; bit++) {
        assert_null(shop_open(memory, SIZE_MAX, 1U << bit, 0, 0, 0));
        assert_null(shop_open(memory, SIZE_MAX, 0, 0, 0, 1U << bit));
    }
    assert_null(shop_open(memory, SIZE_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX));
}

static void a_full_store_is_emptied_and_restored_with_no_undo_space(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 600, 0);
    fill_ticks(&txn, 600);
    undo_and_go_on(&txn, store);
    fill_ticks(&txn, 600);
    commit_and_go_on(&txn, store);
    assert_ok(allot_store_delete_all(&txn));
    undo_and_go_on(&txn, store);
    assert_int_equal(tick_space(&txn).objects, 600);
    assert_ok(allot_store_delete_all(&txn));
    commit_and_go_on(&txn, store);
    fill_ticks(&txn, 600);
}

static void only_what_overwrites_an_older_object_is_a_change(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 3, 2);
    const Tick first = add_tick(&txn, 1, 0);
    const Tick second = add_tick(&txn, 2, 0);
    commit_and_go_on(&txn, store);
    assert_ok(Tick_set_time(&txn, add_tick(&txn, 3, 0), 4));
    assert_int_equal(tick_space(&txn).changes, 2);
    assert_ok(Tick_set_time(&txn, first, 5));
    assert_ok(Tick_set_time(&txn, first, 6));
    assert_int_equal(tick_space(&txn).changes, 1);
    assert_ok(Tick_delete(&txn, second));
    add_tick(&txn, 7, 0);
    assert_int_equal(tick_space(&txn).changes, 0);
}

static allot_store_status take_step(allot_txn *txn, uint32_t step)
{
    Item item = Item_null();
    const Item_data data = item_numbered(100 + step);
    (void)Item_find_by_id(txn, step / 2, &item);
    if (step % 3 == 0) {
        return Item_new(txn, &data, NULL);
    }
    return step % 6 == 1 ? Item_delete(txn, item) : Item_write(txn, item, &data);
}

static void running_out_at_any_step_changes_nothing_and_rolls_back(void **state)
{
    (void)state;
    static tape before;
    static tape after;
    uint32_t refusals[2] = {0};
    for (uint32_t shape = 0; shape < 8 * 12; shape++) {
        const uint32_t count = 30 + shape % 8;
        const size_t bytes = (size_t)SHOP_BYTES(count, 0, 0, shape / 8);
        static uint64_t memory[2][2048];
        allot_store *const store = shop_open(memory[0], bytes, count, 0, 0, shape / 8);
        allot_txn txn;
        assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
        for (uint32_t id = 0; id < 30; id++) {
            add_item(&txn, id);
        }
        commit_and_go_on(&txn, store);
        save_tape(&txn, &before);
        for (uint32_t step = 0; step < 36; step++) {
            memcpy(memory[1], memory[0], bytes);
            const allot_store_status status = take_step(&txn, step);
            refusals[0] += status == ALLOT_STORE_FULL ? 1U : 0U;
            refusals[1] += status == ALLOT_STORE_TXN_FULL ? 1U : 0U;
            assert_true(status == ALLOT_STORE_OK || memcmp(memory[1], memory[0], bytes) == 0);
        }
        undo_and_go_on(&txn, store);
        save_tape(&txn, &after);
        // From after the header, whose serial moves on, to before the first checksum.
        assert_memory_equal(before.bytes + 13, after.bytes + 13, 124 - 13);
        for (size_t at = ALLOT_SNAPSHOT_BLOCK_BYTES; at < before.length; at += 128) {
            assert_memory_equal(before.bytes + at, after.bytes + at, 124);
        }
    }
    assert_true(refusals[0] > 0 && refusals[1] > 0);
}

static void memory_added_in_a_transaction_outlasts_its_rollback(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 32, 0);
    fill_ticks(&txn, 32);
    for (uint32_t count = 1; count <= ALLOT_STORE_MAX_ADDITIONS; count++) {
        const size_t bytes = (size_t)SHOP_TICK_BYTES(count * 14 - 13);
        uint8_t *const memory = fenced_memory((size_t)ALLOT_ROUND_UP(bytes, 8U));
        assert_status(Tick_add_memory(&txn, memory, (size_t)SHOP_TICK_BYTES(1) - 1), BAD_VALUE);
        assert_ok(Tick_add_memory(&txn, memory, bytes));
        assert_status(Tick_add_memory(&txn, memory, bytes), BAD_VALUE);
        fill_ticks(&txn, count * 14 - 13);
    }
    assert_status(Tick_add_memory(&txn, fenced_memory(4096), 4096), BAD_VALUE);
    const uint32_t total = tick_space(&txn).objects;
    undo_and_go_on(&txn, store);
    fill_ticks(&txn, total);
}

static void more_undo_space_lets_a_transaction_go_on(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 2, 1);
    const Tick ticks[] = {add_tick(&txn, 1, 0), add_tick(&txn, 2, 0)};
    const size_t bytes = (size_t)SHOP_UNDO_BYTES(2);
    commit_and_go_on(&txn, store);
    assert_ok(Tick_set_time(&txn, ticks[0], 3));
    assert_status(Tick_set_time(&txn, ticks[1], 4), TXN_FULL);
    assert_status(allot_store_move_undo(&txn, fenced_memory(bytes), bytes - 1), BAD_VALUE);
    assert_ok(allot_store_move_undo(&txn, fenced_memory(bytes), bytes));
    assert_ok(Tick_set_time(&txn, ticks[1], 4));
    undo_and_go_on(&txn, store);
    assert_ok(Tick_find_by_time(&txn, 1, NULL));
    assert_ok(Tick_find_by_time(&txn, 2, NULL));
}

static void a_store_lives_and_grows_in_an_arena(void **state)
{
    (void)state;
    const allot_allocator arena =
        allot_arena_as_allocator(allot_arena_init(fenced_memory(8192), 8192));
    allot_txn txn;
    assert_ok(allot_txn_begin(&txn, shop_create(arena, 0, 0, 5, 0), ALLOT_TXN_WRITE, NULL));
    assert_ok(Tick_grow(&txn, arena, 40));
    assert_status(Tick_grow(&txn, arena, 400), FULL);
    assert_int_equal(take_reports().shortages, 1);
    const size_t used = allot_stats_of(arena).used_bytes;
    assert_status(Tick_grow(&txn, arena, 0), BAD_VALUE);
    assert_status(Tick_grow(&txn, arena, UINT32_MAX), BAD_VALUE);
    assert_int_equal(allot_stats_of(arena).used_bytes, used);
    fill_ticks(&txn, 45);
}

int run_memory_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(the_size_macro_is_enough_and_a_byte_less_is_not),
        PROMISE(a_size_that_would_wrap_is_refused),
        PROMISE(a_full_store_is_emptied_and_restored_with_no_undo_space),
        PROMISE(only_what_overwrites_an_older_object_is_a_change),
        PROMISE(running_out_at_any_step_changes_nothing_and_rolls_back),
        PROMISE(memory_added_in_a_transaction_outlasts_its_rollback),
        PROMISE(more_undo_space_lets_a_transaction_go_on),
        PROMISE(a_store_lives_and_grows_in_an_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
