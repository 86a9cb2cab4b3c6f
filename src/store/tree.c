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
    store_forget_last_leaf(table);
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
            : store_compare(probe, store_data_of(store_record_at(probe->table, slot)));
    return order == 0 ? slot < probe->tie : order < 0;
}

ALLOT_INLINE size_t store_reaches(const store_entry *entry, uint32_t prefix)
{
    return entry->prefix <= prefix ? 1U : 0U;
}

/// Moves `place` on by up to three steps. The comparisons neither branch nor wait for each other.
ALLOT_INLINE size_t store_quarter(const store_entry *entries, uint32_t prefix, size_t place,
                                  size_t step)
{
    const store_entry *const first = &entries[place] + (step - 1U);
    return place + step * (store_reaches(first, prefix) + store_reaches(first + step, prefix) +
                           store_reaches(first + step + step, prefix));
}

/// How many of the first `high` entries lie before the probe.
STORE_DETOUR uint32_t store_bisect(const store_probe *probe, uint32_t prefix,
                                   const store_entry *entries, uint32_t high, uint32_t level)
{
    // Most prefixes have no twin.
    uint32_t low =
        !ALLOT_FOR_SIZE && (high == 1 || entries[high - 2U].prefix != prefix) ? high - 1U : 0U;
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

ALLOT_STEP uint32_t store_rank(const store_probe *probe, uint32_t prefix, const store_node *node,
                               uint32_t level)
{
    const store_entry *const entries = node->entries;
    size_t high = node->count;
    if (ALLOT_FOR_SIZE) {
        return store_bisect(probe, prefix, entries, (uint32_t)high, level);
    }
    if (high != 0 && entries[high - 1U].prefix > prefix) {
        high = store_quarter(entries, prefix, 0, 8);
        high = store_quarter(entries, prefix, high, 2);
        high += store_reaches(&entries[high], prefix);
    }
    if (high == 0 || entries[high - 1U].prefix != prefix) {
        return (uint32_t)high;
    }
    if (level == 0 && probe->index->key_words == 1 &&
        (high == 1 || entries[high - 2U].prefix != prefix)) {
        return (uint32_t)high - (entries[high - 1U].target < probe->tie ? 0U : 1U);
    }
    return store_bisect(probe, prefix, entries, (uint32_t)high, level);
}

ALLOT_FUNCTION uint32_t allot_store_rank(const store_probe *probe, uint32_t prefix,
                                         const store_node *leaf)
{
    return store_rank(probe, prefix, leaf, 0);
}

ALLOT_INLINE uint32_t store_approach(const store_probe *probe, store_path *path)
{
    const allot_table *const table = probe->table;
    const uint32_t prefix = store_prefix(probe);
    uint32_t number = probe->root->tree.node;
    store_node *node = store_node_at(table, number);
    path->height = probe->root->tree.height;
    for (size_t level = path->height; level != 0; level--) {
        const uint32_t rank = store_rank(probe, prefix, node, (uint32_t)level);
        const uint32_t place = rank - (rank != 0 ? 1U : 0U);
        path->nodes[level] = node;
        path->places[level] = place;
        number = node->entries[place].target;
        node = store_node_at(table, number);
        if (store_is_large(table)) {
            store_prefetch_node(node);
        }
    }
    path->prefix = prefix;
    path->nodes[0] = node;
    return number;
}

ALLOT_FUNCTION void allot_store_approach(const store_probe *probe, store_path *path)
{
    (void)store_approach(probe, path);
}

ALLOT_FUNCTION uint32_t allot_store_descend(const store_probe *probe, store_path *path)
{
    const uint32_t number = store_approach(probe, path);
    path->places[0] = store_rank(probe, path->prefix, path->nodes[0], 0);
    return number;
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
    return leaf->entries[place].prefix == path.prefix &&
                   store_compare(probe, store_data_of(store_record_at(probe->table, slot))) == 0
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
ALLOT_STEP void store_spread_least(const store_path *path)
{
    const store_entry least = path->nodes[0]->entries[0];
    path->nodes[0]->least_slot = least.target;
    for (uint32_t level = 1; level <= path->height; level++) {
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
    if (level == path->height) {
        const store_entry only = {store_note_least(table, node, level), probe->root->tree.node};
        probe->root->tree.node = allot_store_new_node(table);
        probe->root->tree.height = ++path->height;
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

/// For an insert at the end of a full leaf. Splits alone would leave rising keys in half-full ones.
ALLOT_STEP void store_pack_behind(const allot_table *table, store_path *path)
{
    store_node *const leaf = path->nodes[0];
    store_entry *const entry = &path->nodes[1]->entries[path->places[1]];
    store_node *const left = path->places[1] == 0 ? leaf : store_node_at(table, entry[-1].target);
    if (left->count == STORE_HALF) {
        store_move_entries(left, STORE_HALF, leaf, 0, STORE_HALF);
        entry->prefix = store_note_least(table, leaf, 0);
        path->places[0] = STORE_HALF;
    }
}

ALLOT_FUNCTION void allot_store_tree_insert(store_probe *probe, uint32_t slot)
{
    store_path path;
    probe->tie = slot;
    const uint32_t leaf = allot_store_descend(probe, &path);
    if (!ALLOT_FOR_SIZE && path.places[0] == STORE_FANOUT && path.height != 0) {
        store_pack_behind(probe->table, &path);
    }
    uint32_t full = 0;
    while (full <= path.height && path.nodes[full]->count == STORE_FANOUT) {
        full++;
    }
    while (full != 0) {
        store_split(probe, &path, --full);
    }
    const store_entry entry = {path.prefix, slot};
    store_put_entries(path.nodes[0], path.places[0], &entry, 1);
    if (!ALLOT_FOR_SIZE) {
        const bool is_last =
            store_node_at(probe->table, leaf)->beside[ALLOT_ASCENDING] == STORE_NONE;
        probe->table->last_leaf = is_last ? leaf : STORE_NONE;
        probe->table->last_index = (uint8_t)(probe->root - probe->table->roots);
    }
    // Only the tree's first leaf gains a first entry, and no split moves the path to that.
    if (path.places[0] == 0) {
        store_spread_least(&path);
    }
}

/// Fills the node at `level` from a neighbour, or joins the two.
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
    // The next deletes are likely to be where this one was, so that node gets all it can.
    if (left->count < STORE_HALF) {
        store_move_entries(left, left->count, right, 0, right->count - STORE_HALF);
    } else {
        store_move_entries(right, 0, left, STORE_HALF, left->count - STORE_HALF);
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
        store_spread_least(&path);
    }
    const uint32_t height = path.height;
    for (uint32_t level = 0; level < height && path.nodes[level]->count < STORE_HALF; level++) {
        store_refill(probe->table, &path, level);
    }
    if (height != 0 && path.nodes[height]->count == 1) {
        store_free_node(probe->table, probe->root->tree.node);
        probe->root->tree.node = path.nodes[height]->entries[0].target;
        probe->root->tree.height--;
    }
}
