#include "list/verify.h"

typedef struct list_request {
    uint32_t block_bytes;
    size_t alignment;
} list_request;

ALLOT_INLINE list_request list_request_for(size_t alignment, size_t bytes)
{
    return (list_request){
        .block_bytes = (uint32_t)ALLOT_ROUND_UP(bytes + NODE_BYTES, ALLOT_ALIGNMENT),
        .alignment = alignment,
    };
}

/// What to leave free at the front of the block at `node`, so that the rest is aligned.
ALLOT_INLINE uintptr_t lead_for(const allot_list_heap *heap, node_ref node, size_t alignment)
{
    if (alignment <= ALLOT_ALIGNMENT) {
        return 0;
    }
    const uintptr_t lead = padding_to((uintptr_t)node_payload(heap, node), alignment);
    return lead != 0 && lead < NODE_LEAST_BLOCK_BYTES ? lead + alignment : lead;
}

typedef enum list_search {
    LIST_SEARCH_FOUND,
    LIST_SEARCH_FAILED,
    LIST_SEARCH_MET_DAMAGE,
} list_search;

/// Sets `chosen->above` to the free block that serves `request`, or to the damaged one.
ALLOT_INLINE list_search search_free_list(allot_list_heap *heap, list_request request,
                                          list_gap *chosen)
{
    list_gap gap = first_gap(heap);
    *chosen = gap;
    if (ALLOT_CHECKS && ALLOT_UNLIKELY(!can_be_node(heap, gap.above))) {
        return LIST_SEARCH_MET_DAMAGE;
    }
    uint32_t chosen_bytes = 0;
    bool is_settled = false;
    for (; !is_settled && gap.above != heap->end_marker; gap = next_gap(heap, gap)) {
        if (ALLOT_CHECKS && ALLOT_UNLIKELY(!free_node_is_sound(heap, gap.above))) {
            *chosen = gap;
            return LIST_SEARCH_MET_DAMAGE;
        }
        const uint32_t bytes = node_at(heap, gap.above)->size;
        if (bytes >= request.block_bytes && (chosen_bytes == 0 || bytes < chosen_bytes) &&
            bytes - request.block_bytes >= lead_for(heap, gap.above, request.alignment)) {
            *chosen = gap;
            chosen_bytes = bytes;
            is_settled = heap->fit == ALLOT_FIRST_FIT || bytes == request.block_bytes;
        }
    }
    if (ALLOT_CHECKS && chosen_bytes != 0 &&
        !node_follows(heap, chosen->above + chosen_bytes, node_at(heap, chosen->above)->next)) {
        return LIST_SEARCH_MET_DAMAGE;
    }
    note_search_length(heap, gap.passed);
    return chosen_bytes != 0 ? LIST_SEARCH_FOUND : LIST_SEARCH_FAILED;
}

/// Cuts the free block at `node` in two after `bytes`. Both parts are on the list.
ALLOT_INLINE void split_node(const allot_list_heap *heap, node_ref node, uint32_t bytes)
{
    list_node *const front = node_at(heap, node);
    *node_at(heap, node + bytes) = (list_node){.next = front->next, .size = front->size - bytes};
    *front = (list_node){.next = node + bytes, .size = bytes};
}

/// Serves `request` from the free block at `gap.above`.
ALLOT_INLINE void *take_node(allot_list_heap *heap, list_gap gap, list_request request)
{
    const uint32_t lead = (uint32_t)lead_for(heap, gap.above, request.alignment);
    if (lead != 0) {
        split_node(heap, gap.above, lead);
        gap = next_gap(heap, gap);
    }
    list_node *const taken = node_at(heap, gap.above);
    if (taken->size - request.block_bytes > NODE_SPARE_BYTES) {
        split_node(heap, gap.above, request.block_bytes);
    }
    node_at(heap, gap.below)->next = taken->next;
    gauge_take(&heap->gauge, taken->size);
    heap->changes += 1U;
    *taken = (list_node){.next = 0, .size = taken->size | NODE_USED};
    return node_payload(heap, gap.above);
}

ALLOT_STEP void *alloc_from_list(allot_list_heap *heap, size_t alignment, size_t bytes)
{
    const list_request request = list_request_for(alignment, bytes);
    const allot_lock_key key = allot_lock_enter(&heap->lock);
    const uint32_t free_bytes = gauge_free_bytes(&heap->gauge);
    list_gap chosen = {0};
    list_search search = LIST_SEARCH_FAILED;
    // The first bound on `bytes` rules out a block size that has wrapped.
    if (bytes != 0 && bytes <= ALLOT_LIST_HEAP_MAX_ARRAY_BYTES &&
        request.block_bytes <= free_bytes) {
        search = search_free_list(heap, request, &chosen);
    } else {
        note_search_length(heap, 0);
    }
    void *const block = search == LIST_SEARCH_FOUND ? take_node(heap, chosen, request) : NULL;
    if (search == LIST_SEARCH_FAILED) {
        record_failure(&heap->failures, bytes, alignment, free_bytes);
    }
    allot_lock_leave(&heap->lock, key);

    if (ALLOT_UNLIKELY(search == LIST_SEARCH_FAILED)) {
        allot_on_out_of_memory(heap, bytes);
    } else if (ALLOT_UNLIKELY(search == LIST_SEARCH_MET_DAMAGE)) {
        allot_on_fault(ALLOT_FAULT_DAMAGE, heap, node_payload(heap, chosen.above));
    }
    return block;
}

ALLOT_FUNCTION void *allot_list_heap_alloc(allot_list_heap *heap, size_t bytes)
{
    return alloc_from_list(heap, ALLOT_ALIGNMENT, bytes);
}

ALLOT_FUNCTION void *allot_list_heap_aligned_alloc(allot_list_heap *heap, size_t alignment,
                                                   size_t bytes)
{
    return is_power_of_two(alignment) ? alloc_from_list(heap, alignment, bytes) : NULL;
}
