/// What each call does before it touches the store.
#ifndef ALLOT_STORE_TXN_H
#define ALLOT_STORE_TXN_H

#include "store/layout.h"

/// Whether `txn` is open and on time, and allows `mode` on `type`, which may be NULL.
ALLOT_FUNCTION allot_store_status allot_store_admit(allot_txn *txn, const allot_class *type,
                                                    allot_txn_mode mode);

ALLOT_INLINE allot_store_status store_admit(allot_txn *txn, const allot_class *type,
                                            allot_txn_mode mode)
{
    if (!ALLOT_FOR_SIZE &&
        ALLOT_LIKELY(txn != NULL && txn->quick == txn && (mode == ALLOT_TXN_READ || txn->writes) &&
                     (type == NULL || type->schema == txn->store->schema))) {
        return ALLOT_STORE_OK;
    }
    const allot_store_status status = allot_store_admit(txn, type, mode);
    return txn == NULL ? ALLOT_STORE_NO_TXN : status; // As it said, but where analysers see it.
}

ALLOT_INLINE allot_table *store_table_of(const allot_txn *txn, const allot_class *type)
{
    return &txn->store->tables[type->number];
}

ALLOT_INLINE bool store_is_late(const allot_txn *txn)
{
    return txn->deadline.clock != NULL &&
           txn->deadline.clock() - txn->began_at > txn->deadline.ticks;
}

/// Waits for the transaction's turn, and numbers it.
ALLOT_FUNCTION allot_store_status allot_store_enter(allot_txn *txn);
ALLOT_FUNCTION void allot_store_leave(const allot_txn *txn);

/// Make the writer's changes final, or undo them.
ALLOT_FUNCTION void allot_store_keep(allot_store *store);
ALLOT_FUNCTION void allot_store_undo(allot_store *store);

#endif
