// A walk goes from header to header and along the free list at once, so each verifies the other. It
// releases the lock between blocks. If the heap changes meanwhile, the header that it was to read
// next may have been merged away, so it finds its place again as a free does.
#include "allocator/check.h"
#include "list/verify.h"

/// Starts as all zero.
typedef struct list_walk {
    node_ref node;      ///< The next block to show or, after damage, the damaged node.
    node_ref next_free; ///< The first free block from there up. 0 until the walk is placed.
    uint32_t changes;   ///< The heap's, when those two were right.
    uint32_t was_disturbed;
    uint32_t free_bytes; ///< In the blocks shown.
} list_walk;

CHECK_PLACE(list_walk)

ALLOT_INLINE bool place_list_walk(const allot_list_heap *heap, list_walk *walk)
{
    if (walk->next_free != 0 && walk->changes == heap->changes) {
        return true;
    }
    walk->was_disturbed = walk->next_free != 0;
    walk->changes = heap->changes;
    list_gap gap = {0};
    if (!find_gap(heap, walk->node, true, &gap)) {
        walk->node = can_be_node(heap, gap.above) ? gap.above : gap.below;
        return false;
    }
    walk->next_free = gap.above;
    return find_node(heap, gap, walk->node, &walk->node);
}

ALLOT_INLINE bool list_marker_is_sound(const allot_list_heap *heap)
{
    const list_node *const marker = node_at(heap, heap->end_marker);
    return marker->next == 0 && marker->size == 0;
}

/// Sets `*block` to the next block, or leaves it alone at the end. False on damage.
ALLOT_APART bool take_list_walk_step(const allot_list_heap *heap, list_walk *walk,
                                     allot_block *block)
{
    if (!place_list_walk(heap, walk)) {
        return false;
    }
    const node_ref node = walk->node;
    if (node == heap->end_marker) {
        return list_marker_is_sound(heap) &&
               (walk->was_disturbed != 0 || walk->free_bytes == gauge_free_bytes(&heap->gauge));
    }
    if (!node_follows(heap, node, walk->next_free)) {
        return false;
    }
    const uint32_t bytes = node_bytes(heap, node);
    *block = (allot_block){
        .address = node_payload(heap, node),
        .usable_bytes = bytes - NODE_BYTES,
        .total_bytes = bytes,
        .used = node != walk->next_free,
    };
    walk->node += bytes;
    if (!block->used) {
        walk->next_free = node_at(heap, node)->next;
        walk->free_bytes += bytes;
    }
    return true;
}

/// Of the words that never change, so it needs no lock: an overrun from below may have reached
/// that.
ALLOT_INLINE bool list_state_is_sound(const allot_list_heap *heap)
{
    const uint32_t spanned = heap->end_marker + NODE_BYTES - node_ref_to(heap, (uintptr_t)heap);
    return stamp_is_sound_at(&heap->stamp, heap, LIST_HEAP_MAGIC, LIST_HEAP_FORMAT_VERSION,
                             STAMP_CHECKS_UNGUARDED) &&
           heap->total_bytes - spanned < 2U * ALLOT_ALIGNMENT &&
           can_be_node(heap, heap->end_marker) && heap->fit <= ALLOT_BEST_FIT &&
           heap->start.size == 0;
}

ALLOT_FUNCTION bool allot_list_heap_walk(allot_list_heap *heap, allot_visitor *visit, void *context)
{
    if (!list_state_is_sound(heap)) {
        return false;
    }
    for (list_walk walk = {0};;) {
        allot_block block = {0};
        const allot_lock_key key = allot_lock_enter(&heap->lock);
        const bool is_sound = take_list_walk_step(heap, &walk, &block);
        allot_lock_leave(&heap->lock, key);
        if (block.address == NULL || !visit(&block, context)) {
            return is_sound;
        }
    }
}

/// The used block that ends at `node`, or NULL.
ALLOT_INLINE const void *list_block_before(const allot_list_heap *heap, node_ref node)
{
    list_gap gap = {0};
    node_ref at = 0;
    if (!find_gap(heap, node, true, &gap) || !find_node(heap, gap, 0, &at)) {
        return NULL;
    }
    for (; at < node && used_node_is_sound(heap, at, gap.above); at += node_bytes(heap, at)) {
        if (at + node_bytes(heap, at) == node) {
            return node_payload(heap, at);
        }
    }
    return NULL;
}

/// Says where a walk met damage. Under the lock.
ALLOT_INLINE allot_check_status blame_list_node(const allot_list_heap *heap,
                                                allot_check_cursor *cursor, node_ref node)
{
    const bool is_in_state =
        node == start_node(heap) || (node == heap->end_marker && list_marker_is_sound(heap));
    return is_in_state
               ? check_found(cursor, heap, NULL)
               : check_found(cursor, node_payload(heap, node), list_block_before(heap, node));
}

ALLOT_FUNCTION allot_check_status allot_list_heap_check_unit(allot_list_heap *heap,
                                                             allot_check_cursor *cursor,
                                                             allot_visitor *visit, void *context)
{
    if (!list_state_is_sound(heap)) {
        return check_found(cursor, heap, NULL);
    }
    list_walk *const walk = list_walk_in(cursor);
    allot_block block = {0};
    const allot_lock_key key = allot_lock_enter(&heap->lock);
    const allot_check_status status = take_list_walk_step(heap, walk, &block)
                                          ? ALLOT_CHECK_SOUND
                                          : blame_list_node(heap, cursor, walk->node);
    allot_lock_leave(&heap->lock, key);
    return block.address == NULL ? status : check_show(cursor, &block, visit, context);
}

ALLOT_FUNCTION bool allot_list_heap_check(allot_list_heap *heap)
{
    RETURN_WHOLE_PASS(allot_list_heap_check_unit(heap, &cursor, NULL, NULL));
}
