// Which arena serves a thread, and their locks.
#include "adapters/preload/arenas.h"

#include "adapters/preload/arena.h"
#include "adapters/preload/idle.h"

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
    REAL_TIME_LEFTOVERS = 2, ///< For each call.
};

static arena arenas[MOST_ARENAS];
static unsigned arena_count = MOST_ARENAS;
static shared_word freezers;
static shared_word wanted_idle_bytes;

static _Thread_local struct {
    unsigned home;
    unsigned strife;
    bool has_purged;
} habit;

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

static void unlock(arena *self)
{
    do {
        if (ALLOT_UNLIKELY(has_leftovers(self))) {
            clear_leftovers(self, system_is_real_time ? REAL_TIME_LEFTOVERS : SIZE_MAX);
        }
        if (!system_is_real_time && settle(self, shared_peek(&wanted_idle_bytes))) {
            habit.has_purged = true;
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

/// As grow. The first arena's first growth shows that the program is young.
static bool grow_with_grace(arena *self, size_t block_bytes)
{
    if (self == arenas) {
        begin_grace(self);
    }
    return grow(self, block_bytes);
}

arena_grant arenas_take(size_t bytes, bool is_dense)
{
    arena *const self = system_is_real_time ? NULL : lock_home();
    if (self == NULL) {
        return take_without_growing(bytes);
    }
    arena_grant grant = {0};
    const bool is_served = take_from_any(self, bytes, &grant) ||
                           (grow_with_grace(self, bytes) && take_in(self->recent, bytes, &grant));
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
