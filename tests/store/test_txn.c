#include "fixture.h"
#include "later.h"

static uint32_t now;

static uint32_t read_clock(void)
{
    return now;
}

static void use_outside_a_transaction_is_an_error(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 4, 4);
    Tick_cursor cursor;
    const Tick tick = add_tick(&txn, 1, 1);
    allot_txn copy = txn;
    assert_ok(Tick_walk_by_time(&txn, ALLOT_ASCENDING, &cursor));
    assert_ok(allot_txn_commit(&txn));
    assert_status(Tick_delete(&txn, tick), NO_TXN);
    assert_status(Tick_delete(&copy, tick), NO_TXN);
    assert_status(Tick_check(NULL, tick), NO_TXN);
    assert_status(Tick_check(&(allot_txn){0}, tick), NO_TXN);
    assert_status(Tick_next(&txn, &cursor, NULL, NULL), NO_TXN);
    assert_status(allot_txn_commit(&txn), NO_TXN);
    allot_txn_rollback(&txn);
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
    assert_status(Tick_next(&txn, &cursor, NULL, NULL), STALE);
    assert_ok(Tick_check(&txn, tick));
}

static void a_reader_cannot_write(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 4, 4);
    const Tick tick = add_tick(&txn, 1, 1);
    assert_ok(allot_txn_commit(&txn));
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
    assert_status(Tick_new(&txn, NULL, NULL), READ_ONLY);
    assert_status(Tick_set_value(&txn, tick, 2), READ_ONLY);
    assert_status(Tick_delete(&txn, tick), READ_ONLY);
    assert_status(allot_store_delete_all(&txn), READ_ONLY);
    assert_status(Tick_add_memory(&txn, fenced_memory(4096), 4096), READ_ONLY);
}

static void a_class_of_another_schema_is_refused(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    assert_status(Note_new(&txn, NULL, NULL), WRONG_STORE);
}

static void without_mutexes_a_refused_writer_is_next(void **state)
{
    (void)state;
    allot_store *const store = open_shop(1, 1);
    allot_txn readers[3];
    allot_txn writer;
    assert_ok(allot_txn_begin(&readers[0], store, ALLOT_TXN_READ, NULL));
    assert_ok(allot_txn_begin(&readers[1], store, ALLOT_TXN_READ, NULL));
    assert_status(allot_txn_begin(&writer, store, ALLOT_TXN_WRITE, NULL), BUSY);
    assert_ok(allot_txn_commit(&readers[0]));
    assert_ok(allot_txn_commit(&readers[1]));
    assert_status(allot_txn_begin(&readers[2], store, ALLOT_TXN_READ, NULL), BUSY);
    assert_ok(allot_txn_begin(&writer, store, ALLOT_TXN_WRITE, NULL));
    assert_status(allot_txn_begin(&readers[2], store, ALLOT_TXN_WRITE, NULL), BUSY);
    assert_status(allot_txn_begin(&readers[2], store, ALLOT_TXN_READ, NULL), BUSY);
    assert_ok(allot_txn_commit(&writer));
    assert_ok(allot_txn_begin(&readers[0], store, ALLOT_TXN_READ, NULL));
    assert_status(allot_txn_begin(&writer, store, ALLOT_TXN_WRITE, NULL), BUSY);
    allot_store_withdraw(store);
    assert_ok(allot_txn_begin(&readers[1], store, ALLOT_TXN_READ, NULL));
}

static void a_late_transaction_is_rolled_back_even_as_the_clock_wraps(void **state)
{
    (void)state;
    allot_store *const store = open_shop(4, 4);
    const allot_deadline deadline = {read_clock, 10};
    for (uint32_t at_commit = 0; at_commit < 2; at_commit++) {
        allot_txn txn;
        now = UINT32_MAX - 3;
        assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, &deadline));
        now += 10;
        const Tick tick = add_tick(&txn, 1, 1);
        now++;
        assert_status(at_commit ? allot_txn_commit(&txn) : Tick_check(&txn, tick), LATE);
        assert_status(allot_txn_commit(&txn), LATE);
        assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
        assert_status(Tick_check(&txn, tick), STALE);
        assert_ok(allot_txn_commit(&txn));
    }
}

static void a_deadline_ends_a_readers_walk(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 4, 4);
    Tick_cursor cursor;
    add_tick(&txn, 1, 1);
    add_tick(&txn, 2, 2);
    assert_ok(allot_txn_commit(&txn));
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, &(allot_deadline){read_clock, 0}));
    assert_ok(Tick_walk_by_time(&txn, ALLOT_ASCENDING, &cursor));
    assert_ok(Tick_next(&txn, &cursor, NULL, NULL));
    now++;
    assert_status(Tick_next(&txn, &cursor, NULL, NULL), LATE);
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
}

static bool read_slowly(void *context, uint8_t *block)
{
    now++;
    return read_tape(context, block);
}

static void a_deadline_ends_a_slow_load(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    static tape saved;
    add_item(&txn, 1);
    save_tape(&txn, &saved);
    allot_store *const store = open_shop(4, 4);
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, &(allot_deadline){read_clock, 0}));
    assert_status(allot_store_load(&txn, read_slowly, &saved, NULL), LATE);
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
    assert_status(Item_find_by_id(&txn, 1, NULL), NOT_FOUND);
}

static uint32_t longest_wait;

static allot_store_status wait_in_vain(allot_mutexes *self, uint32_t number, uint32_t wait)
{
    (void)self;
    (void)number;
    now += wait;
    longest_wait = wait > longest_wait ? wait : longest_wait;
    return ALLOT_STORE_LATE;
}

static void a_wait_keeps_its_place_for_a_quarter_of_its_deadline_and_ends_on_time(void **state)
{
    (void)state;
    allot_store *const store = open_shop(1, 1);
    allot_mutexes taken = {.take = wait_in_vain, .readers = 1};
    assert_true(allot_store_share(store, &taken));
    for (uint32_t ticks = 0; ticks < 300; ticks++) {
        allot_txn txn;
        const uint32_t start = now;
        longest_wait = 0;
        assert_status(
            allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, &(allot_deadline){read_clock, ticks}),
            LATE);
        assert_int_equal(now - start, ticks + 1);
        assert_true(longest_wait >= ticks / 4);
    }
}

int run_txn_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(use_outside_a_transaction_is_an_error),
        PROMISE(a_reader_cannot_write),
        PROMISE(a_class_of_another_schema_is_refused),
        PROMISE(without_mutexes_a_refused_writer_is_next),
        PROMISE(a_late_transaction_is_rolled_back_even_as_the_clock_wraps),
        PROMISE(a_deadline_ends_a_readers_walk),
        PROMISE(a_deadline_ends_a_slow_load),
        PROMISE(a_wait_keeps_its_place_for_a_quarter_of_its_deadline_and_ends_on_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
