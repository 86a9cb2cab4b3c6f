// heap_1 to heap_5, and allot_freertos.c.
#include "adapters/wrap/calls.h"

// clang-format off
ALLOT_FLATTEN
WRAP_ALLOC(pvPortMalloc, (size_t bytes), (bytes), NULL, 0, bytes, WRAP_PLAIN)
WRAP_ALLOC(pvPortCalloc, (size_t count, size_t bytes), (count, bytes),
           NULL, 0, saturating_product(count, bytes), WRAP_PLAIN)
ALLOT_FLATTEN
WRAP_FREE(vPortFree, (void *block), (block), WRAP_PLAIN)

WRAP_ALLOC(allot_freertos_realloc, (void *block, size_t bytes), (block, bytes),
           block, 0, bytes, WRAP_RESIZES)
WRAP_ALLOC(allot_freertos_aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes),
           NULL, alignment, bytes, WRAP_PLAIN)
WRAP_ALLOC(allot_freertos_alloc_from_isr, (size_t bytes), (bytes), NULL, 0, bytes, WRAP_PLAIN)
WRAP_FREE(allot_freertos_free_from_isr, (void *block), (block), WRAP_PLAIN)
// clang-format on

/// The usual hook never returns, and the failure is what the recording is for.
WRAPPER(void, vApplicationMallocFailedHook, (void))
{
    allot_wrap_abandon_request();
    (void)allot_wrap_flush();
    __real_vApplicationMallocFailedHook();
}
