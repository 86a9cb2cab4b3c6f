#include "store/indexes.h"
#include "store/txn.h"

/// Whether a rollback needs the record as it stands.
ALLOT_INLINE bool store_is_original(const allot_store *store, const store_record *record)
{
    return (record->link & STORE_SAVED) == 0 && store_serial_of(record) < store->first_new_serial;
}

/// Returns false if the undo space is full.
ALLOT_STEP bool store_save_image(allot_store *store, const allot_table *table, uint32_t slot,
                                 store_record *record)
{
    if (store->changes == store->max_changes) {
        return false;
    }
    store_image *const image = store_image_at(store, store->changes++);
    image->class_number = table->type->number;
    image->slot = slot;
    image->record = *record;
    store_copy(store_data_of(&image->record), store_data_of(record), table->type->data_bytes);
    if ((record->link & STORE_SAVED) == 0) {
        record->link = STORE_SAVED;
    }
    return true;
}

/// For a class that is not full. STORE_NONE if only dead slots are left, and no undo space.
ALLOT_STEP uint32_t store_take_slot(allot_store *store, allot_table *table)
{
    uint32_t slot = table->spare;
    if (slot != STORE_NONE) {
        table->spare = store_record_at(table, slot)->serial.low;
    } else if (table->now.free != STORE_NONE) {
        slot = table->now.free;
        table->now.free = store_record_at(table, slot)->link;
    } else if (table->now.fresh < table->capacity) {
        slot = table->now.fresh++;
        store_record_at(table, slot)->link = 0;
    } else {
        store_record *const record = store_record_at(table, table->dead);
        const uint32_t next = record->link;
        if (store_save_image(store, table, table->dead, record)) {
            slot = table->dead;
            table->dead = next;
        }
    }
    return slot;
}

ALLOT_FUNCTION allot_store_status allot_store_insert(allot_txn *txn, const allot_class *type,
                                                     const void *data, allot_handle *created)
{
    allot_store_status status = store_admit(txn, type, ALLOT_TXN_WRITE);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_store *const store = txn->store;
    allot_table *const table = store_table_of(txn, type);
    const store_patch whole = {data == NULL ? type->defaults : data, 0, type->data_bytes};
    status = table->has_limits != 0 ? allot_store_vet(store, type, &whole, NULL) : ALLOT_STORE_OK;
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    if (allot_store_clash(table, whole.value) != NULL) {
        return ALLOT_STORE_DUPLICATE;
    }
    if (table->now.count == table->capacity) {
        return ALLOT_STORE_FULL;
    }
    const uint32_t slot = store_take_slot(store, table);
    if (slot == STORE_NONE) {
        return ALLOT_STORE_TXN_FULL;
    }
    store_record *const record = store_record_at(table, slot);
    record->serial = widen(store->next_serial++);
    store_copy(store_data_of(record), whole.value, whole.bytes);
    table->now.count++;
    store->version++;
    allot_store_index(table, slot, STORE_ALL_INDEXES);
    store_name_object(table, slot, record, created);
    return ALLOT_STORE_OK;
}

ALLOT_STEP allot_store_status store_reach(allot_txn *txn, const allot_class *type,
                                          allot_txn_mode mode, const allot_handle *object,
                                          store_record **record)
{
    const allot_store_status status = store_admit(txn, type, mode);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    *record = store_resolve(store_table_of(txn, type), object);
    return *record == NULL ? ALLOT_STORE_STALE : ALLOT_STORE_OK;
}

ALLOT_STEP void store_remove(allot_store *store, allot_table *table, uint32_t slot,
                             store_record *record)
{
    allot_store_unindex(table, slot, STORE_ALL_INDEXES);
    if (store_is_original(store, record)) {
        record->link = table->dead;
        table->dead = slot;
    } else {
        record->serial.low = table->spare;
        table->spare = slot;
    }
    record->serial.high |= STORE_DEAD;
    table->now.count--;
    store->version++;
}

