/// The end of a writer's transaction. layout.h says what it has left behind.
#include "store/indexes.h"
#include "store/txn.h"

ALLOT_INLINE void store_forget_changes(allot_store *store)
{
    store->changes = 0;
    store->tickets = 0;
    store->first_new_serial = store->next_serial;
}

/// Moves the `dead` or the `spare` list to the free list.
ALLOT_STEP void store_free_slots(allot_table *table, uint32_t *list)
{
    while (*list != STORE_NONE) {
        const uint32_t slot = *list;
        store_record *const record = store_record_at(table, slot);
        *list = list == &table->dead ? record->link : record->serial.low;
        record->link = table->now.free;
        table->now.free = slot;
    }
}

ALLOT_FUNCTION void allot_store_keep(allot_store *store)
{
    for (uint32_t i = 0; i < store->changes; i++) {
        const store_image *const image = store_image_at(store, i);
        store_record_at(&store->tables[image->class_number], image->slot)->link = 0;
    }
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        allot_table *const table = &store->tables[i];
        store_free_slots(table, &table->dead);
        store_free_slots(table, &table->spare);
        // One by one: a wider load of words just stored apart would stall.
        table->committed.count = opaque(table->now.count);
        table->committed.free = opaque(table->now.free);
        table->committed.fresh = opaque(table->now.fresh);
    }
    store_forget_changes(store);
}

ALLOT_APART store_record *store_take_out(allot_table *table, uint32_t slot)
{
    store_record *const record = store_record_at(table, slot);
    if (store_is_live(record)) {
        allot_store_unindex(table, slot, STORE_ALL_INDEXES);
        record->serial.high |= STORE_DEAD;
    }
    return record;
}

/// Revives a dead record, unless the transaction made it.
ALLOT_APART void store_bring_back(const allot_store *store, allot_table *table, uint32_t slot)
{
    store_record *const record = store_record_at(table, slot);
    if (store_serial_of(record) - ((uint64_t)STORE_DEAD << 32) < store->first_new_serial) {
        record->serial.high &= ~STORE_DEAD;
        record->link = 0;
        allot_store_index(table, slot, STORE_ALL_INDEXES);
    }
}

/// All that is new leaves the indexes before anything old returns, so no two keys can clash.
ALLOT_FUNCTION void allot_store_undo(allot_store *store)
{
    for (uint32_t i = store->changes; i-- != 0;) {
        const store_image *const image = store_image_at(store, i);
        allot_table *const table = &store->tables[image->class_number];
        store_record *const record = store_take_out(table, image->slot);
        ALLOT_MEMCPY(record, &image->record, sizeof *record + table->type->data_bytes);
        record->serial.high |= STORE_DEAD;
    }
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        allot_table *const table = &store->tables[i];
        for (uint32_t slot = table->committed.free; slot != table->now.free;) {
            slot = store_take_out(table, slot)->link;
        }
        for (uint32_t slot = table->committed.fresh; slot != table->now.fresh; slot++) {
            (void)store_take_out(table, slot);
        }
        while (table->dead != STORE_NONE) {
            const uint32_t slot = table->dead;
            table->dead = store_record_at(table, slot)->link;
            store_bring_back(store, table, slot);
        }
        table->spare = STORE_NONE;
        table->now = table->committed;
    }
    for (uint32_t i = 0; i < store->changes; i++) {
        const store_image *const image = store_image_at(store, i);
        store_bring_back(store, &store->tables[image->class_number], image->slot);
    }
    store_forget_changes(store);
}
