// A pass verifies the state, then the list heads, then the blocks.
//
// A link also looks wrong when it leads to a block whose header was overwritten. So a complaint
// about a link waits in the cursor until the pass ends, in case something nearer the cause is
// found.
#include "allocator/check.h"
#include "heap/counts.h"
#include "heap/guarded.h"
#include "heap/trail.h"
#include "heap/verify.h"

enum {
    HEADS_IN_A_UNIT = 2,
};

typedef enum link_complaint {
    LINKS_ARE_SOUND,
    LINK_IS_NOT_RETURNED, ///< Either end may be the damaged one.
    LINK_LEADS_NOWHERE,
} link_complaint;

typedef struct heap_pass {
    uint32_t state_units; ///< Those done: one for the summaries, then the list heads'.
    uint32_t free_bytes;
    uint32_t complaint; ///< The worst link_complaint so far. The cursor says where.
    heap_trail trail;
} heap_pass;

CHECK_PLACE(heap_pass)

/// Whether a list's head and its bit in the map agree, and lead to a block of its class.
ALLOT_INLINE bool list_head_is_sound(const allot_heap *heap, uint32_t number)
{
    const size_class class = class_numbered(number);
    const bool is_mapped = (*map_of(heap, class.tier) & map_bit(class)) != 0;
    if (number < COUNTING_HEADS || number >= list_count(heap)) {
        return !is_mapped;
    }
    const heap_ref end = *list_head(heap, number);
    if (!is_mapped) {
        return end == handle_ref(heap);
    }
    return belongs_on_list(heap, end, number) && *previous_before(heap, end) == number;
}

/// Whether the regions rise, include the first, and the last fills the table.
ALLOT_INLINE bool region_table_is_sound(const allot_heap *heap)
{
    const heap_span *const spans = regions_of(heap)->spans;
    for (uint32_t i = 1; i < ALLOT_HEAP_MAX_REGIONS; i++) {
        const heap_span before = spans[i - 1U];
        const bool repeats = spans[i].base == before.base && spans[i].eighths == before.eighths;
        if (i < state_of(heap)->region_count ? spans[i].base <= end_marker_of(before) : !repeats) {
            return false;
        }
    }
    const heap_span first = span_around(heap, handle_ref(heap));
    return first.base == handle_ref(heap) && first.eighths == state_of(heap)->first_eighths;
}

/// Whether the state's summaries agree with its regions.
ALLOT_INLINE bool summaries_are_sound(const allot_heap *heap)
{
    const heap_state *const state = state_of(heap);
    if (state->region_count - 1U >= ALLOT_HEAP_MAX_REGIONS ||
        (state->region_count == 1) != (state->region_table == 0) ||
        (state->region_count > 1 && !region_table_is_sound(heap))) {
        return false;
    }
    uint32_t block_bytes = 0;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < state->region_count; i++) {
        const heap_span span = span_numbered(heap, i);
        if (span.eighths > ALLOT_HEAP_MAX_BYTES / 8U) {
            return false;
        }
        const uint32_t bytes = end_marker_of(span) - first_block_of(heap, span);
        block_bytes += bytes;
        longest = bytes > longest ? bytes : longest;
    }
    return block_bytes == state->block_bytes && block_bytes < state->total_bytes &&
           gauge_free_bytes(&state->gauge) <= block_bytes &&
           longest / 8U == state->longest_eighths &&
           longest == state->longest_request + HEADER_BYTES;
}

ALLOT_INLINE void complain_of_link(allot_check_cursor *cursor, link_complaint complaint,
                                   const void *damage, const void *culprit)
{
    if (complaint > heap_pass_in(cursor)->complaint) {
        heap_pass_in(cursor)->complaint = complaint;
        (void)check_found(cursor, damage, culprit);
    }
}

ALLOT_INLINE allot_check_status check_heap_state(const allot_heap *heap, allot_check_cursor *cursor)
{
    const uint32_t unit = heap_pass_in(cursor)->state_units++;
    if (unit == 0) {
        return summaries_are_sound(heap) ? ALLOT_CHECK_MORE : check_found(cursor, heap, NULL);
    }
    for (uint32_t number = (unit - 1U) * HEADS_IN_A_UNIT; number < unit * HEADS_IN_A_UNIT;
         number++) {
        if (!list_head_is_sound(heap, number)) {
            complain_of_link(cursor, LINK_IS_NOT_RETURNED, heap, NULL);
        }
    }
    return ALLOT_CHECK_MORE;
}

