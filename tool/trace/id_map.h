/// The live blocks of a trace, by ID. One flat table: with millions of blocks live, a node for each
/// would take most of the reader's time.
#ifndef ALLOT_TOOL_TRACE_ID_MAP_H
#define ALLOT_TOOL_TRACE_ID_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct id_entry {
    uint64_t id;
    uint32_t index; ///< For a block, of its latest alloc or realloc.
    bool live;
} id_entry;

/// All zero is an empty map.
typedef struct id_map {
    id_entry *entries;
    size_t capacity; ///< A power of two, at least twice `count`.
    size_t count;
} id_map;

/// The entry for `id` if it is live, or else the vacant one where it belongs. Valid until the next
/// call. NULL if memory ran out.
id_entry *id_map_find(id_map *map, uint64_t id);

/// Makes a coming id_map_find for `id` quicker.
void id_map_prefetch(const id_map *map, uint64_t id);

/// Fills the vacant `entry` that id_map_find gave for `id`.
void id_map_insert(id_map *map, id_entry *entry, uint64_t id);

void id_map_remove(id_map *map, id_entry *entry);

void id_map_release(id_map *map);

#endif
