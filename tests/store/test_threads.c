/// Runs under ThreadSanitizer, with guards.
#include "adapters/store/allot_store_posix.h"
#include "fixture.h"

#include <allot/guard.h>
#include <allot/heap.h>

#include <sched.h>
#include <stdatomic.h>

enum {
    TICKS = 50,
    WRITES = 300,
    WRITERS = 2,
    READERS = 4
};

typedef struct shared {
    allot_store *store;
    atomic_uint writers_left;
    atomic_uint mistakes;
} shared;

static void begin(shared *self, allot_txn *txn, allot_txn_mode mode)
{
    while (allot_txn_begin(txn, self->store, mode, NULL) == ALLOT_STORE_BUSY) {
        sched_yield();
    }
}

/// Replaces the oldest tick, and keeps the sum of the values, unless it then rolls back.
static void *write_ticks(void *context)
{
    shared *const self = context;
    for (uint32_t i = 0; i < WRITES; i++) {
        allot_txn txn;
        Tick_cursor cursor;
        Tick tick = Tick_null();
        Tick_data data = {0};
        begin(self, &txn, ALLOT_TXN_WRITE);
        self->mistakes += Tick_walk_by_time(&txn, ALLOT_ASCENDING, &cursor);
        self->mistakes += Tick_next(&txn, &cursor, &tick, &data);
        self->mistakes += Tick_delete(&txn, tick);
        if (i % 3 != 0) {
            data.time += TICKS;
            self->mistakes += Tick_new(&txn, &data, NULL);
            self->mistakes += allot_txn_commit(&txn);
        }
        allot_txn_rollback(&txn);
    }
    self->writers_left--;
    return NULL;
}

/// Readers overlap for as long as there are writers, who must get through all the same.
static void *read_ticks(void *context)
{
    shared *const self = context;
    while (self->writers_left != 0) {
        allot_txn txn;
        Tick_cursor cursor;
        Tick_data data;
        uint32_t sum = 0;
        begin(self, &txn, ALLOT_TXN_READ);
        self->mistakes += Tick_walk_by_time(&txn, ALLOT_DESCENDING, &cursor);
        while (Tick_next(&txn, &cursor, NULL, &data) == ALLOT_STORE_OK) {
            sum += data.value;
        }
        self->mistakes += sum != TICKS;
        self->mistakes += allot_txn_commit(&txn);
    }
    return NULL;
}

static void contend(allot_store *store)
{
    shared self = {.store = store, .writers_left = WRITERS};
    allot_txn txn;
    begin(&self, &txn, ALLOT_TXN_WRITE);
    for (uint32_t i = 0; i < TICKS; i++) {
        add_tick(&txn, i, 1);
    }
    assert_ok(allot_txn_commit(&txn));
    pthread_t threads[READERS + WRITERS];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(
            pthread_create(&threads[i], NULL, i < READERS ? read_ticks : write_ticks, &self), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(self.mistakes, 0);
    begin(&self, &txn, ALLOT_TXN_READ);
    assert_ok(Tick_find_by_time(&txn, TICKS - 1 + WRITERS * WRITES * 2 / 3, NULL));
    assert_ok(allot_txn_commit(&txn));
}

static allot_store *open_shared(allot_store_posix *mutexes)
{
    allot_store *const store = open_shop(TICKS, 1);
    assert_true(allot_store_share_posix(store, mutexes, READERS - 1));
    return store;
}

static void readers_see_only_whole_transactions_and_writers_get_through(void **state)
{
    (void)state;
    static allot_store_posix mutexes;
    contend(open_shared(&mutexes));
}

static void the_same_holds_without_mutexes(void **state)
{
    (void)state;
    contend(open_shop(TICKS, 1));
}

static uint32_t count_calls(void)
{
    static uint32_t calls = UINT32_MAX - 2;
    return calls++;
}

static void *read_then_write(void *store)
{
    static allot_store_status statuses[2];
    allot_txn txn;
    statuses[0] = allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL);
    allot_txn_rollback(&txn);
    statuses[1] = allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, &(allot_deadline){count_calls, 5});
    return statuses;
}

static void a_reader_admits_readers_and_a_writer_waits_until_its_deadline(void **state)
{
    (void)state;
    static allot_store_posix mutexes;
    allot_store *const store = open_shared(&mutexes);
    allot_txn txn;
    pthread_t thread;
    void *statuses = NULL;
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
    assert_int_equal(pthread_create(&thread, NULL, read_then_write, store), 0);
    pthread_join(thread, &statuses);
    assert_ok(((allot_store_status *)statuses)[0]);
    assert_status(((allot_store_status *)statuses)[1], LATE);
    assert_ok(allot_txn_commit(&txn));
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
    assert_ok(allot_txn_commit(&txn));
}

static void a_parent_that_fails_at_any_request_loses_nothing(void **state)
{
    (void)state;
    const allot_allocator heap = allot_heap_as_allocator(fenced_heap(1 << 16));
    const size_t used = allot_stats_of(heap).used_bytes;
    for (uint32_t nth = 1; nth <= 3; nth++) {
        assert_true(allot_fail_request(heap, nth, ALLOT_FAIL_ONCE));
        allot_store *const store = shop_create(heap, 1, 1, 1, 1);
        assert_true((store == NULL) == (nth == 1));
        allot_txn txn;
        if (allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL) == ALLOT_STORE_OK) {
            assert_int_equal(Item_grow(&txn, heap, 1), nth == 2 ? ALLOT_STORE_FULL : 0);
            assert_int_equal(Item_grow(&txn, heap, 1), nth == 3 ? ALLOT_STORE_FULL : 0);
            add_item(&txn, 1);
            add_item(&txn, 2);
            assert_status(Item_new(&txn, NULL, NULL), FULL);
            assert_ok(allot_txn_commit(&txn));
        }
        allot_store_release(store, heap);
        allot_empty_quarantine(heap);
        assert_int_equal(take_reports().shortages, 1);
        assert_int_equal(allot_stats_of(heap).used_bytes, used);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(readers_see_only_whole_transactions_and_writers_get_through),
        PROMISE(the_same_holds_without_mutexes),
        PROMISE(a_reader_admits_readers_and_a_writer_waits_until_its_deadline),
        PROMISE(a_parent_that_fails_at_any_request_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
