#include "slots.h"

typedef struct place {
    unsigned slot;
    size_t offset;
} place;

static bool read_block(void *context, uint8_t *block)
{
    place *const at = context;
    const size_t offset = at->offset;
    at->offset += ALLOT_SNAPSHOT_BLOCK_BYTES;
    return at->offset <= FLASH_SLOT_BYTES && flash_read(at->slot, offset, block);
}

static bool write_block(void *context, const uint8_t *block)
{
    place *const at = context;
    const size_t offset = at->offset;
    at->offset += ALLOT_SNAPSHOT_BLOCK_BYTES;
    return at->offset <= FLASH_SLOT_BYTES && flash_program(at->slot, offset, block);
}

/// Returns the highest sequence number of a whole snapshot and sets `*newest`, or returns 0.
static uint64_t find_newest(unsigned *newest)
{
    uint64_t highest = 0;
    for (unsigned slot = 0; slot < 2; slot++) {
        allot_snapshot_info info;
        if (allot_snapshot_check(read_block, &(place){slot, 0}, &info) != ALLOT_STORE_DAMAGED &&
            info.sequence > highest) {
            highest = info.sequence;
            *newest = slot;
        }
    }
    return highest;
}

allot_store_status slots_save(allot_store *store)
{
    unsigned newest = 1;
    const uint64_t sequence = find_newest(&newest) + 1;
    if (!flash_erase(1 - newest)) {
        return ALLOT_STORE_WRITE_FAILED;
    }
    allot_txn txn;
    allot_store_status status = allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL);
    if (status == ALLOT_STORE_OK) {
        status = allot_store_save(&txn, sequence, write_block, &(place){1 - newest, 0});
    }
    allot_txn_rollback(&txn);
    if (status == ALLOT_STORE_OK && find_newest(&newest) != sequence) {
        return ALLOT_STORE_WRITE_FAILED; // Worn flash can fail without saying so.
    }
    return status;
}

allot_store_status slots_load(allot_store *store, allot_snapshot_info *info)
{
    unsigned newest = 0;
    if (find_newest(&newest) == 0) {
        return ALLOT_STORE_NOT_FOUND;
    }
    allot_txn txn;
    allot_store_status status = allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL);
    if (status == ALLOT_STORE_OK) {
        status = allot_store_load(&txn, read_block, &(place){newest, 0}, info);
    }
    if (status == ALLOT_STORE_OK) {
        return allot_txn_commit(&txn);
    }
    allot_txn_rollback(&txn);
    return status;
}
