// newlib's own code, stdio and strdup among it, calls these and never the plain functions.
#include "adapters/libc/calls.h"

#include <malloc.h>
#include <stdlib.h>

#if LIBC_IS_NEWLIB

// newlib-nano defines it, and no header declares it.
void _cfree_r(libc_context *context, void *block);

LIBC_REPLACEMENT void *_malloc_r(libc_context *context, size_t bytes)
{
    return libc_malloc(context, bytes);
}

LIBC_REPLACEMENT void _free_r(libc_context *context, void *block)
{
    (void)context;
    libc_free(block);
}

LIBC_REPLACEMENT void _cfree_r(libc_context *context, void *block)
{
    (void)context;
    long_path_free(block);
}

LIBC_REPLACEMENT void *_calloc_r(libc_context *context, size_t count, size_t bytes)
{
    return libc_calloc(context, count, bytes);
}

LIBC_REPLACEMENT void *_realloc_r(libc_context *context, void *block, size_t bytes)
{
    return libc_realloc(context, block, bytes);
}

LIBC_REPLACEMENT void *_reallocf_r(libc_context *context, void *block, size_t bytes)
{
    return libc_reallocf(context, block, bytes);
}

LIBC_REPLACEMENT void *_memalign_r(libc_context *context, size_t alignment, size_t bytes)
{
    return libc_memalign(context, alignment, bytes);
}

LIBC_REPLACEMENT void *_valloc_r(libc_context *context, size_t bytes)
{
    return libc_aligned_alloc(context, LIBC_PAGE_BYTES, bytes);
}

LIBC_REPLACEMENT void *_pvalloc_r(libc_context *context, size_t bytes)
{
    return libc_pvalloc(context, bytes);
}

LIBC_REPLACEMENT size_t _malloc_usable_size_r(libc_context *context, void *block)
{
    (void)context;
    return allot_system_usable_size(block);
}

#endif
