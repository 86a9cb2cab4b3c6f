/// Telling the calls of one function from all others, by their sites.
#ifndef ALLOT_TESTS_GUARD_SITES_H
#define ALLOT_TESTS_GUARD_SITES_H

#define SITE_FUNCTION_BYTES 512

/// The function has a place of its own. It must end without a tail call.
#define SITE_FUNCTION __attribute__((noinline, aligned(SITE_FUNCTION_BYTES)))
#define NO_TAIL_CALL() __asm__ volatile("" : : : "memory")
#define assert_site_in(site, function)                                                             \
    assert_in_range((site).address - (uintptr_t)(function), 1, SITE_FUNCTION_BYTES - 1)

#endif
