#include "guard/ward.h"

#if ALLOT_GUARDS

ALLOT_FUNCTION void allot_guard_open(guard_state *state, void *memory, size_t bytes)
{
    const uint32_t watching = ALLOT_SANITIZES ? allot_guard_watch(state, memory, bytes) : 0U;
    ALLOT_MEMSET(state, 0, sizeof *state);
    state->stamp = stamp_for(state, GUARD_MAGIC, GUARD_FORMAT_VERSION);
    state->books = widen((uintptr_t)&state->own_books);
    state->watching = watching;
    if (sizeof(uintptr_t) > sizeof(guard_site)) {
        state->site_base = widen((uintptr_t)allot_guard_open);
    }
    for (size_t owner = 0; owner < ALLOT_OWNERS; owner++) {
        state->own_books.accounts[owner].quota_bytes = UINT32_MAX;
    }
    state->shape[ALLOT_QUARANTINE_BLOCKS % 2] = ALLOT_OWNERS + 256U * ALLOT_QUARANTINE_BLOCKS;
}

#endif
