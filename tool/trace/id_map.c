#include "trace/id_map.h"

#include <stdlib.h>

/// IDs are counters or addresses at some stride, so every bit has to reach the index.
static size_t home_of(const id_map *map, uint64_t id)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t mixed = id * golden_ratio;
    return (size_t)(((mixed ^ (mixed >> 32)) * golden_ratio) >> 32) & (map->capacity - 1);
}

static id_entry *probe(const id_map *map, uint64_t id)
{
    size_t index = home_of(map, id);
    while (map->entries[index].live && map->entries[index].id != id) {
        index = (index + 1) & (map->capacity - 1);
    }
    return &map->entries[index];
}

static bool grow(id_map *map)
{
    const size_t capacity = map->capacity == 0 ? 1024 : 2 * map->capacity;
    const id_map larger = {calloc(capacity, sizeof(id_entry)), capacity, map->count};
    if (larger.entries == NULL) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].live) {
            *probe(&larger, map->entries[i].id) = map->entries[i];
        }
    }
    free(map->entries);
    *map = larger;
    return true;
}

id_entry *id_map_find(id_map *map, uint64_t id)
{
    if (2 * map->count >= map->capacity && !grow(map)) {
        return NULL;
    }
    return probe(map, id);
}

void id_map_prefetch(const id_map *map, uint64_t id)
{
    if (map->capacity != 0) {
        __builtin_prefetch(&map->entries[home_of(map, id)]);
    }
}

void id_map_insert(id_map *map, id_entry *entry, uint64_t id)
{
    *entry = (id_entry){.id = id, .live = true};
    map->count++;
}

void id_map_remove(id_map *map, id_entry *entry)
{
    // Each later entry that was probed past the gap moves back into it, so none is cut off.
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry - map->entries);
    for (size_t i = (gap + 1) & mask; map->entries[i].live; i = (i + 1) & mask) {
        if (((i - home_of(map, map->entries[i].id)) & mask) >= ((i - gap) & mask)) {
            map->entries[gap] = map->entries[i];
            gap = i;
        }
    }
    map->entries[gap].live = false;
    map->count--;
}

void id_map_release(id_map *map)
{
    free(map->entries);
    *map = (id_map){0};
}
