// Allot's heap and system heap, where another file calls them.
#include "adapters/wrap/calls.h"

struct allot_heap;

// clang-format off
WRAP_ALLOC(allot_heap_alloc, (struct allot_heap *heap, size_t bytes), (heap, bytes),
           NULL, 0, bytes, WRAP_PLAIN)
WRAP_ALLOC(allot_heap_calloc, (struct allot_heap *heap, size_t count, size_t bytes),
           (heap, count, bytes), NULL, 0, saturating_product(count, bytes), WRAP_PLAIN)
WRAP_ALLOC(allot_heap_aligned_alloc, (struct allot_heap *heap, size_t alignment, size_t bytes),
           (heap, alignment, bytes), NULL, alignment, bytes, WRAP_PLAIN)
WRAP_ALLOC(allot_heap_realloc, (struct allot_heap *heap, void *block, size_t bytes),
           (heap, block, bytes), block, 0, bytes, WRAP_RESIZES)
WRAP_ALLOC(allot_heap_aligned_realloc,
           (struct allot_heap *heap, void *block, size_t alignment, size_t bytes),
           (heap, block, alignment, bytes), block, alignment, bytes, WRAP_RESIZES)
WRAP_FREE(allot_heap_free, (struct allot_heap *heap, void *block), (heap, block), WRAP_PLAIN)

WRAP_ALLOC(allot_system_alloc, (size_t bytes), (bytes), NULL, 0, bytes, WRAP_PLAIN)
WRAP_ALLOC(allot_system_aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes),
           NULL, alignment, bytes, WRAP_PLAIN)
WRAP_ALLOC(allot_system_realloc, (void *block, size_t bytes), (block, bytes),
           block, 0, bytes, WRAP_RESIZES)
WRAP_ALLOC(allot_system_aligned_realloc, (void *block, size_t alignment, size_t bytes),
           (block, alignment, bytes), block, alignment, bytes, WRAP_RESIZES)
WRAP_FREE(allot_system_free, (void *block), (block), WRAP_PLAIN)
// clang-format on

// The name carries the layout, so it must be expanded before it is pasted.
#define WRAP_HEAP_INIT(name) WRAP_HEAP_INIT_NAMED(name)
#define WRAP_HEAP_INIT_NAMED(name)                                                                 \
    WRAPPER(struct allot_heap *, name, (void *memory, size_t bytes))                               \
    {                                                                                              \
        struct allot_heap *const heap = __real_##name(memory, bytes);                              \
        if (heap != NULL) {                                                                        \
            allot_wrap_offer_heap(memory, bytes);                                                  \
        }                                                                                          \
        return heap;                                                                               \
    }

WRAP_HEAP_INIT(ALLOT_LINK_NAME(allot_heap_init))
