// Allocators that cost next to nothing, for the linker to wrap. newlib's own malloc and free call
// the `_r` forms here, so each of their calls passes through two wrappers.
#include <stddef.h>

struct _reent; // NOLINT(bugprone-reserved-identifier,cert-dcl*)

void *pvPortMalloc(size_t bytes);
void vPortFree(void *block);
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*): newlib's names
void *_malloc_r(struct _reent *context, size_t bytes);
void _free_r(struct _reent *context, void *block);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl*)

static char only_block[8];

void *pvPortMalloc(size_t bytes)
{
    (void)bytes;
    return only_block;
}

void vPortFree(void *block)
{
    (void)block;
}

void *_malloc_r(struct _reent *context, size_t bytes)
{
    (void)context;
    (void)bytes;
    return only_block;
}

void _free_r(struct _reent *context, void *block)
{
    (void)context;
    (void)block;
}
