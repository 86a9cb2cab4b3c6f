/// A B+tree of slots, in order of key and then slot. Nodes hold only each key's prefix, and read
/// the record where two are equal. Every node but the root is at least half full.
#ifndef ALLOT_STORE_TREE_H
#define ALLOT_STORE_TREE_H

#include "store/key.h"

/// From the leaf, at 0, up to the root.
typedef struct store_path {
    store_node *nodes[STORE_MAX_HEIGHT];
    /// The entry followed. In the leaf, how many lie before the probe.
    uint32_t places[STORE_MAX_HEIGHT];
    uint32_t height;
    uint32_t prefix; ///< The probe's.
} store_path;

uint32_t allot_store_new_node(allot_table *table);

/// How many of the entries of `leaf` lie before the probe.
uint32_t allot_store_rank(const store_probe *probe, uint32_t prefix, const store_node *leaf);

/// Returns the leaf's number.
uint32_t allot_store_descend(const store_probe *probe, store_path *path);

/// The same, but does not read the leaf, or set the place in it.
void allot_store_approach(const store_probe *probe, store_path *path);

/// The first slot with the probe's key, or STORE_NONE.
uint32_t allot_store_tree_find(store_probe *probe);

/// The probe has the key of the record in `slot`.
void allot_store_tree_insert(store_probe *probe, uint32_t slot);
void allot_store_tree_remove(store_probe *probe, uint32_t slot);

ALLOT_INLINE void store_forget_last_leaf(allot_table *table)
{
    if (!ALLOT_FOR_SIZE) {
        table->last_leaf = STORE_NONE;
    }
}

/// Inserts with no search, if the key belongs at the very end of the tree that had the last one.
ALLOT_INLINE bool store_append(const store_probe *probe, uint32_t index, uint32_t slot)
{
    const allot_table *const table = probe->table;
    if (table->last_leaf == STORE_NONE || table->last_index != index) {
        return false;
    }
    store_node *const leaf = store_node_at(table, table->last_leaf);
    const store_entry entry = {store_prefix(probe), slot};
    if (leaf->count == 0 || leaf->count == STORE_FANOUT ||
        leaf->entries[leaf->count - 1U].prefix >= entry.prefix) {
        return false;
    }
    leaf->entries[leaf->count++] = entry;
    return true;
}

ALLOT_INLINE void store_prefetch_node(const store_node *node)
{
    const uint8_t *const start = (const uint8_t *)node;
    prefetch(start);
    prefetch(start + 64);
    prefetch(start + 128);
    prefetch(start + 192);
    prefetch(start + 256);
}

#endif
