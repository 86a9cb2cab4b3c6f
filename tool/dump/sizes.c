#include "dump/sizes.h"

#include <allot/list_heap.h>
#include <allot/slab.h>

// The macros are expanded only from here on, so they take each function's parameter.
#undef ALLOT_ALIGNMENT
#define ALLOT_ALIGNMENT alignment

aligned_sizes sizes_for(uint32_t alignment)
{
    return (aligned_sizes){
        .list_header_bytes = (uint32_t)ALLOT_LIST_HEAP_HEADER_BYTES,
        .list_state_bytes = (uint32_t)ALLOT_LIST_HEAP_STATE_BYTES,
        .slab_header_bytes = (uint32_t)ALLOT_SLAB_HEADER_BYTES,
        .slab_step_bytes = ALLOT_SLAB_STEP_BYTES,
    };
}

uint32_t slab_route_bytes_for(uint32_t alignment, uint32_t largest_slot)
{
    return (uint32_t)ALLOT_SLAB_ROUTE_BYTES(largest_slot);
}
