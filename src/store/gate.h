/// Many readers or one writer. Without mutexes, whoever cannot enter is refused.
#ifndef ALLOT_STORE_GATE_H
#define ALLOT_STORE_GATE_H

#include "store/txn.h"

allot_store_status allot_store_wait_to_enter(allot_txn *txn);

/// Takes the transaction's turn, and numbers it.
ALLOT_STEP allot_store_status store_enter(allot_txn *txn)
{
    allot_store *const store = txn->store;
    if (store->mutexes != NULL) {
        return allot_store_wait_to_enter(txn);
    }
    const allot_lock_key key = allot_lock_enter(&store->lock);
    const bool is_free =
        !store->has_writer && (txn->writes ? store->readers == 0 : !store->is_claimed);
    if (txn->writes) {
        // A writer that another writer keeps out has no quarrel with readers.
        store->is_claimed = store->readers != 0;
        store->has_writer = store->has_writer || is_free;
    } else {
        store->readers += is_free ? 1U : 0U;
    }
    txn->number = ++store->transactions;
    allot_lock_leave(&store->lock, key);
    return is_free ? ALLOT_STORE_OK : ALLOT_STORE_BUSY;
}

ALLOT_STEP void store_leave(const allot_txn *txn)
{
    allot_store *const store = txn->store;
    if (store->mutexes != NULL) {
        store->mutexes->give(store->mutexes, txn->mutex);
        return;
    }
    const allot_lock_key key = allot_lock_enter(&store->lock);
    if (txn->writes) {
        store->has_writer = false;
    } else {
        store->readers--;
    }
    allot_lock_leave(&store->lock, key);
}

#endif
