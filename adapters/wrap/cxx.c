// The C++ operators, by their mangled names where size_t is unsigned int.
#include "adapters/wrap/calls.h"

// An exception must find its way through the wrappers of new, though this is C. Where the compiler
// cannot be told so here, they exist only under -fexceptions.
#if defined(__arm__) && !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("exceptions")
#define WRAP_LETS_EXCEPTIONS_PASS 1
#elif defined(__EXCEPTIONS)
#define WRAP_LETS_EXCEPTIONS_PASS 1
#else
#define WRAP_LETS_EXCEPTIONS_PASS 0
#endif

// clang-format off
#define WRAP_NEWS(new)                                                                             \
    WRAP_ALLOC(new, (size_t bytes), (bytes), NULL, 0, bytes, WRAP_NEW)                             \
    WRAP_ALLOC(new##St11align_val_t, (size_t bytes, size_t alignment), (bytes, alignment),         \
               NULL, alignment, bytes, WRAP_NEW)                                                   \
    WRAP_ALLOC(new##RKSt9nothrow_t, (size_t bytes, const void *tag), (bytes, tag),                 \
               NULL, 0, bytes, WRAP_NEW)                                                           \
    WRAP_ALLOC(new##St11align_val_tRKSt9nothrow_t, (size_t bytes, size_t alignment, const void *tag), \
               (bytes, alignment, tag), NULL, alignment, bytes, WRAP_NEW)

#if WRAP_LETS_EXCEPTIONS_PASS
WRAP_NEWS(_Znwj)
WRAP_NEWS(_Znaj)
#endif

#if defined(__arm__) && !defined(__clang__)
#pragma GCC pop_options
#endif

#define WRAP_DELETES(delete)                                                                       \
    WRAP_FREE(delete, (void *block), (block), WRAP_PLAIN)                                          \
    WRAP_FREE(delete##j, (void *block, size_t bytes), (block, bytes), WRAP_PLAIN)                  \
    WRAP_FREE(delete##RKSt9nothrow_t, (void *block, const void *tag), (block, tag), WRAP_PLAIN)    \
    WRAP_FREE(delete##St11align_val_t, (void *block, size_t alignment), (block, alignment),        \
              WRAP_PLAIN)                                                                          \
    WRAP_FREE(delete##jSt11align_val_t, (void *block, size_t bytes, size_t alignment),             \
              (block, bytes, alignment), WRAP_PLAIN)                                               \
    WRAP_FREE(delete##St11align_val_tRKSt9nothrow_t,                                               \
              (void *block, size_t alignment, const void *tag), (block, alignment, tag), WRAP_PLAIN)

WRAP_DELETES(_ZdlPv)
WRAP_DELETES(_ZdaPv)
// clang-format on

/// The first step of a throw. One from within new is its failure, and skips the rest of its
/// wrapper.
WRAPPER(void *, __cxa_allocate_exception, (size_t bytes))
{
    allot_wrap_abandon_request();
    return __real___cxa_allocate_exception(bytes);
}
