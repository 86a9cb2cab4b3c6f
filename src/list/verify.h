/// Telling sound headers from overwritten ones. A node is read only after what leads to it has been
/// verified, and every step leads upwards, so no damage can make a checked call stray or loop.
#ifndef ALLOT_LIST_VERIFY_H
#define ALLOT_LIST_VERIFY_H

#include "list/layout.h"

/// Whether a block of `bytes` can lie from `node` up to at most `limit`.
ALLOT_INLINE bool node_size_is_sound(node_ref node, uint32_t bytes, node_ref limit)
{
    return bytes >= NODE_LEAST_BLOCK_BYTES && bytes <= limit - node && bytes % ALLOT_ALIGNMENT == 0;
}

/// Whether `node` can be the start node's link.
ALLOT_INLINE bool can_be_node(const allot_list_heap *heap, node_ref node)
{
    const uint32_t distance = node - first_node(heap);
    return distance <= heap->end_marker - first_node(heap) && distance % ALLOT_ALIGNMENT == 0;
}

/// `node` is one that can_be_node. A link that leads downwards reads as one that leads too far.
ALLOT_STEP bool free_node_is_sound(const allot_list_heap *heap, node_ref node)
{
    const uint32_t reach = node_at(heap, node)->next - node;
    const uint32_t bytes = node_at(heap, node)->size;
    const uint32_t room = heap->end_marker - node;
    return reach <= room && bytes >= NODE_LEAST_BLOCK_BYTES &&
           (reach | bytes) % ALLOT_ALIGNMENT == 0 &&
           (ALLOT_LIKELY(bytes < reach) || (bytes == reach && reach == room));
}

/// Whether a used block lies at `node`, and ends by `next_free`.
ALLOT_STEP bool used_node_is_sound(const allot_list_heap *heap, node_ref node, node_ref next_free)
{
    return node_at(heap, node)->next == 0 &&
           node_size_is_sound(node, node_at(heap, node)->size ^ NODE_USED, next_free);
}

/// Whether a block that ends at `node` is followed by a header, which vouches for its size.
ALLOT_STEP bool node_follows(const allot_list_heap *heap, node_ref node, node_ref next_free)
{
    if (node != next_free) {
        return used_node_is_sound(heap, node, next_free);
    }
    return node == heap->end_marker || free_node_is_sound(heap, node);
}

/// A place in the list: between two free blocks, or the start node and the end marker.
typedef struct list_gap {
    node_ref below;
    node_ref above;
    uint32_t passed; ///< The free blocks up to `below`.
} list_gap;

ALLOT_INLINE list_gap first_gap(const allot_list_heap *heap)
{
    return (list_gap){.below = start_node(heap), .above = heap->start.next};
}

ALLOT_INLINE list_gap next_gap(const allot_list_heap *heap, list_gap gap)
{
    return (list_gap){gap.above, node_at(heap, gap.above)->next, gap.passed + 1U};
}

/// Finds the gap whose `above` is the first free block from `target` up. False on damage.
ALLOT_INLINE bool find_gap(const allot_list_heap *heap, node_ref target, bool verify, list_gap *gap)
{
    *gap = first_gap(heap);
    if (verify && !can_be_node(heap, gap->above)) {
        return false;
    }
    for (; gap->above < target; *gap = next_gap(heap, *gap)) {
        if (verify && !free_node_is_sound(heap, gap->above)) {
            return false;
        }
    }
    return true;
}

/// Steps over the used blocks of `gap`, to the first block that starts at `target` or higher. False
/// on damage.
ALLOT_STEP bool find_node(const allot_list_heap *heap, list_gap gap, node_ref target,
                          node_ref *node)
{
    *node = gap.passed == 0 ? first_node(heap) : gap.below + node_bytes(heap, gap.below);
    for (; *node < target; *node += node_at(heap, *node)->size ^ NODE_USED) {
        if (ALLOT_UNLIKELY(!used_node_is_sound(heap, *node, gap.above))) {
            return false;
        }
    }
    return true;
}

#endif
