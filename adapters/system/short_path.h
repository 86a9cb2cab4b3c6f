/// The system heap's commonest calls, inline, for adapters that count their cycles. Each is as the
/// allot_system function of the same name, which is weak in allot_libc.c and so is never inlined.
///
/// With guards, the site that they note is the call of the function that they become part of.
#ifndef ALLOT_SYSTEM_SHORT_PATH_H
#define ALLOT_SYSTEM_SHORT_PATH_H

#include "adapters/system/allot_system.h"

#ifdef __GNUC__
#define SHORT_PATH __attribute__((always_inline, unused)) static inline
#define SHORT_PATH_IS_OPEN(target) __builtin_expect((target) != NULL, 1)
#else
#define SHORT_PATH static inline
#define SHORT_PATH_IS_OPEN(target) ((target) != NULL)
#endif

ALLOT_BEGIN_DECLARATIONS

/// Once the heap is open, whichever of these serves all calls by itself. Neither is set with banks.
/// Read without the lock.
extern allot_heap *volatile allot_system_sole_heap;
extern allot_slab *volatile allot_system_sole_slab;

ALLOT_END_DECLARATIONS

#ifdef ALLOT_PLAN_HEADER
typedef allot_slab short_path_target;
#define SHORT_PATH_TARGET allot_system_sole_slab
#define SHORT_PATH_CALL(verb) allot_slab_##verb
#else
typedef allot_heap short_path_target;
#define SHORT_PATH_TARGET allot_system_sole_heap
#define SHORT_PATH_CALL(verb) allot_heap_##verb
#endif

/// With guards, any request.
#define SHORT_PATH_GUARDED(block, alignment, bytes)                                                \
    allot_realloc_at(allot_system_as_allocator(), block, 0, alignment, bytes, ALLOT_CALLER)

SHORT_PATH void *short_path_guarded_alloc(size_t bytes)
{
    allot_heap *const heap = allot_system_sole_heap;
    return SHORT_PATH_IS_OPEN(heap) && ALLOT_GUARDS
               ? allot_heap_guarded_alloc(heap, bytes, ALLOT_CALLER)
               : SHORT_PATH_GUARDED(NULL, ALLOT_ALIGNMENT, bytes);
}

SHORT_PATH void short_path_guarded_free(void *block)
{
    allot_heap *const heap = allot_system_sole_heap;
    if (SHORT_PATH_IS_OPEN(heap) && ALLOT_GUARDS) {
        allot_heap_guarded_free(heap, block, ALLOT_CALLER);
    } else {
        allot_free_at(allot_system_as_allocator(), block, ALLOT_CALLER);
    }
}

// Each call goes to the guards if there are any, else on the short path if that is open, and else
// to `long_path`.

SHORT_PATH void *short_path_alloc_or(void *(*long_path)(size_t), size_t bytes)
{
    if (ALLOT_GUARDS) {
        return short_path_guarded_alloc(bytes);
    }
    short_path_target *const target = SHORT_PATH_TARGET;
    return SHORT_PATH_IS_OPEN(target) ? SHORT_PATH_CALL(alloc)(target, bytes) : long_path(bytes);
}

SHORT_PATH void *short_path_aligned_alloc_or(void *(*long_path)(size_t, size_t), size_t alignment,
                                             size_t bytes)
{
    if (ALLOT_GUARDS) {
        return SHORT_PATH_GUARDED(NULL, alignment, bytes);
    }
    short_path_target *const target = SHORT_PATH_TARGET;
    return SHORT_PATH_IS_OPEN(target) ? SHORT_PATH_CALL(aligned_alloc)(target, alignment, bytes)
                                      : long_path(alignment, bytes);
}

SHORT_PATH void *short_path_realloc_or(void *(*long_path)(void *, size_t), void *block,
                                       size_t bytes)
{
    if (ALLOT_GUARDS) {
        return SHORT_PATH_GUARDED(block, ALLOT_ALIGNMENT, bytes);
    }
    short_path_target *const target = SHORT_PATH_TARGET;
    return SHORT_PATH_IS_OPEN(target) ? SHORT_PATH_CALL(realloc)(target, block, bytes)
                                      : long_path(block, bytes);
}

SHORT_PATH void short_path_free_or(void (*long_path)(void *), void *block)
{
    if (ALLOT_GUARDS) {
        short_path_guarded_free(block);
        return;
    }
    short_path_target *const target = SHORT_PATH_TARGET;
    if (SHORT_PATH_IS_OPEN(target)) {
        SHORT_PATH_CALL(free)(target, block);
    } else {
        long_path(block);
    }
}

SHORT_PATH void *short_path_alloc(size_t bytes)
{
    return short_path_alloc_or(allot_system_alloc, bytes);
}

SHORT_PATH void *short_path_aligned_alloc(size_t alignment, size_t bytes)
{
    return short_path_aligned_alloc_or(allot_system_aligned_alloc, alignment, bytes);
}

SHORT_PATH void *short_path_realloc(void *block, size_t bytes)
{
    return short_path_realloc_or(allot_system_realloc, block, bytes);
}

SHORT_PATH void short_path_free(void *block)
{
    short_path_free_or(allot_system_free, block);
}

/// allot_system_free itself, where size matters more, unless guards need the call site.
SHORT_PATH void long_path_free(void *block)
{
    if (ALLOT_GUARDS) {
        short_path_guarded_free(block);
    } else {
        allot_system_free(block);
    }
}

#endif
