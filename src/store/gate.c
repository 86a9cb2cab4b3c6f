/// Transactions that wait. Everyone passes through the first mutex, the door. A reader takes one of
/// the others, a seat, and lets go of the door. A writer keeps the door, and waits at each seat
/// until it is empty. So whoever waits does so on a mutex whose holder is the one in the way, and
/// inherits priority.
#include "store/gate.h"

enum {
    STORE_DOOR = 0
};

ALLOT_FUNCTION bool allot_store_share(allot_store *store, allot_mutexes *mutexes)
{
    if (store == NULL || mutexes == NULL || mutexes->readers - 1U >= ALLOT_STORE_MAX_READERS) {
        return false;
    }
    store->mutexes = mutexes;
    return true;
}

ALLOT_FUNCTION void allot_store_withdraw(allot_store *store)
{
    const allot_lock_key key = allot_lock_enter(&store->lock);
    store->is_claimed = false;
    allot_lock_leave(&store->lock, key);
}

/// A wait that ends loses its place in the door's queue, so in the first half of the deadline each
/// is as long as all before it. Seats have no queue: only the door's holder waits for one.
ALLOT_STEP allot_store_status store_await(const allot_txn *txn, uint32_t mutex)
{
    allot_mutexes *const mutexes = txn->store->mutexes;
    uint32_t patience = txn->deadline.clock == NULL ? ALLOT_WAIT_FOREVER : 1U;
    for (uint32_t waited = 0;;) {
        const allot_store_status status = mutexes->take(mutexes, mutex, patience);
        if (status != ALLOT_STORE_LATE) {
            return status;
        }
        const uint32_t spent = store_ticks_spent(txn);
        if (spent > txn->deadline.ticks) {
            return status;
        }
        waited += waited < ALLOT_WAIT_LONGEST / 2U ? patience : 0U;
        patience = mutex == STORE_DOOR && spent < txn->deadline.ticks / 2U ? waited : 1U;
    }
}

ALLOT_STEP allot_store_status store_empty_seats(const allot_txn *txn)
{
    allot_store *const store = txn->store;
    for (; store->readers != 0; store->readers &= store->readers - 1U) {
        const uint32_t seat = trailing_zeros(store->readers) + 1U;
        const allot_store_status status = store_await(txn, seat);
        if (status != ALLOT_STORE_OK) {
            return status;
        }
        store->mutexes->give(store->mutexes, seat);
    }
    return ALLOT_STORE_OK;
}

ALLOT_STEP allot_store_status store_take_seat(allot_txn *txn)
{
    allot_store *const store = txn->store;
    allot_mutexes *const mutexes = store->mutexes;
    allot_store_status status = ALLOT_STORE_LATE;
    uint32_t seat = 0;
    while (status == ALLOT_STORE_LATE && seat < mutexes->readers) {
        status = mutexes->take(mutexes, ++seat, ALLOT_WAIT_NEVER);
    }
    if (status == ALLOT_STORE_LATE) {
        seat = store->next_seat < mutexes->readers ? store->next_seat + 1U : 1U;
        store->next_seat = seat;
        status = store_await(txn, seat);
    }
    store->readers |= 1U << ((seat - 1U) % ALLOT_STORE_MAX_READERS);
    txn->mutex = (uint8_t)seat;
    return status;
}

ALLOT_FUNCTION allot_store_status allot_store_wait_to_enter(allot_txn *txn)
{
    allot_store_status status = store_await(txn, STORE_DOOR);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    txn->number = ++txn->store->transactions;
    txn->mutex = STORE_DOOR;
    status = txn->writes ? store_empty_seats(txn) : store_take_seat(txn);
    if (status != ALLOT_STORE_OK || !txn->writes) {
        txn->store->mutexes->give(txn->store->mutexes, STORE_DOOR);
    }
    return status;
}
