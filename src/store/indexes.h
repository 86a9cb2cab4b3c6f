/// A record's place in all the indexes of its class. A set of indexes has a bit for each.
#ifndef ALLOT_STORE_INDEXES_H
#define ALLOT_STORE_INDEXES_H

#include "store/hash.h"
#include "store/tree.h"

#define STORE_ALL_INDEXES UINT32_MAX

/// Neither can fail: a class has nodes for all its slots.
ALLOT_FUNCTION void allot_store_index(allot_table *table, uint32_t slot, uint32_t indexes);
ALLOT_FUNCTION void allot_store_unindex(allot_table *table, uint32_t slot, uint32_t indexes);

/// The first unique index that has the key of `data` already, or NULL.
ALLOT_FUNCTION const allot_index *allot_store_clash(allot_table *table, const uint8_t *data);

/// The first slot with the probe's key, or STORE_NONE.
ALLOT_STEP uint32_t store_look_up(store_probe *probe)
{
    return store_is_tree(probe->index) ? allot_store_tree_find(probe) : *store_hash_seek(probe);
}

#endif
