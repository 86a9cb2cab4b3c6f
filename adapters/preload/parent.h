/// What parent.c knows beyond local/parent.h.
#ifndef ALLOT_PRELOAD_PARENT_H
#define ALLOT_PRELOAD_PARENT_H

#include <stddef.h>

/// The chunks that are mappings of their own.
typedef struct own_mappings {
    size_t count;
    size_t bytes;
    size_t slot_bytes; ///< Besides those: chunks of slots that no arena could give.
} own_mappings;

own_mappings parent_own_mappings(void);

/// From now on, only a chunk that no arena can hold is a mapping of its own.
void parent_avoid_own_mappings(void);

#endif
