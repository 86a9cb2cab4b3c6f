#include "fixture.h"

enum {
    TICKS = 120
};

/// Each tick's value is its place in `ticks`.
static allot_store *begin_ticks(allot_txn *txn, Tick *ticks, uint32_t changes)
{
    allot_store *const store = begin_shop(txn, 2 * TICKS, changes);
    for (uint32_t i = 0; i < TICKS; i++) {
        ticks[i] = add_tick(txn, 1000 + i / 2, i);
    }
    commit_and_go_on(txn, store);
    return store;
}

static void deleting_under_a_cursor_skips_nothing(void **state)
{
    (void)state;
    for (uint32_t form = 0; form < 3; form++) {
        allot_txn txn;
        Tick ticks[TICKS];
        Tick_cursor cursor;
        Tick tick;
        begin_ticks(&txn, ticks, 0);
        assert_ok(form == 2 ? Tick_all(&txn, &cursor)
                            : Tick_walk_by_time(&txn, (allot_direction)form, &cursor));
        uint32_t count = 0;
        for (; Tick_next(&txn, &cursor, &tick, NULL) == ALLOT_STORE_OK; count++) {
            assert_ok(Tick_delete(&txn, tick));
            add_tick(&txn, form == 0 ? 5000 : 0, 0); // Ahead, but not for this walk.
        }
        assert_int_equal(count, TICKS);
    }
}

static void moving_each_key_ahead_shows_each_object_once_even_in_nested_walks(void **state)
{
    (void)state;
    allot_txn txn;
    Tick ticks[TICKS];
    Tick_cursor outer;
    Tick_data data;
    Tick tick;
    uint32_t seen[TICKS] = {0};
    begin_ticks(&txn, ticks, 4 * TICKS);
    assert_ok(Tick_walk_by_time(&txn, ALLOT_ASCENDING, &outer));
    while (Tick_next(&txn, &outer, &tick, &data) == ALLOT_STORE_OK) {
        seen[data.value]++;
        assert_ok(Tick_set_time(&txn, tick, data.time + 7));
        Tick_cursor inner;
        uint32_t count = 0;
        assert_ok(Tick_walk_by_time(&txn, ALLOT_ASCENDING, &inner));
        for (const bool moves = data.value == 50;
             moves && Tick_next(&txn, &inner, &tick, &data) == ALLOT_STORE_OK; count++) {
            assert_ok(Tick_set_time(&txn, tick, data.time + 3));
        }
        assert_true(count == 0 || count == TICKS);
    }
    for (uint32_t i = 0; i < TICKS; i++) {
        assert_int_equal(seen[i], 1);
    }
}

static void walk_while_moving_others(allot_direction direction, uint32_t seed)
{
    allot_txn txn;
    Tick ticks[TICKS];
    Tick_cursor cursor;
    Tick_data data;
    uint32_t owed[TICKS];
    allot_store *const store = begin_ticks(&txn, ticks, 4 * TICKS);
    for (uint32_t i = 0; i < TICKS; i++) {
        owed[i] = 1;
    }
    assert_ok(Tick_walk_by_time(&txn, direction, &cursor));
    while (Tick_next(&txn, &cursor, NULL, &data) == ALLOT_STORE_OK) {
        assert_int_equal(owed[data.value]--, 1);
        for (uint32_t moves = 0; moves < 3; moves++) {
            const uint32_t other = random_below(&seed, TICKS);
            const uint32_t leap = 1 + random_below(&seed, 5);
            if (random_below(&seed, 20) == 0) {
                (void)Tick_delete(&txn, ticks[other]);
                owed[other] = 0;
            }
            (void)Tick_set_time(&txn, ticks[other],
                                direction == ALLOT_ASCENDING ? data.time + leap : data.time - leap);
        }
    }
    for (uint32_t i = 0; i < TICKS; i++) {
        assert_int_equal(owed[i], 0);
    }
    undo_and_go_on(&txn, store);
}

