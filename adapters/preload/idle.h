/// How many idle pages an arena keeps, and giving the rest back. The caller holds its lock.
#ifndef ALLOT_PRELOAD_IDLE_H
#define ALLOT_PRELOAD_IDLE_H

#include "adapters/preload/arena.h"

/// A young program may have this much more idle, so that a brief one pays for its pages once.
#define GRACE_BYTES (24U * MIB)
#define GRACE_SECONDS 2
#define MOST_LEARNT_BYTES (64U * MIB)

/// An arena has one time of grace at most.
static void begin_grace(arena *self)
{
    if (self->grace_ends_at == 0) {
        self->grace_ends_at = system_seconds() + GRACE_SECONDS;
    }
}

/// Gives idle pages back, newest first, but for `kept_bytes`. Returns whether there were any.
static bool purge(arena *self, size_t kept_bytes)
{
    const segment_totals before = self->totals;
    segment *next = TAILQ_EMPTY(&self->segments) ? NULL : TAILQ_LAST(&self->segments, segment_list);
    while (next != NULL && (self->totals.idle_bytes > kept_bytes || kept_bytes == 0)) {
        segment *const newest = next;
        next = TAILQ_PREV(newest, segment_list, neighbours);
        if (newest->used_bytes == 0 && self->totals.idle_bytes - newest->idle_bytes >= kept_bytes) {
            TAILQ_REMOVE(&self->segments, newest, neighbours);
            self->recent = NULL;
            segment_close(newest);
        } else {
            segment_purge(newest, kept_bytes);
        }
    }
    self->purged_bytes += before.idle_bytes - self->totals.idle_bytes;
    return self->totals.idle_bytes != before.idle_bytes ||
           self->totals.mapped_bytes != before.mapped_bytes;
}

/// Learns from the tracts that have come from the system, and purges if too many are idle,
/// beyond the `wanted_bytes` that the program has asked it to keep. Returns whether it did.
static bool settle(arena *self, size_t wanted_bytes)
{
    const size_t fresh = self->totals.fresh_bytes;
    const size_t regretted = fresh < self->purged_bytes ? fresh : self->purged_bytes;
    const size_t least = LEAST_KEPT_BYTES + wanted_bytes + self->totals.used_bytes / 4U;
    self->totals.fresh_bytes = 0;
    if (regretted == 0 && self->totals.idle_bytes <= least) {
        return false;
    }
    // Both memories halve with each second, from the second after the last lesson.
    const int64_t now = system_seconds();
    const int64_t halvings = now - self->learnt_at - 1;
    if (halvings > 0) {
        self->learnt_bytes = halvings < 32 ? self->learnt_bytes >> halvings : 0U;
        self->purged_bytes = halvings < 32 ? self->purged_bytes >> halvings : 0U;
        self->learnt_at = now - 1;
    } else if (regretted != 0) {
        const size_t learnt = self->learnt_bytes + 2U * regretted;
        self->learnt_bytes = learnt < MOST_LEARNT_BYTES ? learnt : MOST_LEARNT_BYTES;
        self->purged_bytes -= regretted;
        self->learnt_at = now;
    }
    const size_t grace = now < self->grace_ends_at ? GRACE_BYTES : 0U;
    if (self->totals.idle_bytes > least + self->learnt_bytes + grace) {
        self->grace_ends_at = -1;
        (void)purge(self, least / 2U + self->learnt_bytes);
        return true;
    }
    return false;
}

#endif
