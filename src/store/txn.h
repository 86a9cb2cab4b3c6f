/// What each call does before it touches the store.
#ifndef ALLOT_STORE_TXN_H
#define ALLOT_STORE_TXN_H

#include "store/layout.h"

/// Whether `txn` is open and on time, and allows `mode` on `type`, which may be NULL.
allot_store_status allot_store_admit(allot_txn *txn, const allot_class *type, allot_txn_mode mode);

ALLOT_INLINE bool store_is_quick(const allot_txn *txn, allot_txn_mode mode)
{
    return !ALLOT_FOR_SIZE && ALLOT_LIKELY(txn != NULL) && ALLOT_LIKELY(txn->quick == txn) &&
           ALLOT_LIKELY(mode == ALLOT_TXN_READ || txn->writes);
}

ALLOT_INLINE bool store_is_quick_on(const allot_txn *txn, const allot_class *type,
                                    allot_txn_mode mode)
{
    return store_is_quick(txn, mode) && ALLOT_LIKELY(type->schema == txn->store->schema);
}

ALLOT_INLINE allot_store_status store_admit_slowly(allot_txn *txn, const allot_class *type,
                                                   allot_txn_mode mode)
{
    const allot_store_status status = allot_store_admit(txn, type, mode);
    // As it said, but where analysers see it.
    return !ALLOT_FOR_SIZE && txn == NULL ? ALLOT_STORE_NO_TXN : status;
}

/// For a call on the whole store.
ALLOT_INLINE allot_store_status store_admit_any(allot_txn *txn, allot_txn_mode mode)
{
    return store_is_quick(txn, mode) ? ALLOT_STORE_OK : store_admit_slowly(txn, NULL, mode);
}

ALLOT_INLINE allot_store_status store_admit(allot_txn *txn, const allot_class *type,
                                            allot_txn_mode mode)
{
    return store_is_quick_on(txn, type, mode) ? ALLOT_STORE_OK
                                              : store_admit_slowly(txn, type, mode);
}

ALLOT_STEP allot_table *store_table_of(const allot_txn *txn, const allot_class *type)
{
    // Through an integer, or GCC works the address out afresh for each member.
    return pointer_to((uintptr_t)txn->store->tables + type->number * sizeof(allot_table));
}

/// 0 without a deadline.
ALLOT_STEP uint32_t store_ticks_spent(const allot_txn *txn)
{
    return txn->deadline.clock == NULL ? 0U : txn->deadline.clock() - txn->began_at;
}

ALLOT_STEP bool store_is_late(const allot_txn *txn)
{
    return store_ticks_spent(txn) > txn->deadline.ticks;
}

/// Rolls `txn` back, and has later calls on it say why.
ALLOT_INLINE void store_end_as_late(allot_txn *txn)
{
    allot_txn_rollback(txn);
    txn->was_late = true;
}

/// Make the writer's changes final, or undo them.
void allot_store_keep(allot_store *store);
void allot_store_undo(allot_store *store);

#endif
