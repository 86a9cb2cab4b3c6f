// No function here calls another of the family, which the compiler might turn into a call to
// itself.
#include "adapters/libc/calls.h"

#include <malloc.h>
#include <stdlib.h>

LIBC_REPLACEMENT void *malloc(size_t bytes)
{
    return libc_malloc(NULL, bytes);
}

LIBC_REPLACEMENT void free(void *block)
{
    libc_free(block);
}

LIBC_REPLACEMENT void cfree(void *block)
{
    long_path_free(block);
}

LIBC_REPLACEMENT void *calloc(size_t count, size_t bytes)
{
    return libc_calloc(NULL, count, bytes);
}

LIBC_REPLACEMENT void *realloc(void *block, size_t bytes)
{
    return libc_realloc(NULL, block, bytes);
}

LIBC_REPLACEMENT void *reallocarray(void *block, size_t count, size_t bytes)
{
    return libc_realloc(NULL, block, saturating_product(count, bytes));
}

LIBC_REPLACEMENT void *reallocf(void *block, size_t bytes)
{
    return libc_reallocf(NULL, block, bytes);
}

LIBC_REPLACEMENT void *aligned_alloc(size_t alignment, size_t bytes)
{
    return libc_aligned_alloc(NULL, alignment, bytes);
}

LIBC_REPLACEMENT void *memalign(size_t alignment, size_t bytes)
{
    return libc_memalign(NULL, alignment, bytes);
}

LIBC_REPLACEMENT int posix_memalign(void **result, size_t alignment, size_t bytes)
{
    if (alignment < sizeof(void *) || !is_power_of_two(alignment)) {
        return EINVAL;
    }
    void *const block = short_path_aligned_alloc(alignment, bytes);
    if (block == NULL) {
        allot_libc_explain_shortage();
        return ENOMEM;
    }
    *result = block;
    return 0;
}

LIBC_REPLACEMENT void *valloc(size_t bytes)
{
    return libc_aligned_alloc(NULL, LIBC_PAGE_BYTES, bytes);
}

LIBC_REPLACEMENT void *pvalloc(size_t bytes)
{
    return libc_pvalloc(NULL, bytes);
}

LIBC_REPLACEMENT size_t malloc_usable_size(void *block)
{
    return allot_system_usable_size(block);
}
