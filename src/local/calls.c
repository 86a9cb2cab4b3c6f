// The entry points that have a quick path.
#include "local/over_heap.h"
#include "local/quick.h"

ALLOT_FUNCTION void *allot_local_alloc(allot_local *local, size_t bytes)
{
    if (ALLOT_LIKELY(bytes <= local->group->shape.largest_slot)) {
        local_bin *const bin = local_bin_at(local, local->group->routes[local_steps(bytes)]);
        if (ALLOT_LIKELY(local_has_cached(bin))) {
            return local_pop(bin);
        }
    }
    return allot_local_serve(local, ALLOT_ALIGNMENT, bytes, LOCAL_FOR_BLOCK);
}

ALLOT_FUNCTION void *allot_local_calloc(allot_local *local, size_t count, size_t bytes)
{
    return allot_local_serve(local, ALLOT_ALIGNMENT, saturating_product(count, bytes),
                             LOCAL_FOR_ZEROS);
}

ALLOT_FUNCTION void *allot_local_aligned_alloc(allot_local *local, size_t alignment, size_t bytes)
{
    return is_power_of_two(alignment) ? allot_local_serve(local, alignment, bytes, LOCAL_FOR_BLOCK)
                                      : NULL;
}

ALLOT_FUNCTION void allot_local_free(allot_local *local, void *block)
{
    const local_estate *const estate = local_estate_of(local->group);
    const local_ground *const first = pointer_to(shared_peek(&estate->grounds));
    if (ALLOT_LIKELY(local_ground_holds(first, (uintptr_t)block))) {
        const local_chunk *const chunk =
            local_chunk_by_map(local_entry_for(estate, first, (uintptr_t)block), block);
        if (ALLOT_LIKELY(chunk != NULL && local_owner_of(chunk) == local &&
                         local_free_quickly(local, chunk, block))) {
            return;
        }
    }
    allot_local_dispose(local->group, local, block);
}
