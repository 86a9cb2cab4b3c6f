#include "adapters/preload/arena.h"

#include "adapters/preload/map.h"

#define MIB ((size_t)1 << 20)

enum {
    MOST_ARENAS = 64,
    /// The reserve's main arena, and two small ones for when its holder has been preempted.
    RESERVE_ARENAS = 3,
    RESERVE_SIDE_FRACTION = 64,
    /// Long enough for a holder that is running and makes no system call.
    PATIENCE_SPINS = 16,
    /// A thread's strife rises by this when its arena is busy, and otherwise falls by one.
    STRIFE_STEP = 8,
    MOST_STRIFE = 2 * STRIFE_STEP,
    GRACE_SECONDS = 2,
    REAL_TIME_LEFTOVERS = 2, ///< For each call.
};

#define FIRST_SEGMENT_BYTES (4U * MIB)
#define LEAST_KEPT_BYTES (2U * MIB)
/// A young program may have this much more idle, so that a brief one pays for its pages once.
#define GRACE_BYTES (24U * MIB)
#define MOST_LEARNT_BYTES (64U * MIB)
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

static arena arenas[MOST_ARENAS];
static unsigned arena_count = MOST_ARENAS;
static shared_word freezers;
static shared_word wanted_idle_bytes;

static _Thread_local struct {
    unsigned home;
    unsigned strife;
    bool has_purged;
} habit;

static void add_segment(arena *self, void *memory, size_t bytes, bool is_resident)
{
    if (TAILQ_EMPTY(&self->segments)) {
        TAILQ_INIT(&self->segments);
    }
    self->recent = segment_open(memory, bytes, &self->totals, is_resident);
    self->recent->arena = self;
    TAILQ_INSERT_TAIL(&self->segments, self->recent, neighbours);
}

void arenas_use_reserve(uint8_t *memory, size_t bytes)
{
    const size_t side_tracts = bytes / RESERVE_SIDE_FRACTION / SEGMENT_TRACT_BYTES;
    const size_t side_bytes = (side_tracts != 0 ? side_tracts : 1U) * SEGMENT_TRACT_BYTES;
    arena_count = RESERVE_ARENAS;
    for (unsigned i = RESERVE_ARENAS; i-- > 0;) {
        for (size_t left = i != 0 ? side_bytes : bytes; left != 0;) {
            const size_t part =
                left < SEGMENT_MOST_RESIDENT_BYTES ? left : SEGMENT_MOST_RESIDENT_BYTES;
            add_segment(&arenas[i], memory, part, true);
            memory += part;
            bytes -= part;
            left -= part;
        }
    }
}

void arenas_show_segments(void (*visit)(uintptr_t address, size_t bytes))
{
    for (const arena *self = arenas; self != arenas + arena_count; self++) {
        const segment *next = NULL;
        TAILQ_FOREACH(next, &self->segments, neighbours)
        {
            visit((uintptr_t)next, next->bytes);
        }
    }
}

void arenas_keep_at_least(size_t bytes)
{
    shared_poke(&wanted_idle_bytes, bytes < SIZE_MAX / 4U ? bytes : SIZE_MAX / 4U);
}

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

