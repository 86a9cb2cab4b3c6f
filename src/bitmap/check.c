// The walk and the check.
#include "allocator/check.h"
#include "bitmap/runs.h"

ALLOT_INLINE bool bitmap_is_fence(const bitmap_word *word)
{
    return word->free_bits == 0 && word->end_bits == UINT32_MAX;
}

/// Verifies what init wrote and nothing changes.
ALLOT_STEP bool bitmap_shape_is_sound(const allot_bitmap *bitmap)
{
    return stamp_is_sound_at(&bitmap->stamp, bitmap, BITMAP_MAGIC, BITMAP_FORMAT_VERSION,
                             STAMP_CHECKS_UNGUARDED) &&
           bitmap->shift < 32U && bitmap->units - 1U < bitmap->total_bytes >> bitmap->shift &&
           bitmap->word_guides == bitmap_plan_for(bitmap->units).word_guides &&
           bitmap->section_guides == bitmap_plan_for(bitmap->units).section_guides &&
           bitmap_is_fence(bitmap_word_of(bitmap, 0) - 1) &&
           bitmap_is_fence(bitmap_word_of(bitmap, bitmap->units - 1U) + 1);
}

ALLOT_FUNCTION bool allot_bitmap_walk(allot_bitmap *bitmap, allot_visitor *visit, void *context)
{
    if (!bitmap_shape_is_sound(bitmap)) {
        return false;
    }
    for (uint32_t unit = 0, end = 0; unit < bitmap->units; unit = end) {
        bitmap_hold hold = bitmap_lock(bitmap);
        const bool is_free = bitmap_is_free(bitmap, unit);
        // A block that was allocated meanwhile may begin behind the walk.
        const bool is_whole = is_free || bitmap_starts_block(bitmap, unit);
        end = is_free ? bitmap_free_until(&hold, unit + 1U, bitmap->units)
                      : bitmap_block_until(&hold, unit);
        bitmap_unlock(&hold);
        const size_t bytes = (end - unit) << bitmap->shift;
        const allot_block block = {.address = bitmap_address_of(bitmap, unit),
                                   .usable_bytes = bytes,
                                   .total_bytes = bytes,
                                   .used = !is_free};
        if (is_whole && !visit(&block, context)) {
            break;
        }
    }
    return true;
}

/// Whether each block of the word that starts at `unit` has an end, and nothing else has.
ALLOT_INLINE bool bitmap_word_is_sound(const allot_bitmap *bitmap, uint32_t unit)
{
    const bitmap_word *const word = bitmap_word_of(bitmap, unit);
    const uint32_t spare = ~low_bits(bitmap->units - unit);
    const uint32_t last = bitmap->units - unit <= 32U ? bitmap_bit_of(bitmap->units - 1U) : 0U;
    const uint32_t must_end =
        ~word->free_bits & (word->free_bits >> 1 | word[1].free_bits << 31 | last);
    return (word->free_bits & word->end_bits) == 0 && ((must_end | spare) & ~word->end_bits) == 0;
}

/// Whether the guides lead to every hole of that word.
ALLOT_INLINE bool bitmap_word_is_guided(const allot_bitmap *bitmap, uint32_t unit)
{
    const bitmap_word *const word = bitmap_word_of(bitmap, unit);
    const uint32_t guide = bitmap_guide_at(bitmap_word_guides(bitmap), unit / 32U);
    const uint32_t section =
        bitmap_guide_at(bitmap_section_guides(bitmap), unit / BITMAP_SECTION_UNITS);
    return bitmap_longest_stretch(word) <= guide && guide <= section && section < 128U;
}

typedef struct bitmap_pass {
    uint32_t unit;    ///< The first of the next word.
    uint32_t changes; ///< The bitmap's, when the pass began.
    uint32_t free_units;
} bitmap_pass;

CHECK_PLACE(bitmap_pass)

/// Verifies and counts the next word, and after the last compares the totals.
ALLOT_INLINE allot_check_status bitmap_audit_word(const allot_bitmap *bitmap,
                                                  allot_check_cursor *cursor)
{
    bitmap_pass *const pass = bitmap_pass_in(cursor);
    const uint32_t unit = pass->unit;
    if (unit == 0) {
        pass->changes = bitmap->changes;
    }
    if (unit >= bitmap->units) {
        const bool adds_up = !check_is_undisturbed(cursor, pass->changes, bitmap->changes) ||
                             pass->free_units << bitmap->shift == gauge_free_bytes(&bitmap->gauge);
        return adds_up ? ALLOT_CHECK_SOUND : check_found(cursor, bitmap, NULL);
    }
    pass->unit += 32U;
    pass->free_units += count_ones(bitmap_word_of(bitmap, unit)->free_bits);
    return bitmap_word_is_sound(bitmap, unit) && bitmap_word_is_guided(bitmap, unit)
               ? ALLOT_CHECK_MORE
               : check_found(cursor, bitmap_word_of(bitmap, unit), NULL);
}

ALLOT_FUNCTION allot_check_status allot_bitmap_check_unit(allot_instance *self,
                                                          allot_check_cursor *cursor)
{
    allot_bitmap *const bitmap = (allot_bitmap *)self;
    if (!bitmap_shape_is_sound(bitmap)) {
        return check_found(cursor, bitmap, NULL);
    }
    const bitmap_hold hold = bitmap_lock(bitmap);
    const allot_check_status status = bitmap_audit_word(bitmap, cursor);
    bitmap_unlock(&hold);
    return status;
}

ALLOT_FUNCTION bool allot_bitmap_check(allot_bitmap *bitmap)
{
    RETURN_WHOLE_PASS(allot_bitmap_check_unit((allot_instance *)bitmap, &cursor));
}