ALLOT_FUNCTION allot_store_status allot_store_delete(allot_txn *txn, const allot_class *type,
                                                     const allot_handle *object)
{
    store_record *record = NULL;
    const allot_store_status status = store_reach(txn, type, ALLOT_TXN_WRITE, object, &record);
    if (status == ALLOT_STORE_OK) {
        store_remove(txn->store, store_table_of(txn, type), object->slot, record);
    }
    return status;
}

ALLOT_FUNCTION allot_store_status allot_store_delete_all(allot_txn *txn)
{
    const allot_store_status status = store_admit(txn, NULL, ALLOT_TXN_WRITE);
    for (uint32_t i = 0; status == ALLOT_STORE_OK && i < txn->store->schema->class_count; i++) {
        allot_table *const table = &txn->store->tables[i];
        for (uint32_t slot = 0; slot < table->now.fresh; slot++) {
            store_record *const record = store_record_at(table, slot);
            if (store_is_live(record)) {
                store_remove(txn->store, table, slot, record);
            }
        }
    }
    return status;
}

ALLOT_FUNCTION allot_store_status allot_store_read(allot_txn *txn, const allot_class *type,
                                                   const allot_handle *object, size_t offset,
                                                   size_t bytes, void *value)
{
    store_record *record = NULL;
    const allot_store_status status = store_reach(txn, type, ALLOT_TXN_READ, object, &record);
    if (status != ALLOT_STORE_OK || bytes == 0) {
        return status;
    }
    if (value == NULL) {
        return ALLOT_STORE_BAD_VALUE;
    }
    store_copy(value, store_data_of(record) + offset, bytes);
    return ALLOT_STORE_OK;
}

/// Sets `*moved` to the indexes in which `patch` changes the key. False if one of them refuses.
ALLOT_STEP bool store_plan_moves(allot_table *table, const uint8_t *data, const store_patch *patch,
                                 uint32_t *moved)
{
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        store_probe probe;
        store_aim(&probe, table, i);
        if (!ALLOT_FOR_SIZE && probe.index->field_count == 1 &&
            !store_patches(patch, store_key_field(&probe, 0))) {
            continue;
        }
        store_take_key(&probe, data, patch);
        if (store_has_key(&probe, data)) {
            continue;
        }
        if (probe.index->is_unique && store_look_up(&probe) != STORE_NONE) {
            return false;
        }
        *moved |= 1U << i;
    }
    return true;
}

ALLOT_FUNCTION allot_store_status allot_store_write(allot_txn *txn, const allot_class *type,
                                                    const allot_handle *object, size_t offset,
                                                    size_t bytes, const void *value)
{
    store_record *record = NULL;
    allot_store_status status = store_reach(txn, type, ALLOT_TXN_WRITE, object, &record);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    if (value == NULL) {
        return ALLOT_STORE_BAD_VALUE;
    }
    allot_store *const store = txn->store;
    allot_table *const table = store_table_of(txn, type);
    uint8_t *const data = store_data_of(record);
    const store_patch patch = {value, offset, bytes};
    status = table->has_limits != 0 ? allot_store_vet(store, type, &patch, data) : ALLOT_STORE_OK;
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    uint32_t moved = 0;
    if (!store_plan_moves(table, data, &patch, &moved)) {
        return ALLOT_STORE_DUPLICATE;
    }
    // Cursors learn from the images which records have moved, and from where.
    const bool needs_image =
        store_is_original(store, record) || ((moved & table->trees) != 0 && store->tickets != 0);
    if (needs_image && !store_save_image(store, table, object->slot, record)) {
        return ALLOT_STORE_TXN_FULL;
    }
    if (moved != 0) {
        allot_store_unindex(table, object->slot, moved);
    }
    store_copy(data + offset, value, bytes);
    if (moved != 0) {
        allot_store_index(table, object->slot, moved);
        store->version++;
    }
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION allot_store_status allot_store_write_string(allot_txn *txn, const allot_class *type,
                                                           const allot_handle *object,
                                                           size_t offset, size_t bytes,
                                                           const char *text)
{
    size_t used = 1;
    while (text != NULL && used < bytes && text[used - 1U] != '\0') {
        used++;
    }
    return allot_store_write(txn, type, object, offset, used, text);
}
