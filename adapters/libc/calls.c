// The rare cases of calls.h.
#include "adapters/libc/calls.h"

ALLOT_COLD void *allot_libc_fail(libc_context *context, int error)
{
    allot_libc_explain_shortage();
    libc_set_error(context, error);
    return NULL;
}

ALLOT_COLD void *allot_libc_realloc_to_nothing_apart(libc_context *context, void *block)
{
    return libc_realloc_to_nothing(context, block);
}

ALLOT_COLD void *allot_libc_fail_aligned(libc_context *context, size_t alignment)
{
    return allot_libc_fail(context, is_power_of_two(alignment) ? ENOMEM : EINVAL);
}

ALLOT_COLD void *allot_libc_malloc_apart(libc_context *context, size_t bytes)
{
    return block_or_enomem(context, allot_system_alloc(bytes));
}

ALLOT_COLD void allot_libc_free_apart(void *block)
{
    allot_system_free(block);
}
