/// An ordered set of keys, each with a size. It finds a key, or the first that is large
/// enough, and how many come before it, in logarithmic time.
///
/// It is a B+tree whose branches know each child's last key, largest size and number of entries.
/// Nodes split when full and go when empty.
#ifndef ALLOT_TOOL_ENGINE_HOLE_TREE_H
#define ALLOT_TOOL_ENGINE_HOLE_TREE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    HOLE_TREE_WIDTH = 16,
    /// Each level takes eight times as many insertions as the last.
    HOLE_TREE_MOST_LEVELS = 24,
};

/// The size of a tree's last entry, which stays, and so ends every search.
#define HOLE_TREE_ENDLESS INT32_MAX

typedef struct hole_entry {
    uint64_t key;
    int32_t bytes;
} hole_entry;

/// Start it as all zero.
typedef struct hole_tree {
    struct hole_node *nodes;
    uint32_t capacity;
    uint32_t used;   ///< No node from here on has been used since the tree was cleared.
    uint32_t vacant; ///< The first in a list of those that have been and are not, or 0.
    uint32_t root;
    uint32_t levels;
    uint32_t count; ///< Of entries.
} hole_tree;

/// The way to an entry, from its leaf up. Good until an entry is inserted or erased.
typedef struct hole_place {
    struct {
        uint32_t node;
        uint32_t slot;
    } path[HOLE_TREE_MOST_LEVELS];
} hole_place;

/// Leaves only the last entry, with a key that is above all others, and room for an insertion.
void hole_tree_clear(hole_tree *tree, uint64_t last_key);

/// Makes room for `insertions`.
void hole_tree_reserve(hole_tree *tree, uint32_t insertions);

void hole_tree_release(hole_tree *tree);

/// The first entry whose key is at least `key`.
hole_entry hole_tree_seek(const hole_tree *tree, uint64_t key, hole_place *place);

/// The first entry whose size is at least `bytes`.
hole_entry hole_tree_fit(const hole_tree *tree, int32_t bytes, hole_place *place);

/// The entry before the one at `place`, which must not be the first.
hole_entry hole_tree_before(const hole_tree *tree, const hole_place *place, hole_place *before);

/// How many entries come before `place`.
uint32_t hole_tree_rank(const hole_tree *tree, const hole_place *place);

// These must keep the keys in order.

void hole_tree_replace(hole_tree *tree, const hole_place *place, hole_entry entry);
void hole_tree_insert_before(hole_tree *tree, const hole_place *place, hole_entry entry);
void hole_tree_erase(hole_tree *tree, const hole_place *place);

#endif
