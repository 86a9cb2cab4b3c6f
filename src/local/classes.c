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
    const uint32_t part = (0x80000000U >> leading_zeros(slot_bytes | 1U)) / shape->fineness;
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

ALLOT_INLINE local_class local_class_for(const local_shape *shape, uint32_t slot_bytes)
{
    const uint32_t least =
        local_within(2, (shape->largest_slot - 1U) / slot_bytes + 1U, UINT16_MAX);
    const uint32_t depth =
        local_within(LOCAL_LEAST_DEPTH, shape->cache_bytes / slot_bytes, shape->most_depth);
    return (local_class){
        .inverse = slab_inverse_of(slot_bytes),
        .slot_bytes = (uint16_t)slot_bytes,
        .least_slots = (uint16_t)least,
        .most_slots =
            (uint16_t)local_within(least, shape->most_chunk_bytes / slot_bytes, LOCAL_MOST_SLOTS),
        .depth = (uint8_t)depth,
        .batch = (uint8_t)local_within(2, depth / 2U, shape->most_batch),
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
        for (; steps <= local_steps(slot_bytes); steps++) {
            routes[steps] = (uint16_t)(sizeof(allot_local) + i * sizeof(local_bin));
        }
    }
    group->local_bytes = local_in_lines(sizeof(allot_local) + count * sizeof(local_bin) +
                                        entries * sizeof(local_entry));
}
