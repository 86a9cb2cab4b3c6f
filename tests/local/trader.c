#include "local/trader.h"

struct parcel {
    uint16_t bytes;
    uint16_t pattern;
    uint8_t contents[];
};

void traders_gather(trader *traders, size_t count, allot_heap *heap)
{
    allot_local_group *const group = allot_local_group_init(heap);
    assert_non_null(group);
    for (size_t i = 0; i < count; i++) {
        traders[i] =
            (trader){.group = group, .next = &traders[(i + 1) % count], .seed = (uint32_t)i + 1};
    }
}

static parcel *verified(parcel *block)
{
    assert_true(block == NULL || has_pattern(block->contents, block->bytes, block->pattern));
    return block;
}

static parcel *take_mail(trader *self)
{
    parcel **const box = &self->mail[random_below(&self->seed, TRADER_MAIL)];
    parcel *const block = __atomic_load_n(box, __ATOMIC_ACQUIRE);
    if (block != NULL) {
        __atomic_store_n(box, NULL, __ATOMIC_RELEASE);
        __atomic_store_n(&self->received, self->received + 1, __ATOMIC_RELAXED);
    }
    return verified(block);
}

/// Mostly of three classes, so that threads meet in the same chunks.
static parcel *refill(trader *self, parcel *old)
{
    const uint32_t limit = random_below(&self->seed, 16) == 0 ? 400 : 44;
    const uint16_t bytes = (uint16_t)random_below(&self->seed, limit);
    parcel *const block = old != NULL ? allot_local_realloc(self->local, old, sizeof *old + bytes)
                                      : allot_local_alloc(self->local, sizeof *old + bytes);
    if (block == NULL) {
        return old; // Only the smallest board runs out.
    }
    block->bytes = bytes;
    block->pattern = (uint16_t)self->seed;
    fill_pattern(block->contents, bytes, block->pattern);
    return block;
}

void trader_step(trader *self)
{
    if (self->local == NULL) {
        self->local = allot_local_join(self->group, ALLOT_NO_QUOTA);
        return;
    }
    parcel **const kept = &self->kept[random_below(&self->seed, TRADER_BLOCKS)];
    parcel **const box = &self->next->mail[random_below(&self->seed, TRADER_MAIL)];
    const uint32_t choice = random_below(&self->seed, 200);
    if (choice == 0) {
        trader_leave(self);
    } else if (choice < 4) {
        allot_local_group_collect(self->group);
    } else if (choice < 60) {
        allot_local_free(self->local, verified(*kept));
        *kept = take_mail(self);
    } else if (choice < 140 || __atomic_load_n(box, __ATOMIC_ACQUIRE) != NULL) {
        *kept = refill(self, verified(*kept));
    } else {
        __atomic_store_n(box, *kept, __ATOMIC_RELEASE);
        *kept = NULL;
    }
}

void trader_post_mail(trader *self)
{
    allot_local_post(self->group, take_mail(self));
}

void trader_leave(trader *self)
{
    allot_local_leave(self->local);
    self->local = NULL;
}

void assert_traders_left_no_trace(trader *traders, size_t count, allot_heap *heap)
{
    for (trader *self = traders; self != traders + count; self++) {
        trader_leave(self);
        for (size_t i = 0; i < TRADER_BLOCKS; i++) {
            allot_local_post(self->group, verified(self->kept[i]));
        }
        for (size_t i = 0; i < TRADER_MAIL; i++) {
            allot_local_post(self->group, verified(self->mail[i]));
        }
    }
    assert_true(allot_local_group_destroy(traders->group));
    assert_int_equal(take_reports().faults, 0);
    assert_true(allot_heap_check(heap));
    assert_int_equal(allot_heap_stats(heap).used_bytes, 0);
}
