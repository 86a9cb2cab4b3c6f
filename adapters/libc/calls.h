/// The C library's contracts on the system heap, for the plain functions and their `_r` forms.
/// `context` is the `_reent` that takes an error, or NULL for errno.
#ifndef ALLOT_LIBC_CALLS_H
#define ALLOT_LIBC_CALLS_H

#include "adapters/libc/settings.h"

#include "adapters/system/short_path.h"
#include "base/bits.h"

typedef struct _reent libc_context;

/// What valloc means by a page, in all three libraries.
enum {
    LIBC_PAGE_BYTES = 4096,
};

ALLOT_INLINE void libc_set_error(libc_context *context, int error)
{
#if LIBC_IS_NEWLIB
    if (context != NULL) {
        __errno_r(context) = error;
        return;
    }
#endif
    (void)context;
    errno = error;
}

/// Sets the error, and returns NULL.
void *allot_libc_fail(libc_context *context, int error);

/// Sets EINVAL or ENOMEM, as `alignment` deserves, and returns NULL.
void *allot_libc_fail_aligned(libc_context *context, size_t alignment);

/// malloc and free, for rare cases that must not cost the usual one a register.
void *allot_libc_malloc_apart(libc_context *context, size_t bytes);
void allot_libc_free_apart(void *block);

/// libc_realloc_to_nothing, likewise.
void *allot_libc_realloc_to_nothing_apart(libc_context *context, void *block);

/// Reports NO_HEAP if there is no memory because the linker script could not be understood.
void allot_libc_explain_shortage(void);

ALLOT_INLINE void *block_or_enomem(libc_context *context, void *block)
{
    return ALLOT_LIKELY(block != NULL) ? block : allot_libc_fail(context, ENOMEM);
}

ALLOT_IN_CALLER void *libc_malloc(libc_context *context, size_t bytes)
{
    return block_or_enomem(context, short_path_alloc(bytes));
}

ALLOT_IN_CALLER void libc_free(void *block)
{
    if (ALLOT_GUARDS) {
        short_path_free(block);
        return;
    }
    // Through a pointer, because GCC for Arm makes no tail call to a weak function by name.
    void (*target_free)(short_path_target *, void *) = SHORT_PATH_CALL(free);
    __asm__("" : "+r"(target_free));
    short_path_target *const target = SHORT_PATH_TARGET;
    if (ALLOT_LIKELY(target != NULL)) {
        target_free(target, block);
    } else {
        allot_libc_free_apart(block);
    }
}

/// Out of line, unless guards need the call site.
ALLOT_IN_CALLER void *libc_malloc_rarely(libc_context *context, size_t bytes)
{
    return ALLOT_GUARDS ? libc_malloc(context, bytes) : allot_libc_malloc_apart(context, bytes);
}

ALLOT_IN_CALLER void *libc_calloc(libc_context *context, size_t count, size_t bytes)
{
    const size_t product = saturating_product(count, bytes);
    void *const block = short_path_alloc(product);
    return ALLOT_LIKELY(block != NULL) ? ALLOT_MEMSET(block, 0, product)
                                       : allot_libc_fail(context, ENOMEM);
}

/// Frees `block` and returns NULL or, given NULL, allocates.
ALLOT_IN_CALLER void *libc_realloc_to_nothing(libc_context *context, void *block)
{
    if (block == NULL) {
        return libc_malloc_rarely(context, 0);
    }
    long_path_free(block);
    return NULL;
}

ALLOT_IN_CALLER void *libc_realloc(libc_context *context, void *block, size_t bytes)
{
    if (ALLOT_UNLIKELY(bytes == 0)) {
        return ALLOT_GUARDS ? libc_realloc_to_nothing(context, block)
                            : allot_libc_realloc_to_nothing_apart(context, block);
    }
    return block_or_enomem(context, short_path_realloc(block, bytes));
}

ALLOT_IN_CALLER void *libc_reallocf(libc_context *context, void *block, size_t bytes)
{
    void *const resized = libc_realloc(context, block, bytes);
    if (resized == NULL && bytes != 0) {
        long_path_free(block);
    }
    return resized;
}

ALLOT_IN_CALLER void *libc_aligned_alloc(libc_context *context, size_t alignment, size_t bytes)
{
    void *const block = short_path_aligned_alloc(alignment, bytes);
    return ALLOT_LIKELY(block != NULL) ? block : allot_libc_fail_aligned(context, alignment);
}

/// All three libraries take an alignment of 0 to ask for none.
ALLOT_IN_CALLER void *libc_memalign(libc_context *context, size_t alignment, size_t bytes)
{
    return ALLOT_LIKELY(alignment != 0) ? libc_aligned_alloc(context, alignment, bytes)
                                        : libc_malloc_rarely(context, bytes);
}

ALLOT_IN_CALLER void *libc_pvalloc(libc_context *context, size_t bytes)
{
    return libc_aligned_alloc(context, LIBC_PAGE_BYTES,
                              saturating_round_up(bytes, LIBC_PAGE_BYTES));
}

#endif
