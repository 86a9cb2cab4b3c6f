/// What the store's tests share. Their schema is shop.schema.
#ifndef ALLOT_TESTS_STORE_FIXTURE_H
#define ALLOT_TESTS_STORE_FIXTURE_H

#include "shop.h"
#include "support/testing.h"

#define assert_ok(call) assert_int_equal(call, ALLOT_STORE_OK)
#define assert_status(call, name) assert_int_equal(call, ALLOT_STORE_##name)

/// With room for `count` of each class, in exactly enough fenced memory.
allot_store *open_shop(uint32_t count, uint32_t changes);

/// The same, with a write transaction begun.
allot_store *begin_shop(allot_txn *txn, uint32_t count, uint32_t changes);

/// Verifies the store and commits, or rolls back and verifies. Then begins a write transaction.
void commit_and_go_on(allot_txn *txn, allot_store *store);
void undo_and_go_on(allot_txn *txn, allot_store *store);

/// An item all of whose keys follow from `id`.
Item_data item_numbered(uint32_t id);
Item add_item(allot_txn *txn, uint32_t id);
Tick add_tick(allot_txn *txn, uint32_t time, uint32_t value);

/// A snapshot in memory.
typedef struct tape {
    size_t length;
    size_t at;
    uint8_t bytes[1 << 14];
} tape;

bool write_tape(void *context, const uint8_t *block);
bool read_tape(void *context, uint8_t *block);
void save_tape(allot_txn *txn, tape *to);
allot_store_status load_tape(allot_txn *txn, tape *from, allot_snapshot_info *info);

int run_object_tests(void);
int run_number_tests(void);
int run_txn_tests(void);
int run_cursor_tests(void);
int run_memory_tests(void);
int run_snapshot_tests(void);
int run_freertos_tests(void);

#endif
