#include "store/gate.h"

ALLOT_FUNCTION allot_store_status allot_txn_begin(allot_txn *txn, allot_store *store,
                                                  allot_txn_mode mode,
                                                  const allot_deadline *deadline)
{
    if (txn == NULL) {
        return ALLOT_STORE_NO_TXN;
    }
    *txn = (allot_txn){.store = store, .writes = mode == ALLOT_TXN_WRITE};
    if (store == NULL || (deadline != NULL && deadline->clock == NULL)) {
        return ALLOT_STORE_BAD_VALUE;
    }
    if (deadline != NULL) {
        txn->deadline = *deadline;
        txn->began_at = deadline->clock();
    }
    const allot_store_status status = store_enter(txn);
    if (status == ALLOT_STORE_OK) {
        txn->self = txn;
        txn->quick = deadline == NULL ? txn : NULL;
    }
    return status;
}

ALLOT_STEP void store_close(allot_txn *txn)
{
    txn->self = NULL;
    txn->quick = NULL;
    store_leave(txn);
}

ALLOT_FUNCTION void allot_txn_rollback(allot_txn *txn)
{
    if (txn == NULL || txn->self != txn) {
        return;
    }
    if (txn->writes) {
        allot_store_undo(txn->store);
    }
    store_close(txn);
}

ALLOT_FUNCTION allot_store_status allot_txn_commit(allot_txn *txn)
{
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    if (txn->writes) {
        allot_store_keep(txn->store);
    }
    store_close(txn);
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION allot_store_status allot_store_admit(allot_txn *txn, const allot_class *type,
                                                    allot_txn_mode mode)
{
    if (txn == NULL || txn->self != txn) {
        return txn != NULL && txn->was_late ? ALLOT_STORE_LATE : ALLOT_STORE_NO_TXN;
    }
    if (store_is_late(txn)) {
        store_end_as_late(txn);
        return ALLOT_STORE_LATE;
    }
    if (type != NULL && type->schema != txn->store->schema) {
        return ALLOT_STORE_WRONG_STORE;
    }
    return mode == ALLOT_TXN_WRITE && !txn->writes ? ALLOT_STORE_READ_ONLY : ALLOT_STORE_OK;
}
