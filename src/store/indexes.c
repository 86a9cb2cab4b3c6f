#include "store/indexes.h"
#include "store/txn.h"

ALLOT_STEP void store_refile(allot_table *table, uint32_t slot, uint32_t indexes, bool adds)
{
    store_record *const record = store_record_at(table, slot);
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        if ((indexes >> i & 1U) == 0) {
            continue;
        }
        store_probe probe;
        store_aim(&probe, table, i);
        store_take_key(&probe, store_data_of(record), NULL);
        if (store_is_tree(probe.index)) {
            (adds ? allot_store_tree_insert : allot_store_tree_remove)(&probe, slot);
        } else if (adds) {
            store_hash_insert(&probe, slot, record);
        } else {
            store_hash_remove(&probe, record);
        }
    }
}

ALLOT_FUNCTION void allot_store_index(allot_table *table, uint32_t slot, uint32_t indexes)
{
    store_refile(table, slot, indexes, true);
}

ALLOT_FUNCTION void allot_store_unindex(allot_table *table, uint32_t slot, uint32_t indexes)
{
    store_refile(table, slot, indexes, false);
}

ALLOT_FUNCTION const allot_index *allot_store_clash(allot_table *table, const uint8_t *data)
{
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        store_probe probe;
        store_aim(&probe, table, i);
        if (probe.index->is_unique) {
            store_take_key(&probe, data, NULL);
            if (store_look_up(&probe) != STORE_NONE) {
                return probe.index;
            }
        }
    }
    return NULL;
}

ALLOT_FUNCTION allot_store_status allot_store_find(allot_txn *txn, const allot_class *type,
                                                   uint32_t index, allot_key key,
                                                   allot_handle *found)
{
    allot_store_status status = store_admit(txn, type, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    store_probe probe;
    store_aim(&probe, store_table_of(txn, type), index);
    status = store_take_values(txn->store, &probe, key);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    const uint32_t slot = store_look_up(&probe);
    if (slot == STORE_NONE) {
        return ALLOT_STORE_NOT_FOUND;
    }
    store_name_object(probe.table, slot, store_record_at(probe.table, slot), found);
    return ALLOT_STORE_OK;
}
