/// An allocator of every kind, each in memory that lasts until the test ends.
#ifndef ALLOT_TESTS_ALLOCATOR_MAKERS_H
#define ALLOT_TESTS_ALLOCATOR_MAKERS_H

#include <allot/allocator.h>

enum {
    MEMORY_BYTES = 1 << 17,
    LARGEST = 1024, ///< What the pool's blocks hold, and so the most that every allocator serves.
    WIDEST = 128,   ///< Likewise for alignment.
};

extern allot_allocator (*const makers[8])(void);

/// The arena is last, since it alone neither frees nor knows sizes.
static const size_t arena_index = sizeof makers / sizeof makers[0] - 1;

int run_step_tests(void);

#endif
