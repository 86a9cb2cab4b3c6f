// Apart from the rest of the parent, so that only realloc links the heap's.
#include "heap/attempt.h"
#include "local/over_heap.h"

ALLOT_FUNCTION void *allot_local_parent_resize(allot_local_group *group, local_grant grant,
                                               size_t old_bytes, size_t bytes)
{
    (void)old_bytes;
    allot_heap *const heap = local_estate_of(group)->heap;
    return allot_heap_try_resize(heap, grant.memory, LOCAL_LINE_BYTES, bytes).block;
}
