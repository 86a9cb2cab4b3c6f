// glibc's malloc family. Where the standards leave a choice, it is glibc 2.36's.
#include "adapters/preload/quick.h"

#include "adapters/preload/stash.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

EXPORTED void *malloc(size_t bytes)
{
    return preload_alloc(bytes);
}

EXPORTED void free(void *block)
{
    preload_free(block);
}

EXPORTED void *calloc(size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    local_bin *const bin = preload_ready_bin(product);
    return bin != NULL ? memset(local_pop(bin), 0, product)
                       : preload_serve(product, ALLOT_ALIGNMENT, LOCAL_FOR_ZEROS);
}

/// Apart, so that the many calls with no block save no registers.
__attribute__((noinline)) static void *resize(void *block, size_t bytes)
{
    if (bytes == 0) {
        preload_free(block);
        return NULL;
    }
    const local_chunk *const chunk = map_find_quickly(block);
    if (chunk == NULL) {
        return preload_realloc(block, bytes);
    }
    if (local_live_mark(chunk, block) == NULL) {
        return is_live_large_block(chunk, block) && local_can_keep(chunk, bytes)
                   ? block
                   : preload_realloc(block, bytes);
    }
    if (local_can_keep(chunk, bytes)) {
        return block;
    }
    local_bin *const bin = preload_ready_bin(bytes);
    if (bin == NULL) {
        return preload_realloc(block, bytes);
    }
    void *const moved =
        memcpy(local_pop(bin), block, bytes < chunk->slot_bytes ? bytes : chunk->slot_bytes);
    if (!local_free_quickly(threads_current, chunk, block)) {
        threads_dispose(block);
    }
    return moved;
}

EXPORTED void *realloc(void *block, size_t bytes)
{
    return block == NULL ? preload_alloc(bytes) : resize(block, bytes);
}

EXPORTED void *reallocarray(void *block, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    return block == NULL ? preload_alloc(product) : resize(block, product);
}

static void *alloc_aligned(size_t alignment, size_t bytes)
{
    if (ALLOT_LIKELY(is_power_of_two(alignment))) {
        return preload_alloc_aligned(alignment, bytes);
    }
    if (alignment > SIZE_MAX / 2U) {
        errno = EINVAL;
        return NULL;
    }
    size_t power = ALLOT_ALIGNMENT;
    while (power < alignment) {
        power *= 2U;
    }
    return preload_serve(bytes, power, LOCAL_FOR_BLOCK);
}

EXPORTED void *memalign(size_t alignment, size_t bytes)
{
    return alloc_aligned(alignment, bytes);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes)
{
    return alloc_aligned(alignment, bytes);
}

EXPORTED int posix_memalign(void **block, size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment) || alignment < sizeof(void *)) {
        return EINVAL;
    }
    void *const served = preload_alloc_aligned(alignment, bytes);
    if (served == NULL) {
        return ENOMEM;
    }
    *block = served;
    return 0;
}

EXPORTED void *valloc(size_t bytes)
{
    return alloc_aligned(system_page_bytes(), bytes);
}

EXPORTED void *pvalloc(size_t bytes)
{
    return alloc_aligned(system_page_bytes(), saturating_round_up(bytes, system_page_bytes()));
}

EXPORTED size_t malloc_usable_size(void *block)
{
    const local_chunk *const chunk =
        block != NULL ? allot_local_verify(&threads_tables.group, NULL, block) : NULL;
    return chunk != NULL ? local_usable_bytes(chunk) : 0U;
}

// The other names under which glibc exports them. A block must never pass between two mallocs.
#define ALSO_EXPORT(name, original)                                                                \
    __asm__(".globl " #name "\n.type " #name ", STT_FUNC\n.set " #name ", " #original)

ALSO_EXPORT(cfree, free);
ALSO_EXPORT(__libc_malloc, malloc);
ALSO_EXPORT(__libc_free, free);
ALSO_EXPORT(__libc_calloc, calloc);
ALSO_EXPORT(__libc_realloc, realloc);
ALSO_EXPORT(__libc_memalign, memalign);
ALSO_EXPORT(__libc_valloc, valloc);
ALSO_EXPORT(__libc_pvalloc, pvalloc);
