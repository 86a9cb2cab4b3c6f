#include "list/layout.h"

_Static_assert(ALLOT_ROUND_UP(sizeof(allot_list_heap), ALLOT_ALIGNMENT) ==
                   ALLOT_LIST_HEAP_STATE_BYTES,
               "the header misjudges the state");

ALLOT_FUNCTION allot_list_heap *allot_list_heap_init(void *memory, size_t bytes, allot_fit fit)
{
    const uintptr_t address = (uintptr_t)memory;
    // The state is a multiple of the alignment, so the array is as misaligned as the memory.
    const uintptr_t padding = padding_to(address, ALLOT_ALIGNMENT);
    if (memory == NULL || (fit != ALLOT_FIRST_FIT && fit != ALLOT_BEST_FIT) ||
        bytes < ALLOT_LIST_HEAP_BYTES(ALLOT_LIST_HEAP_MIN_ARRAY_BYTES + padding) ||
        bytes > ALLOT_LIST_HEAP_BYTES(ALLOT_LIST_HEAP_MAX_ARRAY_BYTES) ||
        address + (bytes - 1U) < address) {
        return NULL;
    }
    allot_list_heap *const heap = pointer_to(address + padding);
    const node_ref first = first_node(heap);
    const node_ref end_marker =
        node_ref_to(heap, (address + bytes - NODE_BYTES) & ~(uintptr_t)(ALLOT_ALIGNMENT - 1));
    *heap = (allot_list_heap){
        .stamp = stamp_at(heap, LIST_HEAP_MAGIC, LIST_HEAP_FORMAT_VERSION, STAMP_CHECKS_UNGUARDED),
        .gauge = {.lowest = end_marker - first},
        .total_bytes = (uint32_t)bytes,
        .fit = (uint32_t)fit,
        .end_marker = end_marker,
        .start = {.next = first},
    };
    *node_at(heap, first) = (list_node){.next = end_marker, .size = end_marker - first};
    *node_at(heap, end_marker) = (list_node){0};
    return heap;
}
