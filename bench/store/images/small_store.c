#include "small_store.h"

#include "records.h"

RECORDS_DEFINE(small, SMALL_STORE_RECORDS, SMALL_STORE_CHANGES);

static allot_store *store;

void small_store_open(void)
{
    store = small_init();
}

static uint32_t finish(allot_txn *txn, allot_store_status status)
{
    const allot_store_status committed = allot_txn_commit(txn);
    return status == ALLOT_STORE_OK ? committed : status;
}

uint32_t small_store_insert(uint32_t id)
{
    allot_txn txn;
    (void)allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL);
    return finish(&txn, Record_new(&txn, &(Record_data){.id = id, .time = id % 101}, NULL));
}

uint32_t small_store_find(uint32_t id)
{
    allot_txn txn;
    (void)allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL);
    return finish(&txn, Record_find_by_id(&txn, id, NULL));
}

uint32_t small_store_delete(uint32_t id)
{
    allot_txn txn;
    Record record = Record_null();
    (void)allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL);
    (void)Record_find_by_id(&txn, id, &record);
    return finish(&txn, Record_delete(&txn, record));
}

uint32_t small_store_stack_bytes(void)
{
    // The emulated stack starts as zeros, and each call starts at its top.
    const volatile uint32_t *const top = __builtin_dwarf_cfa();
    uint32_t words = 1024;
    while (*(top - words) == 0) {
        words--;
    }
    return words * 4;
}
