/// A counted object's header, which ends where the object begins.
///
/// A count that has run out holds COUNT_ENDED. That is far from every valid count, so the inline
/// calls may add before they look, and it lies where a parent's free is least likely to write.
#ifndef ALLOT_COUNTED_LAYOUT_H
#define ALLOT_COUNTED_LAYOUT_H

#include "base/bits.h"
#include "base/exclusion.h"

#include <allot/counted.h>
#include <allot/hooks.h>

#define COUNT_ENDED ((uintptr_t)0xDEADC0DEU)

/// The weak count goes in twos. Its low bit stands for the object itself, until it is destroyed.
enum {
    WEAK_FOR_OBJECT = 1,
    WEAK_FOR_REFERENCE = 2
};

typedef struct allot_counted_header {
    struct allot_counted_header *next; ///< In the queue.
    const allot_counted_type *type;
    shared_word weak;
    shared_word strong;
} counted_header;

ALLOT_INLINE counted_header *counted_header_of(const void *object)
{
    return pointer_to((uintptr_t)object - sizeof(counted_header));
}

ALLOT_INLINE exclusion *counter_exclusion(allot_counter *counter)
{
    return (exclusion *)(void *)&counter->lock;
}

/// Changed under the exclusion, and peeked at without.
ALLOT_INLINE shared_word *counter_queued(allot_counter *counter)
{
    return (shared_word *)(void *)&counter->queued;
}

/// Leaves room for the passing additions of retains that are about to be refused.
ALLOT_INLINE bool count_is_live(uintptr_t strong)
{
    return strong - 1U < 2U * ALLOT_COUNTED_MAX;
}

/// As shared_replace, for one of `header`'s counts, and atomic even without a port.
ALLOT_STEP bool count_replace(const counted_header *header, shared_word *count, uintptr_t expected,
                              uintptr_t value)
{
    if (ALLOT_HAS_ATOMICS) {
        return shared_replace(NULL, count, expected, value);
    }
    exclusion *const guard = counter_exclusion(header->type->counter);
    const exclusion_key key = exclusion_enter(guard);
    const bool matches = shared_peek(count) == expected;
    if (matches) {
        shared_poke(count, value);
    }
    exclusion_leave(guard, key);
    return matches;
}

/// Adds a strong reference. Returns the fault that prevents it, and reports nothing.
allot_fault allot_counted_add_strong(counted_header *header);

/// Takes `share` from the weak count, and frees the block if that was all. False if the count does
/// not hold that much.
bool allot_counted_take_weak(counted_header *header, uintptr_t share);

/// Puts an object whose count has ended into its counter's queue.
void allot_counted_enqueue(counted_header *header);

/// Reports `fault`, with the counter if the header can still be trusted.
void allot_counted_refuse(allot_fault fault, const counted_header *header, const void *pointer);

#endif
