#include "heap/guarded.h"

#include "guard/calls.h"
#include "heap/diagnose.h"
#include "heap/refuse.h"
#include "heap/release.h"

#if ALLOT_GUARDS

ALLOT_OPERATION guard_grant take_heap_shell(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_heap *const heap = (allot_heap *)self;
    return heap_grant_of(alignment <= GRANULE_BYTES
                             ? allot_heap_alloc_shell(heap, bytes)
                             : allot_heap_aligned_alloc_shell(heap, alignment, bytes),
                         bytes);
}

/// Under the lock. Reads the block's own header alone: its neighbours are verified when it is given
/// back.
ALLOT_PEEKING guard_grant find_in_span(const allot_heap *heap, heap_span span, uintptr_t shell)
{
    const heap_ref start = start_of(heap, pointer_to(shell));
    guard_grant grant = {.start = shell};
    if (ALLOT_LIKELY(can_hold_block(heap, span, start))) {
        const uint32_t bytes = (read_used(heap, start) & ~(uint32_t)TAG_SLIVER) - TAG_USED;
        if (ALLOT_LIKELY(in_eighths(bytes - 8U) < span.eighths - in_eighths(start - span.base))) {
            grant.bytes = bytes - HEADER_BYTES;
        }
    }
    return grant;
}

ALLOT_OPERATION guard_grant find_heap_shell(allot_instance *self, uintptr_t shell)
{
    allot_heap *const heap = (allot_heap *)self;
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    guard_grant grant =
        find_in_span(heap, span_around(heap, start_of(heap, pointer_to(shell))), shell);
    if (grant.bytes == 0) {
        grant.fault = diagnose_block(heap, pointer_to(shell));
    }
    allot_lock_leave(&state_of(heap)->lock, key);
    return grant;
}

/// Apart, so that its caller's registers are not saved for it too.
ALLOT_APART allot_fault give_heap_shell(allot_instance *self, uintptr_t shell)
{
    allot_heap *const heap = (allot_heap *)self;
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_ref start = opaque(ref_to(heap, shell - HEADER_BYTES));
    heap_span span = first_span(heap);
    if (ALLOT_UNLIKELY(!can_start_at(span, start))) {
        span = span_around(heap, start);
    }
    const bool is_sound = release(heap, span, start);
    allot_lock_leave(&state_of(heap)->lock, key);
    return ALLOT_LIKELY(is_sound) ? ALLOT_FAULT_NONE : ALLOT_FAULT_DAMAGE;
}

ALLOT_OPERATION guard_grant resize_heap_shell(allot_instance *self, uintptr_t shell, size_t bytes)
{
    const resize_result resized =
        allot_heap_resize_shell((allot_heap *)self, pointer_to(shell), bytes);
    return (guard_grant){
        .start = (uintptr_t)resized.block,
        .bytes = resized.block != NULL ? block_bytes_for(bytes) - HEADER_BYTES : 0U,
        .fault = resized.is_fault ? ALLOT_FAULT_DAMAGE : ALLOT_FAULT_NONE,
    };
}

ALLOT_OPERATION uintptr_t heap_floor(allot_instance *self, uintptr_t address)
{
    allot_heap *const heap = (allot_heap *)self;
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_span span = span_around(heap, ref_to(heap, address));
    const uintptr_t first = address_of(heap, first_block_of(heap, span));
    allot_lock_leave(&state_of(heap)->lock, key);
    return address >= first && address < address_of(heap, end_marker_of(span)) ? first : 0U;
}

ALLOT_OPERATION void refuse_heap_request(allot_instance *self, size_t alignment, size_t bytes)
{
    allot_heap *const heap = (allot_heap *)self;
    (void)allot_heap_refuse_request(heap, bytes,
                                    alignment > ALLOT_ALIGNMENT ? alignment : ALLOT_ALIGNMENT,
                                    allot_lock_enter(&state_of(heap)->lock));
}

static const guard_engine heap_engine = {
    .take = take_heap_shell,
    .take_at_once = take_heap_shell,
    .find = find_heap_shell,
    .give = give_heap_shell,
    .resize = resize_heap_shell,
    .floor = heap_floor,
    .walk = allot_heap_walk_shells,
    .check_unit = allot_heap_check_shells,
    .refuse = refuse_heap_request,
    .header_bytes = HEADER_BYTES,
    .state_offset = -(intptr_t)(sizeof(guard_state) + sizeof(heap_state)),
};

/// Inline, so that the calls through it are direct.
ALLOT_INLINE guard_ward own_heap_ward(allot_heap *heap)
{
    return (guard_ward){.engine = &heap_engine, .self = (allot_instance *)heap};
}

ALLOT_FUNCTION guard_ward allot_heap_ward(allot_heap *heap)
{
    return own_heap_ward(heap);
}

ALLOT_APART void *heap_serve_guarded(allot_heap *heap, void *block, size_t alignment, size_t bytes,
                                     allot_site site)
{
    guard_request request = request_by_caller(alignment, bytes, site);
    return allot_guard_request(own_heap_ward(heap), block, &request);
}

ALLOT_STEP void *alloc_under_guard(allot_heap *heap, size_t bytes, allot_site site)
{
    void *block = NULL;
    return ALLOT_LIKELY(serves_at_once(own_heap_ward(heap), bytes, site, &block))
               ? block
               : heap_serve_guarded(heap, NULL, ALLOT_ALIGNMENT, bytes, site);
}

ALLOT_FUNCTION void *allot_heap_guarded_alloc(allot_heap *heap, size_t bytes, allot_site site)
{
    return alloc_under_guard(heap, bytes, site);
}

ALLOT_FUNCTION void *allot_heap_alloc(allot_heap *heap, size_t bytes)
{
    return alloc_under_guard(heap, bytes, ALLOT_CALLER);
}

ALLOT_STEP void free_under_guard(allot_heap *heap, void *block, allot_site site)
{
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const guard_grant found =
        find_in_span(heap, first_span(heap), (uintptr_t)block - GUARD_FRONT_BYTES);
    allot_lock_leave(&state_of(heap)->lock, key);
    guarded_free(own_heap_ward(heap), block, found, site);
}

ALLOT_FUNCTION void allot_heap_guarded_free(allot_heap *heap, void *block, allot_site site)
{
    free_under_guard(heap, block, site);
}

ALLOT_FUNCTION void allot_heap_free(allot_heap *heap, void *block)
{
    free_under_guard(heap, block, ALLOT_CALLER);
}

ALLOT_FUNCTION void *allot_heap_guarded_request(allot_heap *heap, void *block, size_t alignment,
                                                size_t bytes, allot_site site)
{
    return block == NULL && alignment <= ALLOT_ALIGNMENT
               ? allot_heap_guarded_alloc(heap, bytes, site)
               : heap_serve_guarded(heap, block, alignment, bytes, site);
}

ALLOT_FUNCTION resize_result allot_heap_guarded_try_resize(allot_heap *heap, void *block,
                                                           size_t alignment, size_t bytes,
                                                           allot_site site)
{
    guard_request request = request_by_allot(alignment, bytes, site);
    resize_result result = {.block =
                                allot_guard_move(own_heap_ward(heap), block, NULL, 0, &request)};
    result.is_fault = request.outcome == GUARD_FAULTED;
    if (lacks_memory(&request)) {
        const size_t old_bytes = allot_heap_usable_size(heap, block);
        result.kept_bytes = old_bytes < bytes ? old_bytes : bytes;
    }
    return result;
}

#endif
