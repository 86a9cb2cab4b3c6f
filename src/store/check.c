#include "store/indexes.h"
#include "store/txn.h"

/// Whether the leaves, which are linked both ways and half full, have an entry for each object.
ALLOT_STEP bool store_leaves_are_sound(const allot_table *table, const store_root *root)
{
    uint32_t number = root->tree.node;
    for (uint32_t level = root->tree.height; level != 0 && number < table->fresh_node; level--) {
        number = store_node_at(table, number)->entries[0].target;
    }
    uint32_t entries = 0;
    uint32_t before = STORE_NONE;
    while (number < table->fresh_node) {
        const store_node *const leaf = store_node_at(table, number);
        if (leaf->beside[ALLOT_DESCENDING] != before || leaf->count > STORE_FANOUT ||
            (root->tree.height != 0 && leaf->count < STORE_HALF)) {
            return false;
        }
        entries += leaf->count;
        before = number;
        number = leaf->beside[ALLOT_ASCENDING];
    }
    return number == STORE_NONE && entries == table->now.count;
}

ALLOT_STEP bool store_is_filed(allot_table *table, uint32_t index, uint32_t slot)
{
    store_probe probe;
    store_aim_at(&probe, table, index, store_data_of(store_record_at(table, slot)));
    if (probe.index->is_unique) {
        return allot_store_look_up(&probe) == slot;
    }
    store_path path;
    probe.tie = slot + 1U;
    (void)allot_store_descend(&probe, &path);
    return path.places[0] != 0 && path.nodes[0]->entries[path.places[0] - 1U].target == slot;
}

/// The length of a list of unused slots, or more than the class has if it is broken.
ALLOT_STEP uint32_t store_count_unused(const allot_table *table, const uint32_t *list)
{
    uint32_t count = 0;
    for (uint32_t slot = *list; slot != STORE_NONE; count++) {
        if (slot >= table->now.fresh || count > table->now.fresh) {
            return table->now.fresh + 1U;
        }
        const store_record *const record = store_record_at(table, slot);
        slot = list == &table->spare ? record->serial.low : record->link;
    }
    return count;
}

ALLOT_STEP bool store_table_is_sound(allot_table *table)
{
    bool is_sound = table->now.fresh <= table->capacity &&
                    table->now.count + store_count_unused(table, &table->now.free) +
                            store_count_unused(table, &table->dead) +
                            store_count_unused(table, &table->spare) ==
                        table->now.fresh;
    for (uint32_t i = 0; is_sound && i < table->type->index_count; i++) {
        is_sound = (table->trees >> i & 1U) == 0 || store_leaves_are_sound(table, &table->roots[i]);
    }
    uint32_t live = 0;
    for (uint32_t slot = 0; is_sound && slot < table->now.fresh; slot++) {
        if (!store_is_live(store_record_at(table, slot))) {
            continue;
        }
        live++;
        for (uint32_t i = 0; is_sound && i < table->type->index_count; i++) {
            is_sound = store_is_filed(table, i, slot);
        }
    }
    return is_sound && live == table->now.count;
}

ALLOT_FUNCTION allot_store_status allot_store_check(allot_txn *txn)
{
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_store *const store = txn->store;
    bool is_sound = stamp_is_sound(&store->stamp, store, STORE_MAGIC, STORE_VERSION);
    for (uint32_t i = 0; is_sound && i < store->schema->class_count; i++) {
        is_sound = store_table_is_sound(&store->tables[i]);
    }
    return is_sound ? ALLOT_STORE_OK : ALLOT_STORE_DAMAGED;
}