static void moving_any_keys_ahead_neither_skips_nor_repeats(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 6; seed++) {
        walk_while_moving_others((allot_direction)(seed % 2), seed);
    }
}

static void a_walk_of_one_hash_key_survives_changes_of_that_key(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 200, 400);
    for (uint32_t id = 0; id < 200; id++) {
        Item_data data = {.id = id, .shelf = (uint8_t)id, .name = "same"};
        assert_ok(Item_new(&txn, &data, NULL));
    }
    Item_cursor cursor;
    Item item;
    uint32_t count = 0;
    assert_ok(Item_match_by_name(&txn, "same", &cursor));
    for (; Item_next(&txn, &cursor, &item, NULL) == ALLOT_STORE_OK; count++) {
        assert_ok(Item_set_name(&txn, item, count % 2 == 0 ? "other" : "same"));
    }
    assert_int_equal(count, 200);
}

static void a_seek_starts_at_its_key_in_either_direction(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 0);
    Tick_cursor cursor;
    Tick_data data = {0};
    add_tick(&txn, 0, 0);
    add_tick(&txn, 20, 0);
    add_tick(&txn, UINT32_MAX, 0);
    assert_ok(Tick_seek_by_time(&txn, 21, ALLOT_ASCENDING, &cursor));
    assert_ok(Tick_next(&txn, &cursor, NULL, &data));
    assert_int_equal(data.time, UINT32_MAX);
    assert_ok(Tick_seek_by_time(&txn, 20, ALLOT_DESCENDING, &cursor));
    assert_ok(Tick_next(&txn, &cursor, NULL, &data));
    assert_int_equal(data.time, 20);
    assert_ok(Tick_next(&txn, &cursor, NULL, &data));
    assert_status(Tick_next(&txn, &cursor, NULL, &data), NOT_FOUND);
    assert_status(Tick_next(&txn, &cursor, NULL, &data), NOT_FOUND);
}

/// Such a class's leaves and records are fetched ahead of the walk.
static void a_range_of_a_large_class_is_whole_in_either_direction(void **state)
{
    (void)state;
    enum {
        FIRST = 8000,
        ALL = 9001
    };
    static uint64_t memory[SHOP_BYTES(0, 0, FIRST, 0) / 8 + 1];
    static uint64_t more[SHOP_TICK_BYTES(ALL - FIRST) / 8 + 1];
    for (uint32_t stride = 1; stride <= 4001; stride += 4000) {
        allot_store *const store = shop_open(memory, sizeof memory, 0, 0, FIRST, 0);
        allot_txn txn;
        assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
        assert_ok(Tick_add_memory(&txn, more, sizeof more));
        for (uint32_t i = 0; i < ALL; i++) {
            add_tick(&txn, i * stride % ALL, 0);
        }
        assert_ok(allot_txn_commit(&txn));
        assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
        for (uint32_t low = 0; low < ALL; low += 91) {
            const uint32_t high = low + low % 400 < ALL ? low + low % 400 : ALL - 1;
            const bool descends = low % 2 != 0;
            Tick_cursor cursor;
            Tick_data data;
            uint32_t count = 0;
            assert_ok(Tick_range_by_time(&txn, low, high, (allot_direction)descends, &cursor));
            for (; Tick_next(&txn, &cursor, NULL, &data) == ALLOT_STORE_OK; count++) {
                assert_int_equal(data.time, descends ? high - count : low + count);
            }
            assert_int_equal(count, high - low + 1);
        }
    }
}

int run_cursor_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(deleting_under_a_cursor_skips_nothing),
        PROMISE(moving_each_key_ahead_shows_each_object_once_even_in_nested_walks),
        PROMISE(moving_any_keys_ahead_neither_skips_nor_repeats),
        PROMISE(a_walk_of_one_hash_key_survives_changes_of_that_key),
        PROMISE(a_seek_starts_at_its_key_in_either_direction),
        PROMISE(a_range_of_a_large_class_is_whole_in_either_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
