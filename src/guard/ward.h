/// How an allocator gets guards. It describes its engine, keeps a guard_state, and with
/// ALLOT_GUARDS has each entry point call the function here or in calls.h that does the same job.
#ifndef ALLOT_GUARD_WARD_H
#define ALLOT_GUARD_WARD_H

#include "guard/shell.h"
#include "guard/watch.h"

/// For an argument that is there in every build.
#define GUARD_CALLER (ALLOT_GUARDS ? ALLOT_CALLER : (allot_site){0})

/// The name of an engine's function: an entry point's own, unless guards stand in front of it.
#if ALLOT_GUARDS
#define GUARD_RENAMES(entry_point, under_guard) under_guard
#else
#define GUARD_RENAMES(entry_point, under_guard) entry_point
#endif

/// An engine's block, or why there is none.
typedef struct guard_grant {
    uintptr_t start; ///< After DAMAGE, the damaged block.
    uint32_t bytes;  ///< A multiple of 4; 0 if there is no block.
    uint32_t fault;  ///< An allot_fault. GCC's analyser loses track of an enum here.
} guard_grant;

/// An allocator without its guards. Each function takes its own lock, and only `refuse` reports.
typedef struct guard_engine {
    /// A block of at least `bytes` that is at a multiple of `alignment` after GUARD_FRONT_BYTES.
    guard_grant (*take)(allot_instance *self, size_t alignment, size_t bytes);
    /// As `take`, for the entry point's first try at ALLOT_ALIGNMENT: it may leave the rare cases.
    guard_grant (*take_at_once)(allot_instance *self, size_t alignment, size_t bytes);
    /// The used block at `start`, which may be any address.
    guard_grant (*find)(allot_instance *self, uintptr_t start);
    /// NULL if freed blocks stay where they are, and there is no quarantine.
    allot_fault (*give)(allot_instance *self, uintptr_t start);
    /// Resizes a block and keeps its contents, without room for a second copy. May be NULL.
    guard_grant (*resize)(allot_instance *self, uintptr_t start, size_t bytes);
    /// The lowest address from which all up to `address` is among the blocks. 0 if it is not.
    uintptr_t (*floor)(allot_instance *self, uintptr_t address);
    bool (*walk)(allot_instance *self, allot_visitor *visit, void *context);
    /// As in allocator/check.h.
    allot_check_status (*check_unit)(allot_instance *self, allot_check_cursor *cursor,
                                     allot_visitor *visit, void *context);
    /// Counts and reports a lack of memory.
    void (*refuse)(allot_instance *self, size_t alignment, size_t bytes);
    /// Told, under the books' lock, that a shell became live (1) or ceased to be (-1). May be NULL.
    void (*count)(allot_instance *self, uint32_t shell_bytes, int32_t change);
    /// The shell that overran the bookkeeping for `address`, if a walk cannot show it. May be NULL.
    guard_grant (*blame)(allot_instance *self, uintptr_t address);
    /// Shows the free blocks whose contents are still the program's. May be NULL.
    void (*walk_kept)(allot_instance *self, allot_visitor *visit, void *context);
    /// For an engine that uses another's guard_state, and has no quarantine. Otherwise NULL.
    guard_state *(*borrowed_state)(allot_instance *self);
    uint32_t header_bytes;
    bool
        trusts_labels; ///< `find` takes the shell of an allocator that lies in a block for its own.
    bool keeps_own_books;  ///< It is never built on another allocator, or another on it.
    intptr_t state_offset; ///< From the handle to the guard_state.
} guard_engine;

/// An engine under guard.
typedef struct guard_ward {
    const guard_engine *engine;
    allot_instance *self;
} guard_ward;

ALLOT_INLINE guard_state *state_of_ward(guard_ward ward)
{
    return ward.engine->borrowed_state != NULL
               ? ward.engine->borrowed_state(ward.self)
               : pointer_to((uintptr_t)ward.self + (uintptr_t)ward.engine->state_offset);
}

ALLOT_INLINE bool has_quarantine(guard_ward ward)
{
    return ward.engine->borrowed_state == NULL && ward.engine->give != NULL;
}

ALLOT_INLINE guard_books *books_of_ward(guard_ward ward)
{
    guard_state *const state = state_of_ward(ward);
    return ward.engine->keeps_own_books ? &state->own_books : books_of(state);
}

/// What a guarded allocator adds to its allot_operations.
struct allot_guard_operations {
    /// As allot_realloc_at. The alignment is a power of two.
    void *(*request)(allot_instance *self, void *block, size_t alignment, size_t bytes,
                     allot_site site);
    void (*free)(allot_instance *self, void *block, allot_site site);
    /// The wards that hold the allocator's blocks, which share their books. False past the last.
    bool (*ward)(allot_instance *self, size_t index, guard_ward *ward);
};

