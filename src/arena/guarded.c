#include "arena/guarded.h"

#include "arena/take.h"
#include "guard/calls.h"

#if ALLOT_GUARDS

/// Leaves the parent alone, so that it is asked only once.
ALLOT_OPERATION guard_grant take_near_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_arena *const arena = (allot_arena *)self;
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const guard_shell shell = arena_take_shell(arena, alignment, bytes);
    allot_lock_leave(&arena->lock, key);
    return (guard_grant){.start = shell.start, .bytes = shell.bytes};
}

ALLOT_INLINE guard_grant arena_serve_shell(allot_arena *arena, arena_request request)
{
    const void *const shell = allot_arena_serve(arena, &request, allot_lock_enter(&arena->lock));
    return (guard_grant){.start = (uintptr_t)shell,
                         .bytes = shell != NULL ? arena_shell_for(0, request.bytes).bytes : 0U};
}

ALLOT_OPERATION guard_grant take_arena_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    return arena_serve_shell((allot_arena *)self,
                             (arena_request){.alignment = alignment, .bytes = bytes});
}

/// For a block that is moving, and may grow again.
ALLOT_OPERATION guard_grant take_roomy_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    return arena_serve_shell(
        (allot_arena *)self,
        (arena_request){.alignment = alignment, .bytes = bytes, .headroom = bytes / 2U});
}

ALLOT_OPERATION guard_grant resize_arena_shell(allot_instance *self, uintptr_t start, size_t bytes)
{
    allot_arena *const arena = (allot_arena *)self;
    const guard_shell shell = arena_shell_for(start, bytes);
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    const size_t old_bytes = (size_t)size_in(shell) + GUARD_ADDED_BYTES;
    const uint32_t had = arena_shell_for(start, old_bytes).bytes;
    const bool is_last =
        !arena_is_frozen(arena) && arena_is_open_ended(arena, pointer_to(start), had);
    const bool fits = bytes <= old_bytes || (is_last && shell.bytes <= had + arena->room);
    if (fits) {
        guard_hide(guard_state_before(arena), start, had);
        if (is_last) {
            arena_note_lowest(arena);
            arena->room += had - shell.bytes;
        } else {
            arena_mark_gap(start + shell.bytes, had - shell.bytes);
        }
        arena_stake_out(shell, bytes);
    }
    allot_lock_leave(&arena->lock, key);
    return (guard_grant){.start = start, .bytes = fits ? shell.bytes : 0U};
}

ALLOT_OPERATION void refuse_arena_request(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_arena *const arena = (allot_arena *)self;
    (void)allot_arena_report_request(arena,
                                     &(arena_request){.alignment = alignment, .bytes = bytes},
                                     allot_lock_enter(&arena->lock));
}

#define ARENA_ENGINE(taker)                                                                        \
    {                                                                                              \
        .take = (taker), .take_at_once = take_near_shell, .find = allot_arena_find_shell,          \
        .resize = resize_arena_shell, .floor = allot_arena_floor, .walk = allot_arena_walk_shells, \
        .check_unit = allot_arena_check_shells, .refuse = refuse_arena_request,                    \
        .trusts_labels = true, .keeps_own_books = true,                                            \
        .state_offset = -(intptr_t)sizeof(guard_state),                                            \
    }

static const guard_engine arena_engine = ARENA_ENGINE(take_arena_shell);
static const guard_engine roomy_arena_engine = ARENA_ENGINE(take_roomy_shell);

ALLOT_INLINE guard_ward arena_ward_with(const guard_engine *engine, allot_arena *arena)
{
    return (guard_ward){.engine = engine, .self = (allot_instance *)arena};
}

ALLOT_FUNCTION guard_ward allot_arena_ward(allot_arena *arena)
{
    return arena_ward_with(&arena_engine, arena);
}

/// Resizes `block` where it is. To grow it in a frozen arena is a fault.
ALLOT_APART void *arena_resize_guarded(allot_arena *arena, void *block, guard_request *request)
{
    // In place a block keeps whatever alignment it has.
    const size_t alignment = request->alignment;
    request->alignment = padding_to((uintptr_t)block, alignment) == 0 ? 1U : alignment;
    void *const resized = allot_guard_move(allot_arena_ward(arena), block, NULL, 0, request);
    request->alignment = alignment;
    const allot_lock_key key = allot_lock_enter(&arena->lock);
    if (lacks_memory(request) && arena_is_frozen(arena)) {
        request->outcome = GUARD_FAULTED;
        allot_arena_refuse(arena, ALLOT_FAULT_FROZEN, block, key);
    } else {
        allot_lock_leave(&arena->lock, key);
    }
    return resized;
}

// An arena cannot reuse what a move leaves, so here a block stays whenever it can.
ALLOT_FUNCTION void *allot_arena_guarded_request(allot_arena *arena, void *block, size_t alignment,
                                                 size_t bytes, allot_site site)
{
    guard_request request = request_by_caller(alignment, bytes, site);
    if (block == NULL) {
        return allot_guard_request(allot_arena_ward(arena), NULL, &request);
    }
    void *const resized = arena_resize_guarded(arena, block, &request);
    return lacks_memory(&request)
               ? allot_guard_request(arena_ward_with(&roomy_arena_engine, arena), block, &request)
               : resized;
}

ALLOT_FUNCTION void allot_arena_guarded_free(allot_arena *arena, void *block, allot_site site)
{
    allot_guard_free(allot_arena_ward(arena), block, site);
}

ALLOT_APART void *arena_alloc_further(allot_arena *arena, size_t bytes, allot_site site)
{
    return allot_arena_guarded_request(arena, NULL, ALLOT_ALIGNMENT, bytes, site);
}

ALLOT_FUNCTION void *allot_arena_alloc(allot_arena *arena, size_t bytes)
{
    void *block = NULL;
    return ALLOT_LIKELY(
               serves_at_once(arena_ward_with(&arena_engine, arena), bytes, ALLOT_CALLER, &block))
               ? block
               : arena_alloc_further(arena, bytes, ALLOT_CALLER);
}

ALLOT_FUNCTION void *allot_arena_aligned_alloc(allot_arena *arena, size_t alignment, size_t bytes)
{
    return is_power_of_two(alignment)
               ? allot_arena_guarded_request(arena, NULL, alignment, bytes, ALLOT_CALLER)
               : NULL;
}

ALLOT_FUNCTION bool allot_arena_resize(allot_arena *arena, void *block, size_t old_bytes,
                                       size_t bytes)
{
    (void)old_bytes;
    guard_request request = request_by_caller(1, bytes, ALLOT_CALLER);
    return block != NULL && arena_resize_guarded(arena, block, &request) != NULL;
}

ALLOT_FUNCTION void *allot_arena_aligned_realloc(allot_arena *arena, void *block, size_t old_bytes,
                                                 size_t alignment, size_t bytes)
{
    (void)old_bytes;
    return is_power_of_two(alignment)
               ? allot_arena_guarded_request(arena, block, alignment, bytes, ALLOT_CALLER)
               : NULL;
}

ALLOT_FUNCTION void *allot_arena_realloc(allot_arena *arena, void *block, size_t old_bytes,
                                         size_t bytes)
{
    (void)old_bytes;
    return allot_arena_guarded_request(arena, block, ALLOT_ALIGNMENT, bytes, ALLOT_CALLER);
}

#endif
