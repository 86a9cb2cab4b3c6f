// A group's size classes.
#include "local/engine.h"
#include "slab/opening.h"

_Static_assert(sizeof(local_request) <= LOCAL_STEP_BYTES, "a request fits in any slot");

ALLOT_INLINE uint32_t local_within(uint32_t least, uint32_t value, uint32_t most)
{
    return value < least ? least : (value > most ? most : value);
}

/// Classes lie a power of two apart, so a multiple of any alignment rounds up to a multiple of it.
ALLOT_STEP uint32_t local_next_size(const local_shape *shape, uint32_t slot_bytes)
{
    // The first wide ones are twice as close, since programs often ask for a page and a header.
    const uint32_t parts = shape->fineness * (slot_bytes / shape->stretch_bytes == 1U ? 2U : 1U);
    const uint32_t part = (0x80000000U >> leading_zeros(slot_bytes | 1U)) / parts;
    return slot_bytes + (part < LOCAL_STEP_BYTES ? LOCAL_STEP_BYTES : part);
}

ALLOT_FUNCTION uint32_t allot_local_class_count(const local_shape *shape)
{
    uint32_t count = 0;
    for (uint32_t bytes = 0; bytes < shape->largest_slot; bytes = local_next_size(shape, bytes)) {
        count++;
    }
    return count;
}

/// A wide slot has one line more, so that its neighbours fall in other cache sets.
ALLOT_INLINE local_class local_class_for(const local_shape *shape, uint32_t round_bytes)
{
    const bool is_wide = round_bytes > shape->stretch_bytes;
    const uint32_t slot_bytes = round_bytes + (is_wide ? LOCAL_LINE_BYTES : 0U);
    const uint32_t least = (shape->stretch_bytes - 1U) / slot_bytes + 1U;
    const uint32_t most = local_within(is_wide ? shape->most_wide_slots : least,
                                       shape->most_chunk_bytes / slot_bytes, LOCAL_MOST_SLOTS);
    const uint32_t depth =
        local_within(LOCAL_LEAST_DEPTH, shape->cache_bytes / slot_bytes, shape->most_depth);
    // Wide slots seldom share a chunk, so each costs more to move.
    const uint32_t most_batch = shape->most_batch / (is_wide ? 4U : 1U);
    return (local_class){
        .inverse = slab_inverse_of(slot_bytes),
        .slot_bytes = slot_bytes,
        .least_slots = (uint16_t)least,
        .first_slots = (uint16_t)local_within(least, shape->first_chunk_bytes / slot_bytes, most),
        .most_slots = (uint16_t)most,
        .depth = (uint8_t)depth,
        .batch = (uint8_t)local_within(1, depth / 2U, most_batch),
    };
}

ALLOT_FUNCTION void allot_local_open_group(allot_local_group *group, const local_shape *shape,
                                           local_class *classes, uint16_t *routes)
{
    const uint32_t count = allot_local_class_count(shape);
    *group = (allot_local_group){
        .stamp = stamp_for(group, LOCAL_GROUP_MAGIC, LOCAL_FORMAT_VERSION),
        .shape = *shape,
        .class_count = count,
        .classes = classes,
        .routes = routes,
    };
    size_t entries = 0;
    uint32_t slot_bytes = 0;
    uint32_t steps = 0;
    for (uint32_t i = 0; i < count; i++) {
        slot_bytes = local_next_size(shape, slot_bytes);
        classes[i] = local_class_for(shape, slot_bytes);
        entries += classes[i].depth;
        const uint32_t served_bytes = local_within(0, classes[i].slot_bytes, shape->largest_slot);
        for (; steps <= local_steps(served_bytes); steps++) {
            routes[steps] = (uint16_t)(sizeof(allot_local) + i * sizeof(local_bin));
        }
    }
    group->local_bytes = local_in_lines(sizeof(allot_local) + count * sizeof(local_bin) +
                                        entries * sizeof(local_entry));
}
