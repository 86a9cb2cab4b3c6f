/// What the walk and the check share. A chunk that the map names may be read under the group's
/// lock.
#ifndef ALLOT_LOCAL_VERIFY_H
#define ALLOT_LOCAL_VERIFY_H

#include "local/over_heap.h"

ALLOT_INLINE allot_heap *local_heap_of(const allot_local *local)
{
    return local_estate_of(local->group)->heap;
}

ALLOT_INLINE bool local_stamps_are_sound(const allot_local *local)
{
    return stamp_is_sound(&local->stamp, local, LOCAL_MAGIC, LOCAL_FORMAT_VERSION) &&
           stamp_is_sound(&local->group->stamp, local->group, LOCAL_GROUP_MAGIC,
                          LOCAL_FORMAT_VERSION);
}

ALLOT_STEP bool local_header_is_sound(const allot_local_group *group, const local_chunk *chunk)
{
    const uintptr_t head_bytes = chunk->first - (uintptr_t)chunk;
    if (!local_is_sealed(chunk) || head_bytes < LOCAL_HEADER_BYTES || head_bytes >= chunk->bytes) {
        return false;
    }
    if (chunk->slots == 0) {
        return true;
    }
    if (chunk->slot_bytes > group->shape.largest_slot ||
        group->routes[local_steps(chunk->slot_bytes)] != chunk->bin_offset) {
        return false;
    }
    const local_class *const class =
        &group->classes[(chunk->bin_offset - sizeof(allot_local)) / sizeof(local_bin)];
    return chunk->slot_bytes == class->slot_bytes && chunk->inverse == class->inverse &&
           head_bytes > local_vacancies_offset(chunk->slots) &&
           (size_t)chunk->slots * chunk->slot_bytes <= chunk->bytes - head_bytes;
}

/// Other threads set marks at any time.
ALLOT_PEEKING local_mark local_peek_mark(const local_chunk *chunk, uint32_t number)
{
    return chunk->slots != 0 ? local_marks_of(chunk)[number] : chunk->large_mark;
}

#endif
