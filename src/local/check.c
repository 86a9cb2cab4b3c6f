// A pass verifies the heap, and then each chunk that the maps name, a row of slots at a time.
#include "allocator/check.h"
#include "local/verify.h"

typedef struct local_pass {
    uint32_t stretch; ///< Within the ground whose number is the cursor's `part`, less one.
    uint32_t row;
} local_pass;

CHECK_PLACE(local_pass)

/// Whether the marks of a row are all marks. A large block has one.
ALLOT_INLINE bool local_row_is_sound(const local_chunk *chunk, uint32_t row)
{
    const uint32_t count = chunk->slots != 0 ? chunk->slots : 1U;
    for (uint32_t number = row * LOCAL_ROW_SLOTS; number < count && number / LOCAL_ROW_SLOTS == row;
         number++) {
        if (local_peek_mark(chunk, number) > LOCAL_MARK_LIVE) {
            return false;
        }
    }
    return true;
}

/// Needs the group's lock.
ALLOT_INLINE allot_check_status local_check_stretch(const local_estate *estate,
                                                    const local_ground *ground,
                                                    allot_check_cursor *cursor)
{
    local_pass *const pass = local_pass_in(cursor);
    const shared_word *const entry =
        local_entry_for(estate, ground, ground->address) + pass->stretch;
    if (entry > local_entry_for(estate, ground, ground->address + ground->bytes)) {
        return ALLOT_CHECK_SOUND;
    }
    const local_chunk *const chunk = pointer_to(shared_peek(entry));
    if (chunk != NULL && (!local_ground_holds(ground, (uintptr_t)chunk) ||
                          padding_to((uintptr_t)chunk, LOCAL_LINE_BYTES) != 0)) {
        return check_found(cursor, entry, NULL);
    }
    if (chunk != NULL && local_entry_for(estate, ground, (uintptr_t)chunk) == entry) {
        if (!local_header_is_sound(&estate->group, chunk) ||
            !local_row_is_sound(chunk, pass->row)) {
            return check_found(cursor, chunk, NULL);
        }
        if (++pass->row < local_row_count(chunk->slots)) {
            return ALLOT_CHECK_MORE;
        }
    }
    *pass = (local_pass){.stretch = pass->stretch + 1U};
    return ALLOT_CHECK_MORE;
}

ALLOT_FUNCTION allot_check_status allot_local_check_unit(allot_local *local,
                                                         allot_check_cursor *cursor)
{
    if (!local_stamps_are_sound(local)) {
        return check_found(cursor, local, NULL);
    }
    local_estate *const estate = local_estate_of(local->group);
    if (cursor->part == 0) {
        return check_in_parts(cursor, allot_heap_check_unit(estate->heap, cursor, NULL, NULL));
    }
    const local_ground *ground = local_ground_after(&estate->grounds);
    for (uint32_t part = 1; part < cursor->part && ground != NULL; part++) {
        ground = local_ground_after(&ground->next);
    }
    if (ground == NULL) {
        return ALLOT_CHECK_SOUND;
    }
    const allot_lock_key key = allot_lock_enter(&estate->group.lock);
    const allot_check_status status = local_check_stretch(estate, ground, cursor);
    allot_lock_leave(&estate->group.lock, key);
    return check_in_parts(cursor, status);
}

ALLOT_FUNCTION bool allot_local_check(allot_local *local)
{
    RETURN_WHOLE_PASS(allot_local_check_unit(local, &cursor));
}