typedef enum guard_outcome {
    GUARD_NO_ROOM, ///< So far.
    GUARD_SERVED,
    GUARD_DENIED,  ///< By a quota or an injected failure. To be reported like NO_ROOM.
    GUARD_FAULTED, ///< Reported already.
} guard_outcome;

typedef struct guard_request {
    size_t alignment;
    size_t bytes;
    allot_site site;
    uint32_t owner;
    const guard_note *note;  ///< May be NULL.
    uint32_t replaced_bytes; ///< What the owner gets back once this is served.
    bool is_exempt;          ///< From quotas and injected failures.
    bool keeps_contents;     ///< The block is not filled.
    bool is_admitted;        ///< Its owner is known, and it has been counted towards a failure.
    guard_outcome outcome;
} guard_request;

ALLOT_INLINE guard_request request_by_caller(size_t alignment, size_t bytes, allot_site site)
{
    return (guard_request){.alignment = alignment,
                           .bytes = bytes,
                           .site = site,
                           .owner = allot_current_owner().number};
}

/// For memory that an allocator takes from another for itself.
ALLOT_INLINE guard_request request_by_allot(size_t alignment, size_t bytes, allot_site site)
{
    return (guard_request){.alignment = alignment,
                           .bytes = bytes,
                           .site = site,
                           .owner = GUARD_OWNER_ALLOT,
                           .is_exempt = true};
}

ALLOT_INLINE bool ward_numbered(allot_allocator allocator, size_t index, guard_ward *ward)
{
    const struct allot_guard_operations *const guards = allocator.operations->guards;
    return guards != NULL && guards->ward(allocator.self, index, ward);
}

/// NULL for an allocator without guards.
ALLOT_INLINE guard_books *books_of_allocator(allot_allocator allocator)
{
    guard_ward ward;
    return ward_numbered(allocator, 0, &ward) ? books_of_ward(ward) : NULL;
}

/// Starts guards with books of their own, for `bytes` of `memory` in which nothing has been
/// written.
void allot_guard_open(guard_state *state, void *memory, size_t bytes);

/// For further memory, before anything is written in it.
ALLOT_INLINE void guard_add_memory(guard_state *state, void *memory, size_t bytes)
{
    if (ALLOT_SANITIZES) {
        state->watching &= allot_guard_watch(state, memory, bytes);
    }
}

/// Serves `request` from the first of `wards` that has room, emptying quarantines as needed. Given
/// a `block` of `home`, moves it there or, failing that, resizes it in place. A lack of memory is
/// left to the caller to report.
void *allot_guard_serve(const guard_ward *wards, size_t count, guard_request *request);
void *allot_guard_move(guard_ward home, void *block, const guard_ward *wards, size_t count,
                       guard_request *request);

ALLOT_INLINE bool lacks_memory(const guard_request *request)
{
    return request->outcome != GUARD_SERVED && request->outcome != GUARD_FAULTED;
}

/// allot_guard_move for an allocator of one ward, with a lack of memory reported. `block` may be
/// NULL.
void *allot_guard_request(guard_ward ward, void *block, guard_request *request);

/// NULL is ignored.
void allot_guard_free(guard_ward ward, void *block, allot_site site);

/// As allot_guard_free, but the block goes straight to the engine, with its contents as they are.
void allot_guard_free_intact(guard_ward ward, void *block, allot_site site);

/// Sets `*shell` to that of a live block with sound guards, or else reports the fault.
bool allot_guard_verify(guard_ward ward, const void *block, allot_site site, guard_shell *shell);

size_t allot_guard_usable_size(guard_ward ward, const void *block, allot_site site);

/// Releases the `count` blocks that have been longest in the quarantine. False if it had fewer.
bool allot_guard_release(guard_ward ward, uint32_t count, allot_site site);

/// Bounded, though others may be freeing.
ALLOT_INLINE void guard_empty_quarantine(guard_ward ward, allot_site site)
{
    (void)allot_guard_release(ward, ALLOT_QUARANTINE_BLOCKS, site);
}

/// Corrects an engine's statistics, in which the quarantine counts as used.
allot_stats allot_guard_stats(guard_state *state, allot_stats engine);
void allot_guard_reset_low_water(guard_state *state);

/// The engine's walk, with blocks as their callers know them and the quarantine's as free.
bool allot_guard_walk(guard_ward ward, allot_visitor *visit, void *context);

/// The engine's unit of a check, with each block's guards too. Tells allot_on_report of damage.
allot_check_status allot_guard_check_unit(guard_ward ward, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);

/// A block of the engine's walk as its caller knows it.
allot_block allot_guard_unshell(const allot_block *block);

/// Whether a block of the engine's walk has sound guards. Tells allot_on_report if not.
bool allot_guard_check_block(guard_ward ward, const allot_block *block);

#endif
