/// Walks. The store keeps no list of cursors, so they need no closing.
///
/// A reader's cursor hands out runs of a leaf. A writer's goes one entry at a time and keeps its
/// last key, by which it finds its place after a change. It also reads the images saved since its
/// last step, and marks with its ticket each record that has moved from behind it to ahead.
#include "store/fetch.h"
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
    cursor->next = NULL;
    cursor->stop = NULL;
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
    cursor->at = 0;
    cursor->most_left = table->now.count;
    cursor->fetched = 0;
    cursor->ends_here = false;
    cursor->index = STORE_NO_INDEX;
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION allot_store_status allot_cursor_open_all(allot_txn *txn, const allot_class *type,
                                                        allot_cursor *cursor)
{
    return store_start_walk(txn, type, cursor);
}

ALLOT_STEP void store_load_probe(store_probe *probe, const uint32_t *key, uint32_t tie)
{
    store_take_words(probe, key);
    probe->tie = tie;
}

/// Puts the cursor at the first entry beyond the probe.
ALLOT_STEP void store_seek(allot_cursor *cursor, const store_probe *probe)
{
    store_path path;
    cursor->leaf = allot_store_descend(probe, &path);
    cursor->at = path.places[0] - (store_descends(cursor) ? 1U : 0U);
    cursor->version = cursor->store->version;
}

/// Gives the probe and `words` one end of a range: `values`, or without them `beyond` in each word.
ALLOT_STEP allot_store_status store_take_end(const allot_store *store, store_probe *probe,
                                             allot_key values, uint32_t beyond, uint32_t *words)
{
    const size_t bytes = probe->index->key_words * sizeof *words;
    if (values == NULL) {
        ALLOT_MEMSET(words, (uint8_t)beyond, bytes);
        store_take_words(probe, words);
        return ALLOT_STORE_OK;
    }
    const allot_store_status status = store_take_values(store, probe, values);
    if (status == ALLOT_STORE_OK) {
        store_copy(words, probe->key, bytes);
    }
    return status;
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
    const uint32_t start = descends ? UINT32_MAX : 0U;
    store_probe probe;
    store_aim(&probe, cursor->table, index);
    status = store_take_end(txn->store, &probe, descends ? low : high, ~start, keys);
    if (status == ALLOT_STORE_OK) {
        cursor->bound_prefix = store_prefix(&probe);
        status = store_take_end(txn->store, &probe, descends ? high : low, start,
                                keys + probe.index->key_words);
    }
    if (status != ALLOT_STORE_OK) {
        cursor->store = NULL;
        return status;
    }
    cursor->index = (uint8_t)index;
    cursor->step = start | 1U;
    cursor->stride = descends ? -2 : 2;
    cursor->tie = start;
    probe.tie = start;
    cursor->changes_seen = txn->store->changes;
    if (txn->writes) {
        txn->store->tickets += txn->store->tickets != STORE_LAST_TICKET ? 1U : 0U;
    }
    cursor->ticket = STORE_SAVED | txn->store->tickets;
    if (store_is_large(cursor->table) && (descends ? low : high) != NULL && !txn->writes) {
        const uint32_t leaves = allot_store_fetch_range(&probe, cursor->bound_prefix, direction);
        cursor->fetched = (uint8_t)leaves;
    }
    store_seek(cursor, &probe);
    return ALLOT_STORE_OK;
}

/// How many entries of `leaf` lie before the far end of the range.
STORE_DETOUR uint32_t store_find_bound(const allot_cursor *cursor, const uint32_t *keys,
                                       const store_node *leaf)
{
    store_probe probe;
    store_aim(&probe, cursor->table, cursor->index);
    store_load_probe(&probe, keys, store_descends(cursor) ? 0U : UINT32_MAX);
    return allot_store_rank(&probe, cursor->bound_prefix, leaf);
}

/// Moves to a leaf that has an entry at `at`. Points `*first` at that, and returns how many from
/// there on are in range.
ALLOT_STEP uint32_t store_measure_run(allot_cursor *cursor, const uint32_t *keys,
                                      const store_entry **first)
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
    const uint32_t end = descends ? 0U : leaf->count;
    const bool may_end =
        ALLOT_FOR_SIZE || (descends ? leaf->entries[0].prefix <= cursor->bound_prefix
                                    : leaf->entries[end - 1U].prefix >= cursor->bound_prefix);
    const uint32_t bound = may_end ? store_find_bound(cursor, keys, leaf) : end;
    if (store_is_large(cursor->table) && cursor->fetched <= 1 && bound == end &&
        leaf->beside[descends] != STORE_NONE) {
        store_prefetch_node(store_node_at(cursor->table, leaf->beside[descends]));
    }
    const uint32_t length = descends ? cursor->at + 1U - bound : bound - cursor->at;
    *first = &leaf->entries[cursor->at];
    if (!ALLOT_FOR_SIZE) {
        cursor->ends_here = bound != end;
    }
    return length <= STORE_FANOUT ? length : 0U;
}

ALLOT_STEP uint32_t store_next_for_reader(allot_cursor *cursor, const uint32_t *keys)
{
    if (cursor->next == cursor->stop) {
        const store_entry *first = NULL;
        const uint32_t run =
            !ALLOT_FOR_SIZE && cursor->ends_here ? 0U : store_measure_run(cursor, keys, &first);
        if (run == 0) {
            return STORE_NONE;
        }
        cursor->at += run * cursor->step;
        cursor->next = &first->target;
        cursor->stop = cursor->next + (ptrdiff_t)run * cursor->stride;
        if (store_is_large(cursor->table) && cursor->fetched == 0) {
            allot_store_fetch_records(cursor->table,
                                      store_descends(cursor) ? first - (run - 1U) : first, run);
        } else if (store_is_large(cursor->table)) {
            cursor->fetched--;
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
    const int order = store_compare(probe, store_data_of(record));
    if (probe->index->form == ALLOT_INDEX_HASHED_TREE && order != 0) {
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

STORE_DETOUR uint32_t store_next_for_writer(allot_cursor *cursor, uint32_t *keys)
{
    store_probe probe;
    store_aim(&probe, cursor->table, cursor->index);
    uint32_t *const place = keys + probe.index->key_words;
    if (cursor->version != cursor->store->version ||
        cursor->changes_seen != cursor->store->changes) {
        store_load_probe(&probe, place, cursor->tie);
        store_catch_up(cursor, &probe);
    }
    for (const store_entry *first = NULL; store_measure_run(cursor, keys, &first) != 0;) {
        const uint32_t slot = first->target;
        cursor->at += cursor->step;
        store_record *const record = store_record_at(cursor->table, slot);
        if (record->link != cursor->ticket &&
            store_serial_of(record) < cursor->first_unseen_serial) {
            store_take_key(&probe, store_data_of(record), NULL);
            store_copy(place, probe.key, probe.index->key_words * sizeof *place);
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
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_READ);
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
        *slot =
            txn->writes ? store_next_for_writer(cursor, keys) : store_next_for_reader(cursor, keys);
    }
    if (*slot == STORE_NONE) {
        cursor->most_left = 0;
        return ALLOT_STORE_NOT_FOUND;
    }
    *record = (const uint32_t *)(const void *)store_record_at(cursor->table, *slot);
    return ALLOT_STORE_OK;
}
