// Statistics and tuning. malloc_stats and mstats stay the C library's, which print what is defined
// here: defining them would bring stdio into every program.
#include "adapters/libc/calls.h"

#include "adapters/system/view.h"
#include "heap/holes.h"

#include <malloc.h>
#include <stdio.h>

ALLOT_STEP struct mallinfo libc_mallinfo(void)
{
    hole_tally holes = NO_HOLES;
    allot_heap *heap = NULL;
    for (size_t bank = 0; (heap = system_heap_numbered(bank)) != NULL; bank++) {
        (void)allot_heap_count_holes(heap, &holes);
    }
    const allot_stats stats = allot_system_stats();
    return (struct mallinfo){
        .arena = stats.used_bytes + stats.free_bytes,
        .ordblks = holes.count,
        .uordblks = stats.used_bytes,
        .fordblks = stats.free_bytes,
    };
}

// These two are weak because newlib keeps its own, which only call the `_r` forms, in one object
// with malloc_stats.
ALLOT_WEAK LIBC_REPLACEMENT struct mallinfo mallinfo(void)
{
    return libc_mallinfo();
}

/// Returns 0: there is nothing to tune.
ALLOT_WEAK LIBC_REPLACEMENT int mallopt(int option, int value)
{
    (void)option;
    (void)value;
    return 0;
}

/// Returns 0: the heap keeps its memory.
LIBC_REPLACEMENT int malloc_trim(size_t spare_bytes)
{
    (void)spare_bytes;
    return 0;
}

#if LIBC_IS_NEWLIB

LIBC_REPLACEMENT struct mallinfo _mallinfo_r(libc_context *context)
{
    (void)context;
    return libc_mallinfo();
}

LIBC_REPLACEMENT int _mallopt_r(libc_context *context, int option, int value)
{
    (void)context;
    (void)option;
    (void)value;
    return 0;
}

LIBC_REPLACEMENT int _malloc_trim_r(libc_context *context, size_t spare_bytes)
{
    (void)context;
    return malloc_trim(spare_bytes);
}

/// NULL unless something else links fiprintf, as newlib's malloc_stats and mstats do.
static int fiprintf_if_linked(FILE *stream, const char *format, ...)
    __attribute__((weakref("fiprintf"), format(printf, 2, 3)));

LIBC_REPLACEMENT void _malloc_stats_r(libc_context *context)
{
    (void)context;
    const struct mallinfo info = libc_mallinfo();
    if (fiprintf_if_linked != NULL) {
        fiprintf_if_linked(stderr,
                           "max system bytes = %10lu\nsystem bytes     = %10lu\n"
                           "in use bytes     = %10lu\n",
                           (unsigned long)info.arena, (unsigned long)info.arena,
                           (unsigned long)info.uordblks);
    }
}

#endif
