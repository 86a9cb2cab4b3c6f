/// One arena: a list of segments that serves blocks and grows. The caller holds its lock. Only
/// arenas.c includes this, so that its calls are inlined.
#ifndef ALLOT_PRELOAD_ARENA_H
#define ALLOT_PRELOAD_ARENA_H

#include "adapters/preload/arenas.h"
#include "adapters/preload/map.h"

#define MIB ((size_t)1 << 20)
#define FIRST_SEGMENT_BYTES (4U * MIB)
/// An arena may always have this much idle.
#define LEAST_KEPT_BYTES (2U * MIB)
/// From here on, one huge page that is hardly used adds a sixteenth at most.
#define HUGE_PAGES_FROM_BYTES (32U * MIB)

/// A block that was freed while its arena was busy.
typedef struct leftover {
    struct leftover *next;
    segment *home;
    size_t bytes;
} leftover;

typedef struct arena {
    _Alignas(LOCAL_LINE_BYTES) allot_lock lock;
    shared_word leftovers;
    leftover *fetched;
    segment *recent; ///< Where the last block was taken or given.
    segment_totals totals;
    TAILQ_HEAD(segment_list, segment) segments; ///< Oldest first.
    /// A program that takes again what was purged teaches its arena to keep that much more.
    size_t purged_bytes;
    size_t learnt_bytes;
    int64_t learnt_at;
    int64_t grace_ends_at; ///< Its first purge ends it sooner.
    size_t dense_bytes;    ///< By how much its latest dense blocks outweigh the others.
} arena;

static void add_segment(arena *self, void *memory, size_t bytes, bool is_resident)
{
    if (TAILQ_EMPTY(&self->segments)) {
        TAILQ_INIT(&self->segments);
    }
    self->recent = segment_open(memory, bytes, &self->totals, is_resident);
    self->recent->arena = self;
    TAILQ_INSERT_TAIL(&self->segments, self->recent, neighbours);
}

static void give_to(arena *self, segment *home, void *memory, size_t bytes)
{
    segment_give(home, memory, bytes);
    self->recent = home;
}

static bool has_leftovers(const arena *self)
{
    return self->fetched != NULL || shared_peek(&self->leftovers) != 0;
}

static void clear_leftovers(arena *self, size_t budget)
{
    if (self->fetched == NULL) {
        self->fetched = pointer_to(shared_take(NULL, &self->leftovers));
    }
    for (; self->fetched != NULL && budget > 0; budget--) {
        leftover *const block = self->fetched;
        self->fetched = block->next;
        give_to(self, block->home, block, block->bytes);
    }
}

static bool take_in(segment *home, size_t bytes, arena_grant *grant)
{
    grant->home = home;
    grant->memory = segment_take(home, bytes, &grant->dirty_bytes);
    return grant->memory != NULL;
}

/// Turns to a segment whose idle pages could serve, in place of one that would need new pages.
static void prefer_idle_pages(arena *self, size_t bytes)
{
    if (self->totals.idle_bytes <= LEAST_KEPT_BYTES ||
        (self->recent != NULL && self->recent->idle_bytes >= bytes)) {
        return;
    }
    segment *next = NULL;
    TAILQ_FOREACH(next, &self->segments, neighbours)
    {
        if (next->idle_bytes >= bytes) {
            self->recent = next;
            return;
        }
    }
}

static bool take_from_any(arena *self, size_t bytes, arena_grant *grant)
{
    prefer_idle_pages(self, bytes);
    if (self->recent != NULL && take_in(self->recent, bytes, grant)) {
        return true;
    }
    if (has_leftovers(self)) {
        clear_leftovers(self, SIZE_MAX);
    }
    TAILQ_FOREACH(self->recent, &self->segments, neighbours)
    {
        if (take_in(self->recent, bytes, grant)) {
            return true;
        }
    }
    return false;
}

/// Adds a segment that doubles the arena, or a smaller one if the system refuses that.
static bool grow(arena *self, size_t block_bytes)
{
    const size_t least = block_bytes + SEGMENT_OVERHEAD_BYTES;
    size_t bytes = FIRST_SEGMENT_BYTES;
    while (bytes < SEGMENT_MOST_BYTES &&
           (bytes < self->totals.mapped_bytes || bytes < 2U * least)) {
        bytes *= 2U;
    }
    // Address space is short if that fails, and a large block wastes less in a mapping of its own.
    const size_t smallest = block_bytes > FIRST_SEGMENT_BYTES / 16U ? bytes : 4U * least;
    for (; bytes >= smallest && bytes >= SEGMENT_TRACT_BYTES; bytes /= 2U) {
        void *const memory =
            bytes > FIRST_SEGMENT_BYTES ? system_map_aligned(bytes) : system_map(bytes);
        if (memory != NULL && map_cover(memory, bytes)) {
            add_segment(self, memory, bytes, false);
            return true;
        }
        if (memory != NULL) {
            system_unmap(memory, bytes);
        }
    }
    return false;
}

/// Whether the arena is large, and most of what it has lately handed out will be written. A huge
/// page would otherwise take memory that small ones would not.
static bool grows_densely(arena *self, size_t bytes, bool is_dense)
{
    if (!is_dense) {
        self->dense_bytes -= self->dense_bytes < bytes ? self->dense_bytes : bytes;
        return false;
    }
    self->dense_bytes += self->dense_bytes < 2U * SYSTEM_HUGE_PAGE_BYTES ? bytes : 0U;
    return self->dense_bytes >= SYSTEM_HUGE_PAGE_BYTES &&
           self->totals.used_bytes >= HUGE_PAGES_FROM_BYTES;
}

#endif
