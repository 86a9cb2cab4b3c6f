/// How much room there is, and more of it.
#include "store/memory.h"
#include "store/txn.h"

ALLOT_FUNCTION allot_store_status allot_store_measure(allot_txn *txn, const allot_class *type,
                                                      allot_store_space *space)
{
    const allot_store_status status = store_admit(txn, type, ALLOT_TXN_READ);
    if (status == ALLOT_STORE_OK) {
        const allot_table *const table = store_table_of(txn, type);
        space->objects = table->now.count;
        space->room = table->capacity - table->now.count;
        space->changes = txn->store->max_changes - txn->store->changes;
    }
    return status;
}

/// `total` plus `count` times `bytes`, or SIZE_MAX if no buffer may be so large.
ALLOT_STEP size_t store_add_up(size_t total, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    return product > ALLOT_STORE_MAX_BYTES || total > ALLOT_STORE_MAX_BYTES - product
               ? SIZE_MAX
               : total + product;
}

ALLOT_STEP uint32_t store_added_nodes(const allot_table *table, uint32_t count)
{
    return count_ones(table->trees) * ALLOT_STORE_ADDED_NODES(count);
}

ALLOT_FUNCTION size_t allot_store_added_bytes(const allot_table *table, uint32_t count)
{
    return store_add_up(store_add_up(sizeof(store_extent), count, table->record_bytes),
                        store_added_nodes(table, count), sizeof(store_node));
}

ALLOT_FUNCTION store_extent *allot_store_open_end(allot_table *table, uint32_t count,
                                                  const store_extent *extent)
{
    store_extent *last = &table->first;
    uint32_t additions = 0;
    for (; last != extent && last->next != NULL; last = last->next) {
        additions++;
    }
    const bool is_refused = count == 0 || last == extent ||
                            additions == ALLOT_STORE_MAX_ADDITIONS ||
                            count > ALLOT_STORE_MAX_OBJECTS - table->capacity;
    return is_refused ? NULL : last;
}

ALLOT_FUNCTION void allot_store_extend(allot_table *table, store_extent *last, store_extent *extent,
                                       uint32_t count)
{
    *extent = (store_extent){
        .records = (uint8_t *)(extent + 1),
        .slot_count = count,
        .node_count = store_added_nodes(table, count),
    };
    extent->nodes = (void *)store_record_in(table, extent, count);
    last->next = extent;
    table->capacity += count;
}

ALLOT_FUNCTION allot_store_status allot_store_add_memory(allot_txn *txn, const allot_class *type,
                                                         void *memory, size_t bytes)
{
    const allot_store_status status = store_admit(txn, type, ALLOT_TXN_WRITE);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_table *const table = store_table_of(txn, type);
    store_extent *const extent = store_align(memory, &bytes);
    uint32_t count = 0;
    for (uint32_t more = ALLOT_STORE_MAX_OBJECTS; more != 0; more >>= 1) {
        count += allot_store_added_bytes(table, count + more) <= bytes ? more : 0U;
    }
    store_extent *const last = allot_store_open_end(table, count, extent);
    if (last == NULL) {
        return ALLOT_STORE_BAD_VALUE;
    }
    allot_store_extend(table, last, extent, count);
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION allot_store_status allot_store_move_undo(allot_txn *txn, void *memory, size_t bytes)
{
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_WRITE);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_store *const store = txn->store;
    uint8_t *const undo = store_align(memory, &bytes);
    const uint32_t changes = (uint32_t)bytes / store->image_bytes;
    if (changes <= store->max_changes) {
        return ALLOT_STORE_BAD_VALUE;
    }
    ALLOT_MEMMOVE(undo, store->undo, (size_t)store->changes * store->image_bytes);
    store->undo = undo;
    store->max_changes = changes;
    return ALLOT_STORE_OK;
}
