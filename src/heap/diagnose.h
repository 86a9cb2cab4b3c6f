/// Which mistake a pointer is, once it is known to be no used block between sound neighbours.
#ifndef ALLOT_HEAP_DIAGNOSE_H
#define ALLOT_HEAP_DIAGNOSE_H

#include "heap/regions.h"

ALLOT_PEEKING allot_fault diagnose_block(const allot_heap *heap, const void *block)
{
    const heap_ref start = start_of(heap, block);
    const heap_span span = span_around(heap, start);
    const heap_ref first = first_block_of(heap, span);
    const heap_ref marker = end_marker_of(span);
    if (start - first >= marker - first) {
        return ALLOT_FAULT_FOREIGN_POINTER;
    }
    if ((start - first) % GRANULE_BYTES != 0) {
        return ALLOT_FAULT_MISALIGNED_POINTER;
    }
    // Both tags of a kind differ from each other in this bit alone.
    const uint32_t either = ~(uint32_t)TAG_SLIVER;
    const uint32_t room = in_eighths(marker - start);
    if (in_eighths((*header_at(heap, start) - start) & either) <= room) {
        return ALLOT_FAULT_DOUBLE_FREE;
    }
    return in_eighths((read_used(heap, start) & either) - TAG_USED) <= room
               ? ALLOT_FAULT_DAMAGE
               : ALLOT_FAULT_BAD_HEADER;
}

#endif
