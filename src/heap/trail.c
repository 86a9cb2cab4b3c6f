#include "heap/trail.h"

#include "heap/counts.h"
#include "heap/verify.h"

enum {
    /// The list heads that one stride looks at.
    TRAIL_HEADS = 8,
};

/// Other data pass for the header only if they match 31 of its bits.
ALLOT_PEEKING bool anchor_holds(const allot_heap *heap, trail_anchor anchor)
{
    sanitizer_look_away();
    const uint32_t header = sanitizer_vouch_for(read_used(heap, anchor.start));
    sanitizer_look_again();
    return (header | TAG_SLIVER) == anchor.end - anchor.start + TAG_USED_AFTER_FREE;
}

/// The anchor to forget when there are too many. Any that is gone will be met in turn. Among the
/// others, each is chosen half as often as the next newer, so that they lie ever further apart.
ALLOT_INLINE uint32_t spare_anchor(const allot_heap *heap, const heap_trail *trail)
{
    const uint32_t in_turn = trail->strides % 8U;
    if (in_turn < TRAIL_ANCHORS && !anchor_holds(heap, trail->anchors[in_turn])) {
        return in_turn;
    }
    return TRAIL_ANCHORS - 2U - trailing_zeros(trail->strides | 1U << (TRAIL_ANCHORS - 2U));
}

/// Needs no lock: a wrong choice of the anchor to forget can only cost time.
ALLOT_INLINE void add_anchor(const allot_heap *heap, heap_trail *trail, trail_anchor anchor)
{
    if (trail->anchor_count == TRAIL_ANCHORS) {
        trail->anchor_count--;
        for (uint32_t i = spare_anchor(heap, trail); i < TRAIL_ANCHORS - 1U; i++) {
            // Field by field, or compilers would call memmove.
            trail->anchors[i].start = opaque(trail->anchors[i + 1U].start);
            trail->anchors[i].end = trail->anchors[i + 1U].end;
        }
    }
    trail->anchors[trail->anchor_count++] = anchor;
}

/// Forgets the last anchors for as long as they are gone. A first look, without the lock.
ALLOT_INLINE void drop_lost_anchors(const allot_heap *heap, heap_trail *trail)
{
    while (trail->anchor_count != 0 &&
           !anchor_holds(heap, trail->anchors[trail->anchor_count - 1U])) {
        trail->anchor_count--;
    }
}

/// Which of a few lists has the last first block between `after` and what is unseen. 0 if none has.
/// A first look, without the lock.
ALLOT_PEEKING uint32_t list_to_catch_up_by(const allot_heap *heap, const heap_trail *trail,
                                           heap_ref after)
{
    const uint32_t first = trail->strides * TRAIL_HEADS % LIST_COUNT;
    const uint32_t lists = list_count(heap);
    const uint32_t limit = first + TRAIL_HEADS < lists ? first + TRAIL_HEADS : lists;
    uint32_t best = 0;
    for (uint32_t number = first == 0 ? COUNTING_HEADS : first; number < limit; number++) {
        const heap_ref head = *list_head(heap, number);
        if (head > after && head < trail->unseen) {
            after = head;
            best = number;
        }
    }
    return best;
}

/// Sets `*from` to the used block after a list's first, if that is one which the trail has passed.
ALLOT_INLINE bool catch_up(const allot_heap *heap, const heap_trail *trail, uint32_t number,
                           trail_anchor *from)
{
    from->start = *list_head(heap, number);
    return from->start < trail->unseen && from->start != handle_ref(heap) &&
           can_start_at(trail->span, from->start) &&
           is_used_block(heap, trail->span, from->start, TAG_USED_AFTER_FREE, &from->end);
}

/// Reads the stride after a used block. False on damage.
ALLOT_STEP bool read_stride(const allot_heap *heap, heap_span span, trail_anchor from,
                            heap_stride *stride)
{
    heap_ref end = 0;
    const bool has_hole = is_free_block(heap, span, from.end, &end);
    const heap_ref start = has_hole ? end : from.end;
    const bool is_sound =
        is_used_block(heap, span, start, has_hole ? TAG_USED_AFTER_FREE : TAG_USED, &end);
    *stride = (heap_stride){
        .before = from.start, .hole = from.end, .start = start, .end = is_sound ? end : start};
    return is_sound;
}