ALLOT_INLINE const void *block_before_stride(const allot_heap *heap, const heap_stride *stride)
{
    return stride->before == 0 ? NULL : payload_at(heap, stride->before);
}

/// For a listed block whose links are not sound.
ALLOT_COLD static void complain_of_hole(const allot_heap *heap, allot_check_cursor *cursor,
                                        const heap_stride *stride)
{
    const uint32_t number = list_number(class_of(stride->start - stride->hole));
    const uint32_t previous = *previous_before(heap, stride->start);
    const heap_ref next = *next_before(heap, stride->start);
    const bool lead_to_blocks = (previous == number || belongs_on_list(heap, previous, number)) &&
                                (next == handle_ref(heap) || belongs_on_list(heap, next, number));
    complain_of_link(cursor, lead_to_blocks ? LINK_IS_NOT_RETURNED : LINK_LEADS_NOWHERE,
                     payload_at(heap, stride->hole), block_before_stride(heap, stride));
}

ALLOT_INLINE allot_check_status end_heap_pass(const allot_heap *heap, allot_check_cursor *cursor)
{
    const heap_pass *const pass = heap_pass_in(cursor);
    if (pass->complaint != LINKS_ARE_SOUND) {
        return ALLOT_CHECK_DAMAGED;
    }
    // The heap does not count its changes, so only a pass that nothing could disturb can add up.
    const bool adds_up = ALLOT_PORT_LOCKS || cursor->was_paused ||
                         pass->free_bytes == gauge_free_bytes(&state_of(heap)->gauge);
    return adds_up ? ALLOT_CHECK_SOUND : check_found(cursor, heap, NULL);
}

ALLOT_INLINE allot_check_status judge_stride(const allot_heap *heap, allot_check_cursor *cursor,
                                             stride_outcome outcome, const heap_stride *stride)
{
    if (outcome == STRIDE_ENDED) {
        return end_heap_pass(heap, cursor);
    }
    const uint32_t hole_bytes = stride->start - stride->hole;
    if (outcome == STRIDE_MET_DAMAGE) {
        return check_found(cursor, payload_at(heap, stride->start),
                           hole_bytes == 0 ? block_before_stride(heap, stride) : NULL);
    }
    if (hole_bytes > SLIVER_BYTES && !links_are_sound(heap, stride->hole, stride->start)) {
        complain_of_hole(heap, cursor, stride);
    }
    return ALLOT_CHECK_MORE;
}

ALLOT_FUNCTION allot_check_status allot_heap_check_shells(allot_instance *self,
                                                          allot_check_cursor *cursor,
                                                          allot_visitor *visit, void *context)
{
    allot_heap *const heap = (allot_heap *)self;
    heap_state *const state = state_of(heap);
    // First of all, since an overrun from below reaches the stamp before the lock or any link.
    if (!stamp_is_sound(&state->stamp, heap, HEAP_MAGIC, HEAP_FORMAT_VERSION)) {
        return check_found(cursor, heap, NULL);
    }
    heap_pass *const pass = heap_pass_in(cursor);
    if (pass->state_units <= LIST_COUNT / HEADS_IN_A_UNIT) {
        const allot_lock_key key = allot_lock_enter(&state->lock);
        const allot_check_status status = check_heap_state(heap, cursor);
        allot_lock_leave(&state->lock, key);
        return status;
    }
    heap_stride stride = {0};
    allot_lock_key key;
    const stride_outcome outcome = allot_heap_take_stride(heap, &pass->trail, &stride, &key);
    const allot_check_status status = judge_stride(heap, cursor, outcome, &stride);
    allot_lock_leave(&state->lock, key);
    pass->free_bytes += stride.start - stride.hole;
    if (status != ALLOT_CHECK_MORE) {
        return status;
    }
    const void *const refused =
        allot_heap_finish_stride(heap, &pass->trail, &stride, visit, context);
    return refused == NULL ? ALLOT_CHECK_MORE : check_found(cursor, refused, NULL);
}

ALLOT_FUNCTION allot_check_status allot_heap_check_unit(allot_heap *heap,
                                                        allot_check_cursor *cursor,
                                                        allot_visitor *visit, void *context)
{
    return ALLOT_GUARDS ? allot_guard_check_unit(allot_heap_ward(heap), cursor, visit, context)
                        : allot_heap_check_shells((allot_instance *)heap, cursor, visit, context);
}

ALLOT_FUNCTION bool allot_heap_check(allot_heap *heap)
{
    RETURN_WHOLE_PASS(allot_heap_check_unit(heap, &cursor, NULL, NULL));
}
