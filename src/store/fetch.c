#include "store/fetch.h"

enum {
    STORE_LEAVES_AHEAD = 8,
    STORE_LINE_BYTES = 64,
};

/// The processor foresees such records by itself.
ALLOT_INLINE bool store_lie_in_a_row(const store_entry *entries, uint32_t count)
{
    return count == 0 || entries[count - 1U].target - entries[0].target == count - 1U;
}

ALLOT_FUNCTION void allot_store_fetch_records(const allot_table *table, const store_entry *entries,
                                              uint32_t count)
{
    if (store_lie_in_a_row(entries, count)) {
        return;
    }
    const size_t bytes = table->type->data_bytes;
    const size_t reach = (bytes < STORE_LINE_BYTES ? bytes : STORE_LINE_BYTES) - 1U;
    // A slot in added memory gives a wrong address, which does no harm.
    const uintptr_t start = (uintptr_t)table->first.records + sizeof(store_record);
    const size_t record_bytes = table->record_bytes;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *const data = pointer_to(start + entries[i].target * record_bytes);
        prefetch(data);
        prefetch(data + reach);
    }
}

/// Starts to fetch the leaves after the path's that may be in range. Returns how many `leaves` has.
ALLOT_STEP uint32_t store_fetch_leaves(const allot_table *table, const store_path *path,
                                       uint32_t bound, bool descends, const store_node **leaves)
{
    const store_node *parent = path->nodes[1];
    uint32_t place = path->places[1];
    uint32_t count = 1;
    for (; count < STORE_LEAVES_AHEAD && !(descends && parent->entries[place].prefix < bound);
         count++) {
        place += descends ? UINT32_MAX : 1U;
        if (place >= parent->count) {
            if (parent->beside[descends] == STORE_NONE) {
                break;
            }
            parent = store_node_at(table, parent->beside[descends]);
            place = descends ? parent->count - 1U : 0U;
        }
        if (!descends && parent->entries[place].prefix > bound) {
            break;
        }
        leaves[count] = store_node_at(table, parent->entries[place].target);
        store_prefetch_node(leaves[count]);
    }
    return count;
}

ALLOT_FUNCTION uint32_t allot_store_fetch_range(const store_probe *probe, uint32_t bound,
                                                allot_direction direction)
{
    if (probe->root->tree.height == 0) {
        return 0;
    }
    const bool descends = direction == ALLOT_DESCENDING;
    store_path path;
    allot_store_approach(probe, &path);
    const store_node *leaves[STORE_LEAVES_AHEAD] = {path.nodes[0]};
    const uint32_t count = store_fetch_leaves(probe->table, &path, bound, descends, leaves);
    if (store_lie_in_a_row(leaves[0]->entries, leaves[0]->count)) {
        return 0;
    }
    const uint32_t start = allot_store_rank(probe, path.prefix, leaves[0]);
    for (uint32_t i = 0; i < count; i++) {
        const store_entry *const entries = leaves[i]->entries;
        uint32_t low = i == 0 && !descends ? start : 0U;
        uint32_t high = i == 0 && descends ? start : leaves[i]->count;
        while (descends && low != high && entries[low].prefix < bound) {
            low++;
        }
        while (!descends && low != high && entries[high - 1U].prefix > bound) {
            high--;
        }
        allot_store_fetch_records(probe->table, entries + low, high - low);
    }
    return count;
}
