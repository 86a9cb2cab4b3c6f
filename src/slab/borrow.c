// Blocks that have to lie in the ground: a slab's books, and a cache's state and pages.
#include "guard/calls.h"
#include "heap/regions.h"
#include "slab/room.h"

ALLOT_FUNCTION slab_ground allot_slab_choose_ground(allot_heap *heap)
{
    heap_span largest = {0};
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    for (uint32_t i = 0; i < state_of(heap)->region_count; i++) {
        const heap_span span = span_numbered(heap, i);
        if (span.eighths > largest.eighths) {
            largest = span;
        }
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return (slab_ground){address_of(heap, largest.base), largest.eighths * 8U};
}

typedef struct slab_loan {
    allot_heap *heap;
    slab_ground ground;
    uint32_t alignment;
    uint32_t need;
    void *block; ///< NULL until it is served. With guards a shell, or odd after damage.
} slab_loan;

/// What the loan would skip of the free block at `start`. With guards, what is to be aligned is a
/// slot's block within the page's.
ALLOT_INLINE uint32_t slab_loan_lead(const slab_loan *loan, heap_ref start)
{
    return (uint32_t)padding_to((uintptr_t)payload_at(loan->heap, start) +
                                    (uintptr_t)2 * ALLOT_GUARD_FRONT_BYTES,
                                loan->alignment);
}

ALLOT_INLINE bool slab_loan_fits(const slab_loan *loan, candidate found)
{
    return found.end - found.start >= slab_loan_lead(loan, found.start) + loan->need;
}

/// Serves the loan from a free block that fits, wherever on its list that is. Releases the lock.
ALLOT_APART void slab_settle_loan(slab_loan *loan, candidate found, allot_lock_key key)
{
    allot_heap *const heap = loan->heap;
    if (is_damaged(heap, found)) {
        loan->block = allot_heap_refuse_damaged(heap, found.start, key);
        return;
    }
    // The heap carves only from the front of a list's first block.
    const heap_ref start = found.start + slab_loan_lead(loan, found.start);
    extend_block(heap, start, found.end, false);
    carve(heap, first_of_class(heap, class_of(found.end - start)), loan->need);
    if (start != found.start) {
        file_block(heap, found.start, start);
        retag(heap, start, TAG_USED, TAG_USED_AFTER_FREE);
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    loan->block = payload_at(heap, start);
}

/// Settles the loan with a block of a walk, if that is in the ground, fits and is still free.
ALLOT_FUNCTION static bool slab_offer_block(const allot_block *block, void *context)
{
    slab_loan *const loan = context;
    allot_heap *const heap = loan->heap;
    candidate found = {.class = {.tier = TIER_RANGED}, .start = start_of(heap, block->address)};
    if (block->used || !slab_lies_in(heap, loan->ground, found)) {
        return true;
    }
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    if (hole_is_there(heap, found.start, &found.end) && slab_loan_fits(loan, found)) {
        slab_settle_loan(loan, found, key);
        return false;
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return true;
}

#if ALLOT_GUARDS
ALLOT_INLINE void *slab_lend(allot_heap *heap, slab_ground ground, uint32_t alignment,
                             uint32_t bytes, bool may_walk)
#else
ALLOT_FUNCTION void *allot_slab_borrow(allot_heap *heap, slab_ground ground, uint32_t alignment,
                                       uint32_t bytes)
#endif
{
    slab_loan loan = {
        .heap = heap, .ground = ground, .alignment = alignment, .need = block_bytes_for(bytes)};
    const uint32_t padded = loan.need + (uint32_t)slack_for(alignment);
    const uint32_t sought = padded < ALLOT_SLAB_STRETCH_BYTES ? ALLOT_SLAB_STRETCH_BYTES : padded;
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    candidate found;
    if (slab_find_room(heap, ground, sought, &found) && slab_loan_fits(&loan, found)) {
        slab_settle_loan(&loan, found, key);
        return loan.block;
    }
    // The lists show only their first blocks, so those of other regions can hide the ground's.
    const bool may_be_hidden = state_of(heap)->region_count > 1;
    allot_lock_leave(&state_of(heap)->lock, key);
#if ALLOT_GUARDS
    if (may_be_hidden && may_walk) {
        (void)allot_heap_walk_shells((allot_instance *)heap, slab_offer_block, &loan);
    }
#else
    if (may_be_hidden) {
        (void)allot_heap_walk(heap, slab_offer_block, &loan);
    }
#endif
    return loan.block;
}

#if ALLOT_GUARDS

/// Borrows a block of Allot's own. A search that is thorough may walk, and reports damage.
ALLOT_APART void *slab_lend_guarded(allot_heap *heap, slab_ground ground, guard_request *request,
                                    bool is_thorough)
{
    const guard_ward ward = allot_heap_ward(heap);
    const uint32_t bytes = (uint32_t)shell_bytes_for(request);
    request->keeps_contents = true;
    request->is_admitted = true;
    (void)begin_try(books_of_ward(ward), request);
    const guard_grant grant = heap_grant_of(
        slab_lend(heap, ground, (uint32_t)request->alignment, bytes, is_thorough), bytes);
    void *const block = finish_try(ward, books_of_ward(ward), grant, request);
    if (is_thorough && request->outcome == GUARD_FAULTED) {
        allot_guard_refuse_damage(ward, grant.start, request->site);
    }
    return block;
}

ALLOT_FUNCTION void *allot_slab_borrow_at_once(allot_heap *heap, slab_ground ground, uint32_t bytes)
{
    guard_request request = request_by_allot(ALLOT_ALIGNMENT, bytes, ALLOT_CALLER);
    return slab_lend_guarded(heap, ground, &request, false);
}

ALLOT_FUNCTION void *allot_slab_borrow(allot_heap *heap, slab_ground ground, uint32_t alignment,
                                       uint32_t bytes)
{
    guard_request request = request_by_allot(alignment, bytes, ALLOT_CALLER);
    void *const block = slab_lend_guarded(heap, ground, &request, true);
    if (!lacks_memory(&request)) {
        return block;
    }
    guard_empty_quarantine(allot_heap_ward(heap), request.site);
    return slab_lend_guarded(heap, ground, &request, true);
}

#endif
