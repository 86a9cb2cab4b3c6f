#include "store/tree.h"

ALLOT_FUNCTION uint32_t allot_store_new_node(allot_table *table)
{
    const bool is_fresh = table->free_node == STORE_NONE;
    const uint32_t number = is_fresh ? table->fresh_node++ : table->free_node;
    store_node *const node = store_node_at(table, number);
    if (!is_fresh) {
        table->free_node = node->beside[0];
    }
    ALLOT_MEMSET(node->entries, 0xFF, sizeof node->entries);
    node->count = 0;
    node->beside[0] = STORE_NONE;
    node->beside[1] = STORE_NONE;
    return number;
}

ALLOT_STEP void store_free_node(allot_table *table, uint32_t number)
{
    store_node_at(table, number)->beside[0] = table->free_node;
    table->free_node = number;
}

ALLOT_STEP uint32_t store_least_slot(const allot_table *table, const store_entry *entry,
                                     uint32_t level)
{
    return level == 0 ? entry->target : store_node_at(table, entry->target)->least_slot;
}

/// For an entry whose prefix is the probe's.
ALLOT_STEP bool store_tie_precedes(const store_probe *probe, const store_entry *entry,
                                   uint32_t level)
{
    const uint32_t slot = store_least_slot(probe->table, entry, level);
    const int order =
        probe->index->key_words == 1
            ? 0
            : allot_store_compare(probe, store_data_of(store_record_at(probe->table, slot)));
    return order == 0 ? slot < probe->tie : order < 0;
}

ALLOT_INLINE uint32_t store_halve(const store_entry *entries, uint32_t prefix, uint32_t place,
                                  uint32_t step)
{
    return place + (step & (0U - (uint32_t)(entries[place + step - 1U].prefix <= prefix)));
}

ALLOT_STEP uint32_t store_rank(const store_probe *probe, uint32_t prefix, const store_node *node,
                               uint32_t level)
{
    const store_entry *const entries = node->entries;
    uint32_t high = node->count;
    if (!ALLOT_FOR_SIZE && high != 0 && entries[high - 1U].prefix > prefix) {
        high = store_halve(entries, prefix, 0, 16);
        high = store_halve(entries, prefix, high, 8);
        high = store_halve(entries, prefix, high, 4);
        high = store_halve(entries, prefix, high, 2);
        high = store_halve(entries, prefix, high, 1);
    }
    if (!ALLOT_FOR_SIZE && (high == 0 || entries[high - 1U].prefix != prefix)) {
        return high;
    }
    uint32_t low = 0;
    for (uint32_t middle = high - 1U; low < high; middle = (low + high) / 2U) {
        if (entries[middle].prefix == prefix ? store_tie_precedes(probe, &entries[middle], level)
                                             : entries[middle].prefix < prefix) {
            low = middle + 1U;
        } else {
            high = middle;
        }
    }
    return low;
}

ALLOT_FUNCTION uint32_t allot_store_rank(const store_probe *probe, uint32_t prefix,
                                         const store_node *node, uint32_t level)
{
    return store_rank(probe, prefix, node, level);
}

ALLOT_FUNCTION uint32_t allot_store_descend(const store_probe *probe, store_path *path)
{
    const uint32_t prefix = store_prefix(probe);
    uint32_t number = probe->root->tree.node;
    for (uint32_t level = probe->root->tree.height;; level--) {
        store_node *const node = store_node_at(probe->table, number);
        if (level <= 1 && store_is_large(probe->table)) {
            store_prefetch_node(node);
        }
        const uint32_t rank = store_rank(probe, prefix, node, level);
        path->nodes[level] = node;
        if (level == 0) {
            path->places[0] = rank;
            return number;
        }
        path->places[level] = rank - (rank != 0 ? 1U : 0U);
        number = node->entries[path->places[level]].target;
    }
}

ALLOT_FUNCTION uint32_t allot_store_tree_find(store_probe *probe)
{
    store_path path;
    probe->tie = 0;
    (void)allot_store_descend(probe, &path);
    const store_node *leaf = path.nodes[0];
    uint32_t place = path.places[0];
    if (place == leaf->count) {
        if (leaf->beside[ALLOT_ASCENDING] == STORE_NONE) {
            return STORE_NONE;
        }
        leaf = store_node_at(probe->table, leaf->beside[ALLOT_ASCENDING]);
        place = 0;
    }
    const uint32_t slot = leaf->entries[place].target;
    return leaf->entries[place].prefix == store_prefix(probe) &&
                   store_has_key(probe, store_data_of(store_record_at(probe->table, slot)))
               ? slot
               : STORE_NONE;
}

ALLOT_STEP void store_put_entries(store_node *node, uint32_t place, const store_entry *entries,
                                  uint32_t count)
{
    if (place != node->count) {
        ALLOT_MEMMOVE(&node->entries[place + count], &node->entries[place],
                      (node->count - place) * sizeof *entries);
    }
    ALLOT_MEMCPY(&node->entries[place], entries, count * sizeof *entries);
    node->count += count;
}

ALLOT_STEP void store_cut_entries(store_node *node, uint32_t place, uint32_t count)
{
    node->count -= count;
    ALLOT_MEMMOVE(&node->entries[place], &node->entries[place + count],
                  (node->count - place) * sizeof node->entries[0]);
    ALLOT_MEMSET(&node->entries[node->count], 0xFF, count * sizeof node->entries[0]);
}

