#include "fixture.h"

#include <stdio.h>
#include <string.h>

allot_store *open_shop(uint32_t count, uint32_t changes)
{
    const size_t bytes = (size_t)SHOP_BYTES(count, count, count, changes);
    allot_store *const store = shop_open(fenced_memory((size_t)ALLOT_ROUND_UP(bytes, 8U)), bytes,
                                         count, count, count, changes);
    assert_non_null(store);
    return store;
}

allot_store *begin_shop(allot_txn *txn, uint32_t count, uint32_t changes)
{
    allot_store *const store = open_shop(count, changes);
    assert_ok(allot_txn_begin(txn, store, ALLOT_TXN_WRITE, NULL));
    return store;
}

void commit_and_go_on(allot_txn *txn, allot_store *store)
{
    assert_ok(allot_store_check(txn));
    assert_ok(allot_txn_commit(txn));
    assert_ok(allot_txn_begin(txn, store, ALLOT_TXN_WRITE, NULL));
}

void undo_and_go_on(allot_txn *txn, allot_store *store)
{
    allot_txn_rollback(txn);
    assert_ok(allot_txn_begin(txn, store, ALLOT_TXN_WRITE, NULL));
    assert_ok(allot_store_check(txn));
}

Item_data item_numbered(uint32_t id)
{
    Item_data data = {.id = id, .stock = (int64_t)id * 10, .price = (float)id};
    snprintf(data.name, sizeof data.name, "%u", (unsigned)id);
    return data;
}

Item add_item(allot_txn *txn, uint32_t id)
{
    const Item_data data = item_numbered(id);
    Item item = Item_null();
    assert_ok(Item_new(txn, &data, &item));
    return item;
}

Tick add_tick(allot_txn *txn, uint32_t time, uint32_t value)
{
    Tick tick = Tick_null();
    assert_ok(Tick_new(txn, &(Tick_data){time, value}, &tick));
    return tick;
}

bool write_tape(void *context, const uint8_t *block)
{
    tape *const self = context;
    if (self->length == sizeof self->bytes) {
        return false;
    }
    memcpy(self->bytes + self->length, block, ALLOT_SNAPSHOT_BLOCK_BYTES);
    self->length += ALLOT_SNAPSHOT_BLOCK_BYTES;
    return true;
}

bool read_tape(void *context, uint8_t *block)
{
    tape *const self = context;
    if (self->length - self->at < ALLOT_SNAPSHOT_BLOCK_BYTES) {
        return false;
    }
    memcpy(block, self->bytes + self->at, ALLOT_SNAPSHOT_BLOCK_BYTES);
    self->at += ALLOT_SNAPSHOT_BLOCK_BYTES;
    return true;
}

void save_tape(allot_txn *txn, tape *to)
{
    to->length = 0;
    assert_ok(allot_store_save(txn, 300, write_tape, to));
}

allot_store_status load_tape(allot_txn *txn, tape *from, allot_snapshot_info *info)
{
    from->at = 0;
    return allot_store_load(txn, read_tape, from, info);
}
