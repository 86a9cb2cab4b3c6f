#include "bitmap/guides.h"

ALLOT_INLINE void bitmap_free_all(allot_bitmap *bitmap)
{
    const uint32_t units = bitmap->units;
    const bitmap_word fence = {.free_bits = 0, .end_bits = UINT32_MAX};
    bitmap_word *word = bitmap_word_of(bitmap, 0);
    word[-1] = fence;
    for (uint32_t unit = 0; unit < units; unit += 32U) {
        const uint32_t bits = low_bits(units - unit);
        *word++ = (bitmap_word){.free_bits = bits, .end_bits = ~bits};
    }
    *word = fence;

    // The two kinds of guide lie together.
    const bitmap_plan plan = bitmap_plan_for(units);
    for (uint32_t i = 0; i < (plan.end - plan.word_guides) / 4U; i++) {
        bitmap_word_guides(bitmap)[i] = 32U * BITMAP_EACH_GUIDE;
    }
}

ALLOT_FUNCTION allot_bitmap *allot_bitmap_init(void *metadata, size_t metadata_bytes,
                                               uintptr_t address, size_t bytes, size_t unit_bytes)
{
    // Device memory may end at the very top of the address space.
    if (metadata == NULL || metadata_bytes > ALLOT_BITMAP_MAX_BYTES ||
        bytes > ALLOT_BITMAP_MAX_BYTES || !is_power_of_two(unit_bytes) || unit_bytes > bytes ||
        bytes - 1U > UINTPTR_MAX - address) {
        return NULL;
    }
    const uint32_t shift = trailing_zeros((uint32_t)unit_bytes);
    const uintptr_t skipped = address == 0 ? unit_bytes : padding_to(address, unit_bytes);
    const uint32_t units = (uint32_t)((bytes - skipped) >> shift);
    const uintptr_t first_unit = address + skipped;

    const uintptr_t handle = (uintptr_t)metadata + padding_to((uintptr_t)metadata, 4);
    const bitmap_plan plan = bitmap_plan_for(units);
    const bool overlaps = handle - first_unit < units << shift || first_unit - handle < plan.end;
    if (units == 0 || handle - (uintptr_t)metadata + plan.end > metadata_bytes || overlaps) {
        return NULL;
    }
    allot_bitmap *const bitmap = pointer_to(handle);
    *bitmap = (allot_bitmap){
        .stamp = stamp_at(bitmap, BITMAP_MAGIC, BITMAP_FORMAT_VERSION, STAMP_CHECKS_UNGUARDED),
        .first_unit = widen(first_unit),
        .shift = shift,
        .units = units,
        .word_guides = plan.word_guides,
        .section_guides = plan.section_guides,
        .gauge = {.lowest = units << shift},
        .total_bytes = (uint32_t)(bytes + metadata_bytes),
    };
    bitmap_free_all(bitmap);
    return bitmap;
}
