#include "store/indexes.h"
#include "store/txn.h"

STORE_DETOUR uint32_t *store_link_for(const store_probe *probe)
{
    return store_hash_seek(probe);
}

ALLOT_FUNCTION uint32_t *allot_store_seek_number(allot_table *table, uint32_t index,
                                                 const uint8_t *value)
{
    const uint32_t bytes = table->type->indexes[index].number_bytes;
    if (bytes == 8) {
        return store_hash_seek_sized(table, index, value, 8);
    }
    return store_hash_seek_sized(table, index, value, bytes == 2 ? 2U : 1U);
}

ALLOT_INLINE void store_refile_in_tree(store_probe *probe, uint32_t index, uint32_t slot, bool adds)
{
    if (ALLOT_FOR_SIZE || !adds || !store_append(probe, index, slot)) {
        (adds ? allot_store_tree_insert : allot_store_tree_remove)(probe, slot);
    }
}

ALLOT_STEP void store_refile(allot_table *table, uint32_t slot, uint32_t indexes, bool adds)
{
    store_record *const record = store_record_at(table, slot);
    const uint8_t *const data = store_data_of(record);
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        const allot_index *const index = &table->type->indexes[i];
        if ((indexes >> i & 1U) == 0) {
            continue;
        }
        uint32_t *link = NULL;
        if (store_hashes_numbers(index)) {
            link = store_hash_seek_number(table, i, data + index->offset);
        } else {
            store_probe probe;
            store_aim_at(&probe, table, i, data);
            if (store_is_tree(index)) {
                store_refile_in_tree(&probe, i, slot, adds);
                continue;
            }
            link = store_link_for(&probe);
        }
        if (adds) {
            store_hash_insert(&table->roots[i], link, slot, record);
        } else {
            store_hash_remove(table, &table->roots[i], link, record);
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

ALLOT_FUNCTION uint32_t allot_store_look_up(store_probe *probe)
{
    return store_is_tree(probe->index) ? allot_store_tree_find(probe) : *store_link_for(probe);
}

ALLOT_INLINE allot_store_status store_name_found(const allot_table *table, uint32_t slot,
                                                 allot_handle *found)
{
    if (slot == STORE_NONE) {
        return ALLOT_STORE_NOT_FOUND;
    }
    store_name_object(table, slot, store_record_at(table, slot), found);
    return ALLOT_STORE_OK;
}

STORE_DETOUR allot_store_status store_find_any(allot_txn *txn, const allot_class *type,
                                               uint32_t index, allot_key key, allot_handle *found)
{
    allot_store_status status = store_admit(txn, type, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    store_probe probe;
    store_aim(&probe, store_table_of(txn, type), index);
    status = store_take_values(txn->store, &probe, key);
    return status == ALLOT_STORE_OK
               ? store_name_found(probe.table, allot_store_look_up(&probe), found)
               : status;
}

ALLOT_FUNCTION allot_store_status allot_store_find(allot_txn *txn, const allot_class *type,
                                                   uint32_t index, allot_key key,
                                                   allot_handle *found)
{
    if (!store_is_quick_on(txn, type, ALLOT_TXN_READ) ||
        !store_hashes_numbers(&type->indexes[index])) {
        return store_find_any(txn, type, index, key, found);
    }
    allot_table *const table = store_table_of(txn, type);
    return store_name_found(table, *store_hash_seek_number(table, index, key[0]), found);
}
