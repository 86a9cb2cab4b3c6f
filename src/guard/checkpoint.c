// A tag has only the low byte of the number of the last checkpoint before its block. So that an old
// block never passes for a new one, ages are cut back to just beyond the life of a checkpoint,
// often enough that none reaches 256.
#include "guard/search.h"

#if ALLOT_GUARDS

enum {
    GUARD_OLDEST_AGE = ALLOT_CHECKPOINT_LIFE + 1U,
    GUARD_CHECKPOINTS_BETWEEN_CUTS = 64,
};

ALLOT_INLINE uint32_t age_of(guard_tag tag, uint32_t now)
{
    return (now - checkpoint_of(tag)) & 0xFFU;
}

/// Adds `step` to the number of the last checkpoint, and returns that.
ALLOT_APART uint32_t advance_checkpoint(guard_books *books, uint32_t step)
{
    const allot_lock_key key = allot_lock_enter(&books->lock);
    books->checkpoint += step;
    const uint32_t now = books->checkpoint;
    allot_lock_leave(&books->lock, key);
    return now;
}

ALLOT_FUNCTION static void cut_age(const live_shell *live, void *context)
{
    (void)context;
    const uint32_t now = advance_checkpoint(books_of_ward(live->ward), 0);
    if (age_of(live->seen.tag, now) > GUARD_OLDEST_AGE) {
        allot_guard_amend_tag(live, 0xFF00U, ((now - GUARD_OLDEST_AGE) & 0xFFU) << 8);
    }
}

ALLOT_FUNCTION allot_checkpoint allot_take_checkpoint(allot_allocator allocator)
{
    guard_books *const books = books_of_allocator(allocator);
    const uint32_t now = books != NULL ? advance_checkpoint(books, 1) : 0U;
    if (now % GUARD_CHECKPOINTS_BETWEEN_CUTS == 0) {
        (void)allot_guard_each_live(allocator, cut_age, NULL);
    }
    return (allot_checkpoint){.number = now};
}

typedef struct recent_search {
    allot_checkpoint since;
    leak_tally tally;
} recent_search;

ALLOT_FUNCTION static void tally_if_recent(const live_shell *live, void *context)
{
    recent_search *const search = context;
    const uint32_t now = advance_checkpoint(books_of_ward(live->ward), 0);
    if (search->since.number == 0 || age_of(live->seen.tag, now) <= now - search->since.number) {
        allot_guard_tally(&search->tally, live);
    }
}

ALLOT_FUNCTION allot_leaks allot_leaks_since(allot_allocator allocator, allot_checkpoint checkpoint,
                                             allot_leak_group *groups, size_t capacity)
{
    recent_search search = {.since = checkpoint, .tally = {.groups = groups, .capacity = capacity}};
    guard_books *const books = books_of_allocator(allocator);
    const bool serves = books != NULL &&
                        (checkpoint.number == 0 ||
                         advance_checkpoint(books, 0) - checkpoint.number <= ALLOT_CHECKPOINT_LIFE);
    return allot_guard_finish_tally(
        &search.tally, serves && allot_guard_each_live(allocator, tally_if_recent, &search));
}

#endif
