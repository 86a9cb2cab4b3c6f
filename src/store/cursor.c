/// Walks. The store keeps no list of cursors, so they need no closing.
///
/// A reader's cursor hands out runs of a leaf. A writer's goes one entry at a time and keeps its
/// last key, by which it finds its place after a change. It also reads the images saved since its
/// last step, and marks with its ticket each record that has moved from behind it to ahead.
#include "store/tree.h"
#include "store/txn.h"

enum {
    STORE_NO_INDEX = 0xFF
};

ALLOT_INLINE bool store_descends(const allot_cursor *cursor)
{
    return cursor->step != 1;
}

ALLOT_STEP allot_store_status store_start_walk(allot_txn *txn, const allot_class *type,
                                               allot_cursor *cursor)
{
    cursor->store = NULL;
    const allot_store_status status = store_admit(txn, type, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_table *const table = store_table_of(txn, type);
    cursor->txn_number = txn->number;
    cursor->first_unseen_serial = txn->store->next_serial;
    cursor->store = txn->store;
    cursor->table = table;
    cursor->records = table->first.records;
    cursor->record_bytes = table->record_bytes;
    cursor->near_slots = table->first.slot_count;
    cursor->next = NULL;
    cursor->stop = NULL;
    cursor->at = 0;
    cursor->most_left = table->now.count;
    cursor->index = STORE_NO_INDEX;
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION allot_store_status allot_cursor_open_all(allot_txn *txn, const allot_class *type,
                                                        allot_cursor *cursor)
{
    return store_start_walk(txn, type, cursor);
}

/// Puts the cursor at the first entry beyond the probe.
ALLOT_STEP void store_seek(allot_cursor *cursor, const store_probe *probe)
{
    store_path path;
    cursor->leaf = allot_store_descend(probe, &path);
    cursor->at = path.places[0] - (store_descends(cursor) ? 1U : 0U);
    cursor->version = cursor->store->version;
}

ALLOT_FUNCTION allot_store_status allot_cursor_open(allot_txn *txn, const allot_class *type,
                                                    uint32_t index, allot_key low, allot_key high,
                                                    allot_direction direction, allot_cursor *cursor,
                                                    uint32_t *keys)
{
    allot_store_status status = store_start_walk(txn, type, cursor);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    const bool descends = direction == ALLOT_DESCENDING;
    const allot_key ends[] = {descends ? low : high, descends ? high : low};
    store_probe probe;
    store_aim(&probe, cursor->table, index);
    const uint32_t words = probe.index->key_words;
    for (uint32_t end = 0; end < 2; end++) {
        status = ends[end] == NULL ? status : store_take_values(txn->store, &probe, ends[end]);
        if (status != ALLOT_STORE_OK) {
            cursor->store = NULL;
            return status;
        }
        for (uint32_t i = 0; i < words; i++) {
            probe.key[i] = ends[end] == NULL ? 0U - (end ^ (uint32_t)!descends) : probe.key[i];
            keys[end * words + i] = probe.key[i];
        }
        if (!ALLOT_FOR_SIZE && end == 0) {
            cursor->bound_prefix = store_prefix(&probe);
        }
    }
    cursor->index = (uint8_t)index;
    cursor->stride = descends ? -2 : 2;
    cursor->step = descends ? UINT32_MAX : 1U;
    cursor->tie = descends ? UINT32_MAX : 0U;
    cursor->changes_seen = txn->store->changes;
    if (txn->writes) {
        txn->store->tickets += txn->store->tickets != STORE_NONE ? 1U : 0U;
    }
    cursor->ticket = STORE_SAVED | txn->store->tickets;
    probe.tie = cursor->tie;
    store_seek(cursor, &probe);
    return ALLOT_STORE_OK;
}

ALLOT_STEP void store_load_probe(store_probe *probe, const uint32_t *key, uint32_t tie)
{
    store_copy(probe->key, key, probe->index->key_words * sizeof *key);
    probe->tie = tie;
}

/// Moves to a leaf that has an entry at `at`. Points `*first` at its slot, and returns how many
/// from there on are in range.
ALLOT_STEP uint32_t store_measure_run(allot_cursor *cursor, store_probe *probe,
                                      const uint32_t *keys, const uint32_t **first)
{
    const bool descends = store_descends(cursor);
    const store_node *leaf = store_node_at(cursor->table, cursor->leaf);
    if (cursor->at >= leaf->count) {
        if (leaf->beside[descends] == STORE_NONE) {
            return 0;
        }
        cursor->leaf = leaf->beside[descends];
        leaf = store_node_at(cursor->table, cursor->leaf);
        cursor->at = descends ? leaf->count - 1U : 0U;
    }
    if (store_is_large(cursor->table) && leaf->beside[descends] != STORE_NONE) {
        store_prefetch_node(store_node_at(cursor->table, leaf->beside[descends]));
    }
    uint32_t bound = descends ? 0U : leaf->count;
    if (ALLOT_FOR_SIZE || (descends ? leaf->entries[0].prefix <= cursor->bound_prefix
                                    : leaf->entries[bound - 1U].prefix >= cursor->bound_prefix)) {
        store_load_probe(probe, keys, descends ? 0U : UINT32_MAX);
        bound = allot_store_rank(probe, store_prefix(probe), leaf, 0);
    }
    *first = (const uint32_t *)(const void *)leaf->entries + (size_t)cursor->at * 2U + 1U;
    const uint32_t run = descends ? cursor->at + 1U - bound : bound - cursor->at;
    return run <= STORE_FANOUT ? run : 0U;
}

ALLOT_STEP uint32_t store_next_for_reader(allot_cursor *cursor, store_probe *probe,
                                          const uint32_t *keys)
{
    if (cursor->next == cursor->stop) {
        const uint32_t *first = NULL;
        const uint32_t run = store_measure_run(cursor, probe, keys, &first);
        if (run == 0) {
            return STORE_NONE;
        }
        cursor->at += run * cursor->step;
        cursor->next = first;
        cursor->stop = first + (ptrdiff_t)run * cursor->stride;
        // The records are scattered, and are best fetched all at once.
        for (const uint32_t *stop = store_is_large(cursor->table) ? cursor->stop : first;
             first != stop; first += cursor->stride) {
            prefetch(pointer_to((uintptr_t)cursor->records + (size_t)*first * cursor->record_bytes +
                                sizeof(store_record)));
        }
    }
    const uint32_t slot = *cursor->next;
    cursor->next += cursor->stride;
    return slot;
}

/// Whether the cursor, whose place the probe has, is past where `record` belongs.
ALLOT_APART bool store_has_passed(const allot_cursor *cursor, const store_probe *probe,
                                  store_record *record, uint32_t slot)
{
    const int order = allot_store_compare(probe, store_data_of(record));
    if (probe->index->is_hash && order != 0) {
        return true; // Such a walk is of one key.
    }
    return (order == 0 ? slot < probe->tie : order < 0) != store_descends(cursor);
}

ALLOT_STEP void store_catch_up(allot_cursor *cursor, const store_probe *probe)
{
    for (; cursor->changes_seen < cursor->store->changes; cursor->changes_seen++) {
        store_image *const image = store_image_at(cursor->store, cursor->changes_seen);
        if (image->class_number != cursor->table->type->number) {
            continue;
        }
        store_record *const record = store_record_at(cursor->table, image->slot);
        if ((image->record.link == cursor->ticket ||
             store_has_passed(cursor, probe, &image->record, image->slot)) &&
            !store_has_passed(cursor, probe, record, image->slot)) {
            record->link = cursor->ticket;
        }
    }
    store_seek(cursor, probe);
}

ALLOT_APART uint32_t store_next_for_writer(allot_cursor *cursor, store_probe *probe, uint32_t *keys)
{
    uint32_t *const place = keys + probe->index->key_words;
    if (cursor->version != cursor->store->version ||
        cursor->changes_seen != cursor->store->changes) {
        store_load_probe(probe, place, cursor->tie);
        store_catch_up(cursor, probe);
    }
    for (const uint32_t *first = NULL; store_measure_run(cursor, probe, keys, &first) != 0;) {
        const uint32_t slot = *first;
        cursor->at += cursor->step;
        store_record *const record = store_record_at(cursor->table, slot);
        if (record->link != cursor->ticket &&
            store_serial_of(record) < cursor->first_unseen_serial) {
            allot_store_key_of(probe, store_data_of(record), NULL, place);
            cursor->tie = slot + (store_descends(cursor) ? 0U : 1U);
            cursor->most_left--;
            return slot;
        }
    }
    return STORE_NONE;
}

ALLOT_STEP uint32_t store_next_slot(allot_cursor *cursor)
{
    while (cursor->at < cursor->table->now.fresh) {
        // A dead record's serial is beyond all others.
        if (store_serial_of(store_record_at(cursor->table, cursor->at++)) <
            cursor->first_unseen_serial) {
            return cursor->at - 1U;
        }
    }
    return STORE_NONE;
}

ALLOT_FUNCTION allot_store_status allot_cursor_advance(allot_txn *txn, allot_cursor *cursor,
                                                       uint32_t *keys, const uint32_t **record,
                                                       uint32_t *slot)
{
    const allot_store_status status = store_admit(txn, NULL, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    if (cursor->store != txn->store || cursor->txn_number != txn->number) {
        return ALLOT_STORE_STALE;
    }
    if (cursor->most_left == 0) {
        return ALLOT_STORE_NOT_FOUND;
    }
    if (cursor->index == STORE_NO_INDEX) {
        *slot = store_next_slot(cursor);
    } else {
        store_probe probe;
        store_aim(&probe, cursor->table, cursor->index);
        *slot = txn->writes ? store_next_for_writer(cursor, &probe, keys)
                            : store_next_for_reader(cursor, &probe, keys);
    }
    if (*slot == STORE_NONE) {
        cursor->most_left = 0;
        return ALLOT_STORE_NOT_FOUND;
    }
    *record = (const uint32_t *)(const void *)store_record_at(cursor->table, *slot);
    return ALLOT_STORE_OK;
}