/// Learns from the tracts that have come from the system, and purges if too many are idle.
static void settle(arena *self)
{
    const size_t fresh = self->totals.fresh_bytes;
    const size_t regretted = fresh < self->purged_bytes ? fresh : self->purged_bytes;
    const size_t least =
        LEAST_KEPT_BYTES + shared_peek(&wanted_idle_bytes) + self->totals.used_bytes / 4U;
    self->totals.fresh_bytes = 0;
    if (regretted == 0 && self->totals.idle_bytes <= least) {
        return;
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
        habit.has_purged = true;
        (void)purge(self, least / 2U + self->learnt_bytes);
    }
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

static void unlock(arena *self)
{
    do {
        if (ALLOT_UNLIKELY(has_leftovers(self))) {
            clear_leftovers(self, system_is_real_time ? REAL_TIME_LEFTOVERS : SIZE_MAX);
        }
        if (!system_is_real_time) {
            settle(self);
        }
        allot_lock_leave(&self->lock, 0);
        // A purge is long enough for much to be left meanwhile.
    } while (!system_is_real_time && ALLOT_UNLIKELY(shared_peek(&self->leftovers) != 0) &&
             preload_try_lock(&self->lock));
}

static bool lock_patiently(arena *self)
{
    for (unsigned spins = 0; spins < PATIENCE_SPINS; spins++) {
        if (preload_try_lock(&self->lock)) {
            return true;
        }
        system_relax();
    }
    return false;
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
    if (self == arenas && self->grace_ends_at == 0) {
        self->grace_ends_at = system_seconds() + GRACE_SECONDS;
    }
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

/// Serves from what the arenas have. While one that might serve is busy, it goes round again.
static arena_grant take_without_growing(size_t bytes)
{
    arena_grant grant = {0};
    bool one_was_busy = true;
    for (unsigned rounds = 0; one_was_busy && !arenas_are_frozen(); system_wait(rounds++)) {
        one_was_busy = false;
        for (arena *self = arenas; self != arenas + arena_count; self++) {
            if (!preload_try_lock(&self->lock) && !lock_patiently(self)) {
                one_was_busy = true;
                continue;
            }
            const bool is_served = take_from_any(self, bytes, &grant);
            unlock(self);
            if (is_served) {
                return grant;
            }
        }
    }
    return grant;
}

/// Locks the thread's arena or, if that is often or long busy, the first that is not. Or NULL.
static arena *lock_home(void)
{
    arena *const home = &arenas[habit.home];
    if (ALLOT_LIKELY(preload_try_lock(&home->lock))) {
        habit.strife -= habit.strife != 0 ? 1U : 0U;
        return home;
    }
    habit.strife += STRIFE_STEP;
    if (habit.strife <= MOST_STRIFE && lock_patiently(home)) {
        return home;
    }
    for (unsigned i = 0; i < arena_count; i++) {
        if (&arenas[i] != home && preload_try_lock(&arenas[i].lock)) {
            habit.home = i;
            habit.strife = 0;
            return &arenas[i];
        }
    }
    return NULL;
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

arena_grant arenas_take(size_t bytes, bool is_dense)
{
    arena *const self = system_is_real_time ? NULL : lock_home();
    if (self == NULL) {
        return take_without_growing(bytes);
    }
    arena_grant grant = {0};
    const bool is_served = take_from_any(self, bytes, &grant) ||
                           (grow(self, bytes) && take_in(self->recent, bytes, &grant));
    if (is_served && grows_densely(self, bytes, is_dense)) {
        segment_expect_growth(grant.home, grant.memory);
    }
    unlock(self);
    return is_served ? grant : take_without_growing(bytes);
}

void arenas_give(segment *home, void *memory, size_t bytes)
{
    arena *const self = home->arena;
    if (ALLOT_LIKELY(preload_try_lock(&self->lock))) {
        give_to(self, home, memory, bytes);
        unlock(self);
        return;
    }
    leftover *const block = memory;
    *block = (leftover){.home = home, .bytes = bytes};
    do {
        block->next = pointer_to(shared_peek(&self->leftovers));
    } while (!shared_replace(NULL, &self->leftovers, (uintptr_t)block->next, (uintptr_t)block));
    // The holder may have looked for the last time just before.
    if (preload_try_lock(&self->lock)) {
        unlock(self);
    }
}

bool arenas_resize(segment *home, void *memory, size_t old_bytes, size_t bytes)
{
    if (!lock_patiently(home->arena)) {
        return false;
    }
    const bool is_resized = segment_resize(home, memory, old_bytes, bytes);
    unlock(home->arena);
    return is_resized;
}

/// For calls that visit every arena, and may be made by a fork handler. False if they are frozen.
static bool lock_unless_frozen(arena *self)
{
    for (unsigned rounds = 0; !preload_try_lock(&self->lock); system_wait(rounds++)) {
        if (arenas_are_frozen()) {
            return false;
        }
    }
    return true;
}

bool arenas_purge(size_t kept_bytes)
{
    bool has_purged = false;
    for (arena *self = arenas;
         !system_is_real_time && self != arenas + arena_count && lock_unless_frozen(self); self++) {
        clear_leftovers(self, SIZE_MAX);
        has_purged |= purge(self, kept_bytes);
        self->purged_bytes = self->learnt_bytes = 0;
        unlock(self);
    }
    return has_purged;
}

bool arenas_have_shrunk(void)
{
    const bool has_purged = habit.has_purged;
    habit.has_purged = false;
    return has_purged;
}

void arenas_make_way(size_t bytes)
{
    arena *const self = &arenas[habit.home];
    if (preload_try_lock(&self->lock)) {
        const size_t least = LEAST_KEPT_BYTES + shared_peek(&wanted_idle_bytes);
        const size_t idle = self->totals.idle_bytes;
        (void)purge(self, idle > least + bytes ? idle - bytes : least);
        unlock(self);
    }
}

segment_totals arenas_totals(void)
{
    segment_totals sum = {0};
    for (arena *self = arenas; self != arenas + arena_count && lock_unless_frozen(self); self++) {
        sum.mapped_bytes += self->totals.mapped_bytes;
        sum.used_bytes += self->totals.used_bytes;
        sum.idle_bytes += self->totals.idle_bytes;
        unlock(self);
    }
    return sum;
}

void arenas_freeze(void)
{
    (void)shared_add(NULL, &freezers, 1);
    for (arena *self = arenas; self != arenas + arena_count; self++) {
        (void)allot_lock_enter(&self->lock);
    }
}

void arenas_thaw(bool in_child)
{
    for (arena *self = arenas; self != arenas + arena_count; self++) {
        allot_lock_leave(&self->lock, 0);
    }
    if (in_child) {
        shared_store(NULL, &freezers, 0);
    } else {
        (void)shared_add(NULL, &freezers, UINTPTR_MAX);
    }
}

bool arenas_are_frozen(void)
{
    return shared_peek(&freezers) != 0;
}
