#include "adapters/preload/map.h"

#include "local/parent.h"

#include <sys/mman.h>

#define LEAF_BYTES ((size_t)((1ULL << 32) / MAP_STRETCH_BYTES + 1U) * sizeof(shared_word))

shared_word map_leaves[MAP_LEAVES];
static shared_word spare_leaf;

shared_word *map_borrow_leaf(void)
{
    shared_word *leaf = pointer_to(shared_take(NULL, &spare_leaf));
    if (leaf == NULL && (leaf = system_map(LEAF_BYTES)) != NULL) {
        (void)system_advise((uintptr_t)leaf, LEAF_BYTES, MADV_NOHUGEPAGE); // It is sparse.
    }
    return leaf;
}

void map_return_leaf(shared_word *leaf, const void *memory)
{
    shared_word *const place = &map_leaves[(uint64_t)(uintptr_t)memory >> 32];
    if (!shared_replace(NULL, place, 0, (uintptr_t)(leaf + 1)) &&
        !shared_replace(NULL, &spare_leaf, 0, (uintptr_t)leaf)) {
        system_unmap(leaf, LEAF_BYTES);
    }
}

bool map_cover(const void *memory, size_t bytes)
{
    const uint64_t last = ((uint64_t)(uintptr_t)memory + bytes - 1U) >> 32;
    for (uint64_t number = (uint64_t)(uintptr_t)memory >> 32; number <= last; number++) {
        const uintptr_t address = (uintptr_t)(number << 32);
        if (map_entry_for(address) != NULL) {
            continue;
        }
        shared_word *const leaf = number < MAP_LEAVES ? map_borrow_leaf() : NULL;
        if (leaf == NULL) {
            return false;
        }
        map_return_leaf(leaf, pointer_to(address));
    }
    return true;
}

void allot_local_parent_map(allot_local_group *group, uintptr_t from, uintptr_t to,
                            const local_chunk *chunk)
{
    (void)group;
    for (uintptr_t stretch = from / MAP_STRETCH_BYTES; stretch <= to / MAP_STRETCH_BYTES;
         stretch++) {
        shared_word *const entry = map_entry_for(stretch * MAP_STRETCH_BYTES);
        if (entry != NULL) {
            shared_poke(entry, (uintptr_t)chunk);
        }
    }
}

local_chunk *allot_local_parent_find(allot_local_group *group, const void *block)
{
    (void)group;
    local_chunk *const chunk = map_find_quickly(block);
    if (ALLOT_LIKELY(chunk != NULL)) {
        return chunk;
    }
    const shared_word *const before = map_entry_for((uintptr_t)block - MAP_STRETCH_BYTES);
    return before != NULL ? pointer_to(shared_peek(before)) : NULL;
}
