/// The sizes in the library's headers that depend on ALLOT_ALIGNMENT, for a target's alignment.
#ifndef ALLOT_TOOL_DUMP_SIZES_H
#define ALLOT_TOOL_DUMP_SIZES_H

#include <stdint.h>

typedef struct aligned_sizes {
    uint32_t list_header_bytes;
    uint32_t list_state_bytes;
    uint32_t slab_header_bytes;
    uint32_t slab_step_bytes;
} aligned_sizes;

aligned_sizes sizes_for(uint32_t alignment);

uint32_t slab_route_bytes_for(uint32_t alignment, uint32_t largest_slot);

#endif
