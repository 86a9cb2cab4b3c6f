// Sizes, labels, statistics and walks, as a guarded allocator's callers should see them.
#include "guard/calls.h"

#if ALLOT_GUARDS

ALLOT_APART bool is_live_block(guard_ward ward, const void *block, guard_shell *shell)
{
    const guard_grant grant = ward.engine->find(ward.self, (uintptr_t)block - GUARD_FRONT_BYTES);
    if (grant.bytes < GUARD_ADDED_BYTES) {
        return false;
    }
    *shell = peek_shell_at(grant.start, grant.bytes);
    return is_live_shell(*shell);
}

ALLOT_FUNCTION bool allot_guard_verify(guard_ward ward, const void *block, allot_site site,
                                       guard_shell *shell)
{
    const bool is_live = is_live_block(ward, block, shell);
    if (!is_live) {
        allot_guard_refuse_block(ward, block, site);
    }
    return is_live;
}

ALLOT_FUNCTION size_t allot_guard_usable_size(guard_ward ward, const void *block, allot_site site)
{
    guard_shell shell;
    return block != NULL && allot_guard_verify(ward, block, site, &shell) ? glance_at(shell).size
                                                                          : 0U;
}

ALLOT_FUNCTION bool allot_read_label(allot_allocator allocator, const void *block,
                                     allot_label *label)
{
    guard_ward ward;
    guard_shell shell;
    for (size_t i = 0; ward_numbered(allocator, i, &ward); i++) {
        if (is_live_block(ward, block, &shell)) {
            const guard_glance seen = glance_at(shell);
            *label = (allot_label){.block = block,
                                   .bytes = seen.size,
                                   .owner = public_owner(seen.tag),
                                   .allocated_at = unpack_site(state_of_ward(ward), seen.site)};
            return true;
        }
    }
    return false;
}

ALLOT_FUNCTION allot_stats allot_guard_stats(guard_state *state, allot_stats engine)
{
    const size_t block_bytes = engine.used_bytes + engine.free_bytes;
    const allot_lock_key key = allot_lock_enter(&books_of(state)->lock);
    const size_t used = state->used_bytes;
    const size_t peak = state->peak_used_bytes;
    allot_lock_leave(&books_of(state)->lock, key);
    // A region may have been added and filled since the engine was asked.
    engine.used_bytes = used < block_bytes ? used : block_bytes;
    engine.free_bytes = block_bytes - engine.used_bytes;
    engine.lowest_free_bytes = peak < block_bytes ? block_bytes - peak : 0U;
    return engine;
}

ALLOT_FUNCTION void allot_guard_reset_low_water(guard_state *state)
{
    const allot_lock_key key = allot_lock_enter(&books_of(state)->lock);
    state->peak_used_bytes = state->used_bytes;
    allot_lock_leave(&books_of(state)->lock, key);
}

ALLOT_FUNCTION allot_block allot_guard_unshell(const allot_block *block)
{
    allot_block shown = *block;
    shown.address = pointer_to((uintptr_t)block->address + GUARD_FRONT_BYTES);
    shown.usable_bytes -=
        block->usable_bytes < GUARD_ADDED_BYTES ? block->usable_bytes : GUARD_ADDED_BYTES;
    if (is_shell(block)) {
        const guard_glance seen = glance_at(shell_shown(block));
        if (is_seen_live(seen)) {
            shown.usable_bytes = seen.size;
        } else if (seen.holds) {
            shown.used = false;
        }
    }
    return shown;
}

typedef struct guard_relay {
    allot_visitor *visit;
    void *context;
} guard_relay;

ALLOT_FUNCTION static bool show_without_shell(const allot_block *block, void *context)
{
    const guard_relay *const relay = context;
    const allot_block shown = allot_guard_unshell(block);
    return relay->visit(&shown, relay->context);
}

ALLOT_FUNCTION bool allot_guard_walk(guard_ward ward, allot_visitor *visit, void *context)
{
    guard_relay relay = {.visit = visit, .context = context};
    return ward.engine->walk(ward.self, show_without_shell, &relay);
}

#endif
