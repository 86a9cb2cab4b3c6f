#include "engine/hole_tree.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = HOLE_TREE_WIDTH
};

/// A leaf's slot is as a branch's, with a count of 1 and no child. Slots beyond `length` have the
/// highest key and nothing else, so that loops can run over all of them without a branch.
typedef struct hole_node {
    uint64_t keys[WIDTH];
    int32_t largest[WIDTH];
    uint32_t counts[WIDTH];
    uint32_t children[WIDTH]; ///< The first links vacant nodes.
    uint32_t length;
} hole_node;

typedef struct hole_slot {
    hole_entry entry;
    uint32_t count;
    uint32_t child;
} hole_slot;

static const hole_slot unused_slot = {.entry.key = UINT64_MAX};

static hole_slot slot_of(const hole_node *node, uint32_t i)
{
    return (hole_slot){{node->keys[i], node->largest[i]}, node->counts[i], node->children[i]};
}

static void set_slot(hole_node *node, uint32_t i, hole_slot slot)
{
    node->keys[i] = slot.entry.key;
    node->largest[i] = slot.entry.bytes;
    node->counts[i] = slot.count;
    node->children[i] = slot.child;
}

static void open_slot(hole_node *node, uint32_t at, hole_slot slot)
{
    for (uint32_t i = node->length++; i > at; i--) {
        set_slot(node, i, slot_of(node, i - 1));
    }
    set_slot(node, at, slot);
}

static void close_slot(hole_node *node, uint32_t at)
{
    node->length--;
    for (uint32_t i = at; i < node->length; i++) {
        set_slot(node, i, slot_of(node, i + 1));
    }
    set_slot(node, node->length, unused_slot);
}

/// What a branch knows of its child.
static hole_slot summary_of(const hole_tree *tree, uint32_t child)
{
    const hole_node *const node = &tree->nodes[child];
    int32_t largest = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < WIDTH; i++) {
        largest = node->largest[i] > largest ? node->largest[i] : largest;
        count += node->counts[i];
    }
    return (hole_slot){{node->keys[node->length - 1], largest}, count, child};
}

/// Tells the branches above `level` that the node there has changed.
static void refresh_above(hole_tree *tree, const hole_place *place, uint32_t level)
{
    for (; level + 1 < tree->levels; level++) {
        set_slot(&tree->nodes[place->path[level + 1].node], place->path[level + 1].slot,
                 summary_of(tree, place->path[level].node));
    }
}

static uint32_t new_node(hole_tree *tree)
{
    const uint32_t number = tree->vacant != 0 ? tree->vacant : ++tree->used;
    hole_node *const node = &tree->nodes[number];
    tree->vacant = tree->vacant != 0 ? node->children[0] : 0;
    *node = (hole_node){.length = 0};
    memset(node->keys, 0xFF, sizeof node->keys);
    return number;
}

void hole_tree_reserve(hole_tree *tree, uint32_t insertions)
{
    const uint32_t needed = tree->used + 1 + insertions * HOLE_TREE_MOST_LEVELS;
    if (needed > tree->capacity) {
        tree->capacity = 2 * needed;
        tree->nodes = array_resize(tree->nodes, tree->capacity, sizeof *tree->nodes);
    }
}

void hole_tree_clear(hole_tree *tree, uint64_t last_key)
{
    *tree = (hole_tree){tree->nodes, tree->capacity, .levels = 1, .count = 1};
    hole_tree_reserve(tree, 2);
    tree->root = new_node(tree);
    open_slot(&tree->nodes[tree->root], 0, (hole_slot){{last_key, HOLE_TREE_ENDLESS}, .count = 1});
}

void hole_tree_release(hole_tree *tree)
{
    free(tree->nodes);
    *tree = (hole_tree){0};
}

/// One of `key` and `bytes` is the least of its type, which leaves only the other's loop.
static inline uint32_t first_slot_with(const hole_node *node, uint64_t key, int32_t bytes)
{
    uint32_t slot = 0;
    while (node->largest[slot] < bytes) {
        slot++;
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < WIDTH; i++) {
        slot += node->keys[i] < key ? 1U : 0U;
    }
    return slot;
}

