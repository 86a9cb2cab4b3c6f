#include "adapters/preload/labels.h"

#include "local/parent.h"

label labels[LABEL_COUNT];

void allot_local_parent_note_owner(const local_chunk *chunk, const allot_local *owner)
{
    const uintptr_t end = (uintptr_t)chunk + chunk->bytes;
    const uintptr_t stride =
        chunk->slot_bytes > LABEL_PAGE_BYTES ? chunk->slot_bytes : LABEL_PAGE_BYTES;
    for (uintptr_t at = chunk->first; (at | (LABEL_PAGE_BYTES - 1U)) < end; at += stride) {
        label *const place = label_for(at);
        if (shared_peek(&place->key) == label_key(chunk->first)) {
            if (owner == NULL) {
                shared_poke(&place->key, 0);
            }
            shared_store(NULL, &place->owner, (uintptr_t)owner);
        } else if (owner != NULL && shared_replace(NULL, &place->owner, 0, (uintptr_t)owner)) {
            place->marks = local_marks_of(chunk);
            place->inverse = chunk->inverse;
            place->slots = chunk->slots;
            place->bin_offset = chunk->bin_offset;
            shared_store(NULL, &place->key, label_key(chunk->first));
        }
    }
}
