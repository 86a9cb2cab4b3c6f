// newlib, newlib-nano, picolibc and allot_libc.c. The rest of the family goes through these.
#include "adapters/wrap/calls.h"

#include "base/bits.h"

struct _reent;

enum {
    WRAP_PAGE_BYTES = 4096,
    WRAP_EINVAL = 22,
};

/// What a copy takes of up to `most` characters of `text`.
static size_t copy_bytes(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length] != '\0') {
        length++;
    }
    return length + 1U;
}

// clang-format off
ALLOT_FLATTEN
WRAP_ALLOC(malloc, (size_t bytes), (bytes), NULL, 0, bytes, WRAP_PLAIN)
WRAP_ALLOC(calloc, (size_t count, size_t bytes), (count, bytes),
           NULL, 0, saturating_product(count, bytes), WRAP_PLAIN)
WRAP_ALLOC(realloc, (void *block, size_t bytes), (block, bytes), block, 0, bytes, WRAP_PLAIN)
WRAP_ALLOC(reallocarray, (void *block, size_t count, size_t bytes), (block, count, bytes),
           block, 0, saturating_product(count, bytes), WRAP_PLAIN)
WRAP_ALLOC(memalign, (size_t alignment, size_t bytes), (alignment, bytes),
           NULL, alignment, bytes, WRAP_PLAIN)
WRAP_ALLOC(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes),
           NULL, alignment, bytes, WRAP_PLAIN)
WRAP_ALLOC(valloc, (size_t bytes), (bytes), NULL, WRAP_PAGE_BYTES, bytes, WRAP_PLAIN)
WRAP_ALLOC(pvalloc, (size_t bytes), (bytes),
           NULL, WRAP_PAGE_BYTES,
           saturating_round_up(bytes, WRAP_PAGE_BYTES), WRAP_PLAIN)
WRAP_ALLOC(strdup, (const char *text), (text), NULL, 0, copy_bytes(text, SIZE_MAX), WRAP_PLAIN)
WRAP_ALLOC(strndup, (const char *text, size_t most), (text, most),
           NULL, 0, copy_bytes(text, most), WRAP_PLAIN)
ALLOT_FLATTEN
WRAP_FREE(free, (void *block), (block), WRAP_PLAIN)
WRAP_FREE(cfree, (void *block), (block), WRAP_PLAIN)

WRAP_ALLOC(_malloc_r, (struct _reent *context, size_t bytes), (context, bytes),
           NULL, 0, bytes, WRAP_REENTRANT)
WRAP_ALLOC(_calloc_r, (struct _reent *context, size_t count, size_t bytes), (context, count, bytes),
           NULL, 0, saturating_product(count, bytes), WRAP_REENTRANT)
WRAP_ALLOC(_realloc_r, (struct _reent *context, void *block, size_t bytes), (context, block, bytes),
           block, 0, bytes, WRAP_REENTRANT)
WRAP_ALLOC(_memalign_r, (struct _reent *context, size_t alignment, size_t bytes),
           (context, alignment, bytes), NULL, alignment, bytes, WRAP_REENTRANT)
WRAP_FREE(_free_r, (struct _reent *context, void *block), (context, block), WRAP_REENTRANT)
// clang-format on

WRAPPER(int, posix_memalign, (void **result, size_t alignment, size_t bytes))
{
    WRAP_DECLARE_CALL(NULL, alignment, bytes, WRAP_PLAIN);
    allot_wrap_begin_request(&call);
    const int error = __real_posix_memalign(result, alignment, bytes);
    call.is_recorded = call.is_recorded && error != WRAP_EINVAL;
    (void)allot_wrap_end_request(&call, error == 0 ? *result : NULL);
    return error;
}

/// As its two calls, since the free that follows a failure must be noted before it happens.
WRAPPER(void *, reallocf, (void *block, size_t bytes))
{
    WRAP_DECLARE_CALL(block, 0, bytes, WRAP_PLAIN);
    allot_wrap_begin_request(&call);
    void *const resized = allot_wrap_end_request(&call, __real_realloc(block, bytes));
    if (resized == NULL && bytes != 0) {
        __wrap_free(block);
    }
    return resized;
}
