#include "allocator/forward.h"
#include "banks/banks.h"
#include "banks/guarded.h"
#include "heap/guarded.h"

#include <allot/banks.h>

ALLOT_FUNCTION static void *banks_alloc_op(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_banks *const banks = (allot_banks *)self;
    return ALLOT_GUARDS ? allot_banks_realloc(banks, NULL, alignment, bytes)
                        : allot_banks_serve_anywhere(banks, alignment, bytes);
}

ALLOT_FUNCTION static void *banks_realloc_op(allot_instance *self, void *block, size_t old_bytes,
                                             size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return allot_banks_realloc((allot_banks *)self, block, alignment, bytes);
}

FORWARD_FREE_AND_USABLE_SIZE(banks)
FORWARD_STATS_AND_WALK(banks)
FORWARD_CHECK(banks)

#if ALLOT_GUARDS

ALLOT_FUNCTION static void *banks_request_op(allot_instance *self, void *block, size_t alignment,
                                             size_t bytes, allot_site site)
{
    allot_banks *const banks = (allot_banks *)self;
    allot_wish wish = {.needs = ALLOT_RAM_ANY};
    return allot_banks_guarded_wish(banks, block, site, &wish)
               ? allot_banks_guarded_request(banks, block, wish, alignment, bytes, site)
               : NULL;
}

ALLOT_FUNCTION static void banks_free_at_op(allot_instance *self, void *block, allot_site site)
{
    allot_heap_guarded_free(allot_banks_heap_of((allot_banks *)self, block), block, site);
}

ALLOT_FUNCTION static bool banks_ward_op(allot_instance *self, size_t index, guard_ward *ward)
{
    allot_heap *const heap = allot_banks_heap((allot_banks *)self, index);
    if (heap != NULL) {
        *ward = allot_heap_ward(heap);
    }
    return heap != NULL;
}

DEFINE_GUARDS(banks)

#endif

ALLOT_FUNCTION allot_allocator allot_banks_as_allocator(allot_banks *banks)
{
    static const allot_operations operations = {
        .alloc = banks_alloc_op,
        .realloc = banks_realloc_op,
        .free = banks_free_op,
        .usable_size = banks_usable_size_op,
        .stats = banks_stats_op,
        .walk = banks_walk_op,
        .check = banks_check_op,
        .guards = GUARDS_OF(banks),
    };
    return (allot_allocator){.operations = &operations, .self = (allot_instance *)banks};
}