ALLOT_APART void store_move_entries(store_node *to, uint32_t place, store_node *from,
                                    uint32_t first, uint32_t count)
{
    store_put_entries(to, place, &from->entries[first], count);
    store_cut_entries(from, first, count);
}

/// Notes the least slot of a node that is not empty, and returns its least prefix.
ALLOT_STEP uint32_t store_note_least(const allot_table *table, store_node *node, uint32_t level)
{
    node->least_slot = store_least_slot(table, &node->entries[0], level);
    return node->entries[0].prefix;
}

/// Tells the nodes above the path's leaf of its new first entry.
ALLOT_STEP void store_spread_least(const store_probe *probe, const store_path *path)
{
    const store_entry least = path->nodes[0]->entries[0];
    path->nodes[0]->least_slot = least.target;
    for (uint32_t level = 1; level <= probe->root->tree.height; level++) {
        path->nodes[level]->entries[path->places[level]].prefix = least.prefix;
        if (path->places[level] != 0) {
            break;
        }
        path->nodes[level]->least_slot = least.target;
    }
}

/// Makes `right`, which may be STORE_NONE, follow `left`.
ALLOT_STEP void store_link_nodes(const allot_table *table, uint32_t left, uint32_t right)
{
    store_node_at(table, left)->beside[ALLOT_ASCENDING] = right;
    if (right != STORE_NONE) {
        store_node_at(table, right)->beside[ALLOT_DESCENDING] = left;
    }
}

/// Splits the full node at `level`, whose parent has room or does not exist.
ALLOT_STEP void store_split(const store_probe *probe, store_path *path, uint32_t level)
{
    allot_table *const table = probe->table;
    store_node *const node = path->nodes[level];
    if (level == probe->root->tree.height) {
        const store_entry only = {store_note_least(table, node, level), probe->root->tree.node};
        probe->root->tree.node = allot_store_new_node(table);
        probe->root->tree.height++;
        store_node *const root = store_node_at(table, probe->root->tree.node);
        store_put_entries(root, 0, &only, 1);
        root->least_slot = node->least_slot;
        path->nodes[level + 1U] = root;
        path->places[level + 1U] = 0;
    }
    store_node *const parent = path->nodes[level + 1U];
    const uint32_t place = path->places[level + 1U];
    const uint32_t number = allot_store_new_node(table);
    store_node *const right = store_node_at(table, number);
    store_move_entries(right, 0, node, STORE_HALF, STORE_HALF);
    store_link_nodes(table, number, node->beside[ALLOT_ASCENDING]);
    store_link_nodes(table, parent->entries[place].target, number);
    const store_entry entry = {store_note_least(table, right, level), number};
    store_put_entries(parent, place + 1U, &entry, 1);
    if (path->places[level] >= STORE_HALF + (level == 0 ? 1U : 0U)) {
        path->nodes[level] = right;
        path->places[level] -= STORE_HALF;
    }
}

ALLOT_FUNCTION void allot_store_tree_insert(store_probe *probe, uint32_t slot)
{
    store_path path;
    probe->tie = slot;
    (void)allot_store_descend(probe, &path);
    uint32_t full = 0;
    while (full <= probe->root->tree.height && path.nodes[full]->count == STORE_FANOUT) {
        full++;
    }
    while (full != 0) {
        store_split(probe, &path, --full);
    }
    const store_entry entry = {store_prefix(probe), slot};
    store_put_entries(path.nodes[0], path.places[0], &entry, 1);
    // Only the tree's first leaf gains a first entry, and no split moves the path to that.
    if (path.places[0] == 0) {
        store_spread_least(probe, &path);
    }
}

/// Evens out or joins the node at `level` and a neighbour.
ALLOT_STEP void store_refill(allot_table *table, const store_path *path, uint32_t level)
{
    store_node *const parent = path->nodes[level + 1U];
    const uint32_t place = path->places[level + 1U] == 0 ? 1U : path->places[level + 1U];
    const uint32_t left_number = parent->entries[place - 1U].target;
    const uint32_t right_number = parent->entries[place].target;
    store_node *const left = store_node_at(table, left_number);
    store_node *const right = store_node_at(table, right_number);
    const uint32_t total = left->count + right->count;
    if (total <= STORE_FANOUT) {
        store_move_entries(left, left->count, right, 0, right->count);
        store_link_nodes(table, left_number, right->beside[ALLOT_ASCENDING]);
        store_free_node(table, right_number);
        store_cut_entries(parent, place, 1);
        return;
    }
    const uint32_t half = total / 2U;
    if (left->count < half) {
        store_move_entries(left, left->count, right, 0, half - left->count);
    } else {
        store_move_entries(right, 0, left, half, left->count - half);
    }
    parent->entries[place].prefix = store_note_least(table, right, level);
}

ALLOT_FUNCTION void allot_store_tree_remove(store_probe *probe, uint32_t slot)
{
    store_path path;
    probe->tie = slot + 1U;
    (void)allot_store_descend(probe, &path);
    store_cut_entries(path.nodes[0], path.places[0] - 1U, 1);
    if (path.places[0] == 1) {
        store_spread_least(probe, &path);
    }
    const uint32_t height = probe->root->tree.height;
    for (uint32_t level = 0; level < height && path.nodes[level]->count < STORE_HALF; level++) {
        store_refill(probe->table, &path, level);
    }
    if (height != 0 && path.nodes[height]->count == 1) {
        store_free_node(probe->table, probe->root->tree.node);
        probe->root->tree.node = path.nodes[height]->entries[0].target;
        probe->root->tree.height--;
    }
}
