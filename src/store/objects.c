#include "store/indexes.h"
#include "store/txn.h"

/// Whether a rollback needs the record as it stands.
ALLOT_INLINE bool store_is_original(const allot_store *store, const store_record *record)
{
    return !store_is_saved(record) && store_serial_of(record) < store->first_new_serial;
}

ALLOT_INLINE allot_store_status store_vet(const allot_store *store, const allot_table *table,
                                          const store_patch *patch, const uint8_t *former)
{
    return ALLOT_FOR_SIZE || table->has_limits ? allot_store_vet(store, table->type, patch, former)
                                               : ALLOT_STORE_OK;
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
    if (!store_is_saved(record)) {
        record->link = STORE_SAVED;
    }
    return true;
}

/// For a class that is not full. NULL if only dead slots are left, and no undo space.
ALLOT_STEP store_record *store_take_slot(allot_store *store, allot_table *table, uint32_t *slot)
{
    store_record *record = NULL;
    if (table->spare != STORE_NONE) {
        *slot = table->spare;
        record = store_record_at(table, *slot);
        table->spare = record->serial.low;
    } else if (table->now.free != STORE_NONE) {
        *slot = table->now.free;
        record = store_record_at(table, *slot);
        table->now.free = record->link;
    } else if (table->now.fresh < table->capacity) {
        *slot = table->now.fresh++;
        record = store_record_at(table, *slot);
        record->link = 0;
    } else {
        record = store_record_at(table, table->dead);
        const uint32_t next = record->link;
        *slot = table->dead;
        if (!store_save_image(store, table, *slot, record)) {
            return NULL;
        }
        table->dead = next;
    }
    return record;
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
    status = store_vet(store, table, &whole, NULL);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    store_vacancy vacancy = {0};
    if (store_clash(table, whole.value, &vacancy) != NULL) {
        return ALLOT_STORE_DUPLICATE;
    }
    if (table->now.count == table->capacity) {
        return ALLOT_STORE_FULL;
    }
    uint32_t slot = 0;
    store_record *const record = store_take_slot(store, table, &slot);
    if (record == NULL) {
        return ALLOT_STORE_TXN_FULL;
    }
    record->serial = widen(store->next_serial++);
    store_copy(store_data_of(record), whole.value, whole.bytes);
    table->now.count++;
    store->version++;
    uint32_t indexes = STORE_ALL_INDEXES;
    if (!ALLOT_FOR_SIZE && vacancy.link != NULL) {
        store_hash_insert(&table->roots[vacancy.index], vacancy.link, slot, record);
        indexes ^= 1U << vacancy.index;
    }
    allot_store_index(table, slot, indexes);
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
        store_remove(txn->store, store_table_of(txn, type), (uint32_t)object->slot, record);
    }
    return status;
}

ALLOT_FUNCTION allot_store_status allot_store_delete_all(allot_txn *txn)
{
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_WRITE);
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

ALLOT_INLINE allot_store_status store_read(allot_txn *txn, const allot_class *type,
                                           const allot_handle *object, size_t offset, size_t bytes,
                                           void *value)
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

STORE_DETOUR allot_store_status store_read_slowly(allot_txn *txn, const allot_class *type,
                                                  const allot_handle *object, size_t offset,
                                                  size_t bytes, void *value)
{
    return store_read(txn, type, object, offset, bytes, value);
}

ALLOT_FUNCTION allot_store_status allot_store_read(allot_txn *txn, const allot_class *type,
                                                   const allot_handle *object, size_t offset,
                                                   size_t bytes, void *value)
{
    // The first copy calls nothing before its end, and so saves no registers.
    return store_is_quick_on(txn, type, ALLOT_TXN_READ)
               ? store_read(txn, type, object, offset, bytes, value)
               : store_read_slowly(txn, type, object, offset, bytes, value);
}

/// Sets `*moved` to the indexes in which `patch` changes the key. False if one of them refuses.
ALLOT_STEP bool store_plan_moves(allot_table *table, const uint8_t *data, const store_patch *patch,
                                 uint32_t *moved)
{
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        const allot_index *const index = &table->type->indexes[i];
        if (!ALLOT_FOR_SIZE && index->field_count == 1 && !store_patches(patch, index->offset)) {
            continue;
        }
        store_probe probe;
        store_aim(&probe, table, i);
        store_take_key(&probe, data, patch);
        if (store_compare(&probe, data) == 0) {
            continue;
        }
        if (index->is_unique && allot_store_look_up(&probe) != STORE_NONE) {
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
    status = store_vet(store, table, &patch, data);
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
    if (needs_image && !store_save_image(store, table, (uint32_t)object->slot, record)) {
        return ALLOT_STORE_TXN_FULL;
    }
    if (ALLOT_FOR_SIZE || moved != 0) {
        allot_store_unindex(table, (uint32_t)object->slot, moved);
    }
    store_copy(data + offset, value, bytes);
    if (ALLOT_FOR_SIZE || moved != 0) {
        allot_store_index(table, (uint32_t)object->slot, moved);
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