/// For a stride that has led to the doubted block: looks for the damage after it again.
ALLOT_COLD static stride_outcome settle_doubt(const allot_heap *heap, heap_trail *trail,
                                              heap_stride *stride)
{
    heap_stride next;
    trail->doubted = 0;
    if (read_stride(heap, trail->span, (trail_anchor){stride->start, stride->end}, &next)) {
        return STRIDE_GOES_ON;
    }
    *stride = next;
    return STRIDE_MET_DAMAGE;
}

/// Regions may be added meanwhile, so their numbers would not do.
ALLOT_INLINE bool enter_next_region(const allot_heap *heap, heap_trail *trail)
{
    for (uint32_t i = 0; i < state_of(heap)->region_count && i < ALLOT_HEAP_MAX_REGIONS; i++) {
        const heap_span span = span_numbered(heap, i);
        if (span.base >= trail->unseen) {
            trail->span = span;
            trail->anchor_count = 0;
            return true;
        }
    }
    return false;
}

ALLOT_FUNCTION stride_outcome allot_heap_take_stride(const allot_heap *heap, heap_trail *trail,
                                                     heap_stride *stride, allot_lock_key *key)
{
    if (trail->span.eighths == 0) {
        *key = allot_lock_enter(&state_of(heap)->lock);
        return enter_next_region(heap, trail) ? STRIDE_GOES_ON : STRIDE_ENDED;
    }
    drop_lost_anchors(heap, trail);
    const bool has_anchor = trail->anchor_count != 0;
    const trail_anchor last = has_anchor ? trail->anchors[trail->anchor_count - 1U]
                                         : (trail_anchor){.end = trail->span.base};
    const uint32_t list =
        last.end < trail->unseen ? list_to_catch_up_by(heap, trail, last.end) : 0U;

    *key = allot_lock_enter(&state_of(heap)->lock);
    trail_anchor from = last;
    const bool is_certain = list != 0 || !has_anchor;
    if (list == 0 && !has_anchor) {
        from.end = first_block_of(heap, trail->span);
    } else if (list != 0 ? !catch_up(heap, trail, list, &from) : !anchor_holds(heap, from)) {
        return STRIDE_GOES_ON;
    }
    if (read_stride(heap, trail->span, from, stride)) {
        return stride->start == trail->doubted ? settle_doubt(heap, trail, stride) : STRIDE_GOES_ON;
    }
    if (is_certain) {
        return STRIDE_MET_DAMAGE;
    }
    // The anchor may be the program's data by now. It is believed only when the block before leads
    // to it, and the damage is seen again before the lock is released.
    trail->doubted = from.start;
    trail->anchor_count--;
    stride->hole = stride->start = stride->end = 0;
    return STRIDE_GOES_ON;
}

/// False if `visit` asks to stop.
ALLOT_INLINE bool show_if_new(const allot_heap *heap, const heap_trail *trail, trail_anchor extent,
                              bool used, allot_visitor *visit, void *context)
{
    if (extent.start == extent.end || extent.start < trail->unseen) {
        return true;
    }
    const allot_block block = {
        .address = payload_at(heap, extent.start),
        .usable_bytes = extent.end - extent.start - HEADER_BYTES,
        .total_bytes = extent.end - extent.start,
        .used = used,
    };
    return visit(&block, context);
}

ALLOT_FUNCTION const void *allot_heap_finish_stride(const allot_heap *heap, heap_trail *trail,
                                                    const heap_stride *stride, allot_visitor *visit,
                                                    void *context)
{
    if (visit != NULL) {
        const trail_anchor hole = {stride->hole, stride->start};
        const trail_anchor used = {stride->start, stride->end};
        if (!show_if_new(heap, trail, hole, false, visit, context)) {
            return payload_at(heap, hole.start);
        }
        if (!show_if_new(heap, trail, used, true, visit, context)) {
            return payload_at(heap, used.start);
        }
    }
    trail->unseen = stride->end > trail->unseen ? stride->end : trail->unseen;
    trail->strides++;
    if (stride->start != stride->end) {
        add_anchor(heap, trail, (trail_anchor){stride->start, stride->end});
    } else if (stride->end != 0) {
        trail->span.eighths = 0;
    }
    return NULL;
}
