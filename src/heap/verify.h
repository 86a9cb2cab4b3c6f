/// Whether bookkeeping is sound, at any ALLOT_CHECKS, following no word that it has not checked.
#ifndef ALLOT_HEAP_VERIFY_H
#define ALLOT_HEAP_VERIFY_H

#include "heap/lists.h"
#include "heap/regions.h"

/// Whether `span` has room for a block from `start` to `end`.
ALLOT_INLINE bool is_extent(heap_span span, heap_ref start, heap_ref end)
{
    return can_start_at(span, start) && can_end_at(span, end) &&
           start - span.base < end - span.base && (end - start) % GRANULE_BYTES == 0;
}

ALLOT_INLINE bool can_end_a_block(const allot_heap *heap, heap_span span, heap_ref end)
{
    return can_end_at(span, end) && end - span.base > first_block_of(heap, span) - span.base;
}

/// Whether a block on the list with this number ends at `end`, which may be any value.
ALLOT_STEP bool belongs_on_list(const allot_heap *heap, heap_ref end, uint32_t number)
{
    const heap_span span = span_around(heap, end);
    if (!can_end_a_block(heap, span, end)) {
        return false;
    }
    const heap_ref start = *footer_before(heap, end);
    return is_extent(span, start, end) && *header_at(heap, start) == end &&
           list_number(class_of(end - start)) == number;
}

/// Whether the list neighbours of the block from `start` to `end` link back to it. Classes are
/// compared with the next block alone, which over a whole list comes to the same.
ALLOT_INLINE bool links_are_sound(const allot_heap *heap, heap_ref start, heap_ref end)
{
    const uint32_t number = list_number(class_of(end - start));
    const uint32_t previous = *previous_before(heap, end);
    const heap_ref next = *next_before(heap, end);
    const bool is_reached =
        previous == number
            ? *list_head(heap, number) == end
            : previous != end && can_end_a_block(heap, span_around(heap, previous), previous) &&
                  *next_before(heap, previous) == end;
    return is_reached && (next == handle_ref(heap) || (belongs_on_list(heap, next, number) &&
                                                       *previous_before(heap, next) == end));
}

/// For a listed block that a call is about to take off its list.
ALLOT_INLINE bool has_bad_links(const allot_heap *heap, heap_ref start, heap_ref end)
{
    return ALLOT_HEAP_CHECKS_LINKS && ALLOT_UNLIKELY(!links_are_sound(heap, start, end));
}

/// Whether a free block's header and footer agree that it starts at `start`. Sets `*end`.
ALLOT_INLINE bool is_free_block(const allot_heap *heap, heap_span span, heap_ref start,
                                heap_ref *end)
{
    const uint32_t header = *header_at(heap, start);
    const block_tag tag = is_sliver(header - TAG_SLIVER - start) ? TAG_SLIVER : TAG_LISTED;
    *end = header - tag;
    return is_extent(span, start, *end) && *footer_before(heap, *end) == start + tag;
}

/// Whether a used block with this tag, or the end marker, starts at `start`. If so, sets `*end`.
ALLOT_STEP bool is_used_block(const allot_heap *heap, heap_span span, heap_ref start, block_tag tag,
                              heap_ref *end)
{
    *end = start + read_used(heap, start) - tag;
    return start == end_marker_of(span) ? *end == start : is_extent(span, start, *end);
}

/// Whether a free block that was seen at `start` before the lock was taken is still there. If so,
/// sets `*end`. One that was merged meanwhile may have kept its header and footer, but not the used
/// block after it.
ALLOT_PEEKING bool hole_is_there(const allot_heap *heap, heap_ref start, heap_ref *end)
{
    const heap_span span = span_around(heap, start);
    heap_ref beyond = 0;
    return is_free_block(heap, span, start, end) &&
           is_used_block(heap, span, *end, TAG_USED_AFTER_FREE, &beyond);
}

#endif
