#include "records.h"
#include "store_bench.h"
#include "support/support.h"

static void *memory;
static allot_store *store;

static void require(allot_store_status status)
{
    if (status != ALLOT_STORE_OK) {
        errx(EXIT_BROKEN, "Allot failed with status %d", (int)status);
    }
}

static void open_store(uint32_t records, uint32_t batch_rows)
{
    const size_t bytes = RECORDS_BYTES(records, batch_rows);
    memory = must_calloc(1, bytes);
    store = records_open(memory, bytes, records, batch_rows);
}

static void close_store(void)
{
    free(memory);
}

static uint64_t scan(allot_txn *txn, operation what, uint32_t from)
{
    Record_cursor cursor;
    Record_data data;
    uint64_t sum = 0;
    require(Record_range_by_time(txn, from, from + SCAN_ROWS - 1, ALLOT_ASCENDING, &cursor));
    while (Record_next(txn, &cursor, NULL, &data) == ALLOT_STORE_OK) {
        sum += what == SCAN_KEYS ? (uint64_t)data.id + data.time : data.value;
    }
    return sum;
}

static uint64_t apply(allot_txn *txn, operation what, row at, uint32_t records)
{
    if (what == INSERT) {
        require(Record_new(txn, &(Record_data){at.id, at.time, at.id, 0}, NULL));
        return 1;
    }
    if (what == SCAN_KEYS || what == SCAN_RECORDS) {
        return scan(txn, what, at.time);
    }
    Record record;
    uint32_t value = 1;
    require(Record_find_by_id(txn, at.id, &record));
    if (what == FIND) {
        require(Record_get_value(txn, record, &value));
    } else if (what == UPDATE_VALUE) {
        require(Record_set_value(txn, record, at.time));
    } else if (what == UPDATE_KEY) {
        require(Record_set_time(txn, record, at.time + records));
    } else {
        require(Record_delete(txn, record));
    }
    return value;
}

static uint64_t run(operation what, const batch *work)
{
    allot_txn txn;
    uint64_t sum = 0;
    require(allot_txn_begin(&txn, store, is_write(what) ? ALLOT_TXN_WRITE : ALLOT_TXN_READ, NULL));
    for (uint32_t i = 0; i < work->count; i++) {
        sum += apply(&txn, what, work->rows[i], work->records);
    }
    require(allot_txn_commit(&txn));
    return sum;
}

const engine allot_engine = {"Allot", open_store, close_store, run};
