/// One of several threads, cores or interrupt handlers that hand blocks to each other.
#ifndef ALLOT_TESTS_LOCAL_TRADER_H
#define ALLOT_TESTS_LOCAL_TRADER_H

#include "support/testing.h"

#include <allot/local.h>

enum {
    TRADER_BLOCKS = 6,
    TRADER_MAIL = 8,
};

/// A block that says how it was filled.
typedef struct parcel parcel;

/// Starts as zeros, but for `group`, `next` and a `seed` of its own.
typedef struct trader {
    allot_local_group *group;
    struct trader *next; ///< Whom it sends to. Each has one sender.
    allot_local *local;  ///< NULL while it is away.
    uint32_t seed;
    uint32_t received;
    parcel *kept[TRADER_BLOCKS];
    parcel *mail[TRADER_MAIL];
} trader;

/// Puts `count` traders in a ring, in a new group over `heap`.
void traders_gather(trader *traders, size_t count, allot_heap *heap);

/// Joins if it is away. Then verifies a block, and frees, resizes or sends it; or leaves.
void trader_step(trader *self);

/// Verifies a block that was sent to it, if there is one, and frees it as an interrupt would.
void trader_post_mail(trader *self);

void trader_leave(trader *self);

/// Frees all that they have, and fails unless the heap is then as new.
void assert_traders_left_no_trace(trader *traders, size_t count, allot_heap *heap);

#endif
