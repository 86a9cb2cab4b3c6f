/// The half of the engine that verifies a used block and its neighbours, and merges it with them.
#ifndef ALLOT_HEAP_RELEASE_H
#define ALLOT_HEAP_RELEASE_H

#include "heap/counts.h"
#include "heap/verify.h"

/// A used block, and how far it and its free neighbours reach.
typedef struct neighbourhood {
    heap_ref from;
    heap_ref start;
    heap_ref end;
    heap_ref to;
} neighbourhood;

/// A used block, and the one before it.
typedef struct used_block {
    block_tag before; ///< TAG_LISTED, TAG_SLIVER or TAG_USED.
    heap_ref from;    ///< Where the one before starts if it is free, or else `start`.
    heap_ref start;
    heap_ref end;
} used_block;

/// Whether `tagged` is a place plus this tag and, with checks on, whether that place is in `span`.
ALLOT_INLINE bool has_tag(heap_span span, uint32_t tagged, block_tag tag)
{
    return ALLOT_CHECKS ? can_end_at(span, tagged - tag) : (tagged & TAG_MASK) == tag;
}

/// Counts the block as free, and takes in the free one before it.
ALLOT_INLINE void absorb(allot_heap *heap, used_block block)
{
    count_free(heap);
    gauge_give(&state_of(heap)->gauge, block.end - block.start);
    if (block.before != TAG_USED) {
        erase_header(heap, block.start);
    }
    if (block.before == TAG_LISTED) {
        unlist_block(heap, block.start);
    }
}

ALLOT_INLINE neighbourhood reaching_to(used_block block, heap_ref to)
{
    return (neighbourhood){.from = block.from, .start = block.start, .end = block.end, .to = to};
}

/// The rest of survey_or_release, once all is known to be sound up to the block's end.
ALLOT_INLINE bool release_before_next(allot_heap *heap, heap_span span, used_block block,
                                      neighbourhood *around)
{
    const uint32_t next = *header_at(heap, block.end);
    if (has_tag(span, next, TAG_LISTED)) {
        if (ALLOT_CHECKS && ALLOT_UNLIKELY(*footer_before(heap, next) != block.end ||
                                           has_bad_links(heap, block.end, next))) {
            return false;
        }
        if (around != NULL) {
            *around = reaching_to(block, next);
        } else {
            absorb(heap, block);
            // Between two listed blocks is the longest path, with no time to try a short cut.
            extend_block(heap, block.from, next, block.before != TAG_LISTED);
        }
        return true;
    }
    if (ALLOT_LIKELY(has_tag(span, block.end + read_used(heap, block.end), TAG_USED))) {
        if (around != NULL) {
            *around = reaching_to(block, block.end);
        } else {
            retag(heap, block.end, TAG_USED, TAG_USED_AFTER_FREE);
            absorb(heap, block);
            if (!ALLOT_FOR_SIZE && block.before != TAG_USED) {
                list_block(heap, block.from, block.end);
            } else {
                file_block(heap, block.from, block.end);
            }
        }
        return true;
    }
    const heap_ref to = block.end + SLIVER_BYTES;
    if (ALLOT_CHECKS && ALLOT_UNLIKELY(next != to + TAG_SLIVER ||
                                       *footer_before(heap, to) != block.end + TAG_SLIVER)) {
        return false;
    }
    if (around != NULL) {
        *around = reaching_to(block, to);
    } else {
        absorb(heap, block);
        list_block(heap, block.from, to);
    }
    return true;
}

/// Whether a used block between sound neighbours starts at `start`, where one can start in `span`.
/// With checks off it is taken on trust. If so, sets `*around` or, if that is NULL, frees the
/// block.
ALLOT_INLINE bool survey_or_release(allot_heap *heap, heap_span span, heap_ref start,
                                    neighbourhood *around)
{
    const uint32_t tagged_end = opaque(start + read_used(heap, start));
    used_block block = {
        .before = TAG_USED, .from = start, .start = start, .end = tagged_end - TAG_USED};
    if (!has_tag(span, tagged_end, TAG_USED)) {
        if (ALLOT_CHECKS && ALLOT_UNLIKELY(!has_tag(span, tagged_end, TAG_USED_AFTER_FREE))) {
            return false;
        }
        block.end = opaque(tagged_end - TAG_USED_AFTER_FREE);
        block.before = TAG_LISTED;
        block.from = *footer_before(heap, start);
        if (!has_tag(span, block.from, TAG_LISTED)) {
            block.before = TAG_SLIVER;
            block.from = start - SLIVER_BYTES;
        }
        if (ALLOT_CHECKS && ALLOT_UNLIKELY(*header_at(heap, block.from) != start + block.before)) {
            return false;
        }
        if (block.before == TAG_LISTED && has_bad_links(heap, block.from, start)) {
            return false;
        }
    }
    // The same call three times, so that each kind of block before gets code of its own.
    if (!ALLOT_FOR_SIZE && block.before == TAG_USED) {
        return release_before_next(heap, span, block, around);
    }
    if (!ALLOT_FOR_SIZE && block.before == TAG_LISTED) {
        return release_before_next(heap, span, block, around);
    }
    return release_before_next(heap, span, block, around);
}

/// Frees the block at `start`, or else writes nothing and returns false.
ALLOT_INLINE bool release(allot_heap *heap, heap_span span, heap_ref start)
{
    return survey_or_release(heap, span, start, NULL);
}

#endif