static inline hole_entry descend(const hole_tree *tree, uint64_t key, int32_t bytes,
                                 hole_place *place)
{
    hole_slot chosen = {.child = tree->root};
    for (uint32_t level = tree->levels; level-- > 0;) {
        const hole_node *const node = &tree->nodes[chosen.child];
        place->path[level].node = chosen.child;
        place->path[level].slot = first_slot_with(node, key, bytes);
        chosen = slot_of(node, place->path[level].slot);
    }
    return chosen.entry;
}

hole_entry hole_tree_seek(const hole_tree *tree, uint64_t key, hole_place *place)
{
    return descend(tree, key, INT32_MIN, place);
}

hole_entry hole_tree_fit(const hole_tree *tree, int32_t bytes, hole_place *place)
{
    return descend(tree, 0, bytes, place);
}

hole_entry hole_tree_before(const hole_tree *tree, const hole_place *place, hole_place *before)
{
    *before = *place;
    uint32_t level = 0;
    while (before->path[level].slot == 0) {
        level++;
    }
    before->path[level].slot--;
    for (; level > 0; level--) {
        const uint32_t child =
            tree->nodes[before->path[level].node].children[before->path[level].slot];
        before->path[level - 1].node = child;
        before->path[level - 1].slot = tree->nodes[child].length - 1;
    }
    return slot_of(&tree->nodes[before->path[0].node], before->path[0].slot).entry;
}

uint32_t hole_tree_rank(const hole_tree *tree, const hole_place *place)
{
    uint32_t rank = place->path[0].slot;
    for (uint32_t level = 1; level < tree->levels; level++) {
        const hole_node *const node = &tree->nodes[place->path[level].node];
        for (uint32_t i = 0; i < WIDTH; i++) {
            rank += node->counts[i] & (0U - (i < place->path[level].slot));
        }
    }
    return rank;
}

void hole_tree_replace(hole_tree *tree, const hole_place *place, hole_entry entry)
{
    set_slot(&tree->nodes[place->path[0].node], place->path[0].slot,
             (hole_slot){entry, .count = 1});
    refresh_above(tree, place, 0);
}

/// Moves the lower half of a full node into a new one, and returns that.
static uint32_t split_off_lower_half(hole_tree *tree, hole_node *full)
{
    const uint32_t number = new_node(tree);
    hole_node *const lower = &tree->nodes[number];
    lower->length = full->length = WIDTH / 2;
    for (uint32_t i = 0; i < WIDTH / 2; i++) {
        set_slot(lower, i, slot_of(full, i));
        set_slot(full, i, slot_of(full, i + WIDTH / 2));
        set_slot(full, i + WIDTH / 2, unused_slot);
    }
    return number;
}

void hole_tree_insert_before(hole_tree *tree, const hole_place *place, hole_entry entry)
{
    hole_slot slot = {entry, .count = 1};
    tree->count++;
    for (uint32_t level = 0; level < tree->levels; level++) {
        hole_node *const node = &tree->nodes[place->path[level].node];
        if (level != 0) {
            set_slot(node, place->path[level].slot, summary_of(tree, place->path[level - 1].node));
        }
        open_slot(node, place->path[level].slot, slot);
        if (node->length < WIDTH) {
            refresh_above(tree, place, level);
            return;
        }
        slot = summary_of(tree, split_off_lower_half(tree, node));
    }
    const hole_slot upper = summary_of(tree, tree->root);
    tree->root = new_node(tree);
    tree->levels++;
    open_slot(&tree->nodes[tree->root], 0, slot);
    open_slot(&tree->nodes[tree->root], 1, upper);
}

void hole_tree_erase(hole_tree *tree, const hole_place *place)
{
    tree->count--;
    for (uint32_t level = 0;; level++) {
        hole_node *const node = &tree->nodes[place->path[level].node];
        close_slot(node, place->path[level].slot);
        if (node->length != 0) {
            refresh_above(tree, place, level);
            return;
        }
        node->children[0] = tree->vacant;
        tree->vacant = place->path[level].node;
    }
}
