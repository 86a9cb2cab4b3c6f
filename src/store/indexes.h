/// A record's place in all the indexes of its class. A set of indexes has a bit for each.
#ifndef ALLOT_STORE_INDEXES_H
#define ALLOT_STORE_INDEXES_H

#include "store/hash.h"
#include "store/tree.h"

#define STORE_ALL_INDEXES UINT32_MAX

/// Neither can fail: a class has nodes for all its slots.
void allot_store_index(allot_table *table, uint32_t slot, uint32_t indexes);
void allot_store_unindex(allot_table *table, uint32_t slot, uint32_t indexes);

/// The first slot with the probe's key, or STORE_NONE.
uint32_t allot_store_look_up(store_probe *probe);

ALLOT_INLINE bool store_hashes_numbers(const allot_index *index)
{
    return store_keys_numbers(index) && ALLOT_LIKELY(!store_is_tree(index));
}

/// An empty link of a hash index, where a new record belongs.
typedef struct store_vacancy {
    uint32_t *link;
    uint32_t index;
} store_vacancy;

/// The first unique index that has the key of `data` already, or NULL. May set `*vacancy`, to spare
/// the insert a second search.
ALLOT_STEP const allot_index *store_clash(allot_table *table, const uint8_t *data,
                                          store_vacancy *vacancy)
{
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        const allot_index *const index = &table->type->indexes[i];
        if (store_hashes_numbers(index)) {
            *vacancy = (store_vacancy){store_hash_seek_number(table, i, data + index->offset), i};
            if (*vacancy->link != STORE_NONE) {
                return index;
            }
        } else if (index->is_unique) {
            store_probe probe;
            store_aim_at(&probe, table, i, data);
            if (allot_store_look_up(&probe) != STORE_NONE) {
                return index;
            }
        }
    }
    return NULL;
}

#endif
