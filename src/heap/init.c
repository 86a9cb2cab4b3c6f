#include "heap/opening.h"

// Not max_align_t, which vendors' C99 projects lack.
_Static_assert(ALLOT_NATURAL_ALIGNMENT >= _Alignof(long double),
               "define ALLOT_NATURAL_ALIGNMENT as the alignment of max_align_t");
_Static_assert(((uint64_t)HEADER_MIX * HEADER_UNMIX & UINT32_MAX) == 1U,
               "the constants are inverses");

enum {
    /// A heap this large has every list, so that it can take a region of any size later.
    ALL_LISTS_FROM_BYTES = 1024,
    /// Enough lists for any smaller heap.
    SMALL_HEAP_LISTS = TIER_LISTS + 8,
};

/// The bytes of list heads for a first region of `bytes`.
ALLOT_INLINE uint32_t list_head_bytes(uint32_t bytes)
{
    if (bytes >= ALL_LISTS_FROM_BYTES) {
        return LIST_COUNT * 4U;
    }
    // Each exact list costs 4 bytes and covers 8 more, so a third of the room goes on heads. 11/32
    // is just over a third, and needs no division.
    const uint32_t third = (bytes - (uint32_t)sizeof(heap_state)) * 11U / 32U + 8U;
    _Static_assert(
        (ALLOT_HEAP_MIN_BYTES - ALLOT_GUARD_STATE_BYTES - sizeof(heap_state)) * 11U / 32U + 8U >=
            LIST_COUNT,
        "links lie above list numbers");
    return third < SMALL_HEAP_LISTS * 4U ? third : SMALL_HEAP_LISTS * 4U;
}

/// Sets one pair of words or more. A small image need not link memset for that.
ALLOT_INLINE void fill_pairs(allot_heap *heap, heap_ref from, heap_ref to, uint32_t value)
{
    _Static_assert(sizeof(heap_state) % 8U == 4U, "the state has an odd number of words");
    do {
        header_at(heap, from)[0] = header_at(heap, from)[1] = value;
        from += 8U;
    } while (from != to);
}

ALLOT_FUNCTION allot_heap *allot_heap_init(void *memory, size_t bytes)
{
    const uintptr_t address = (uintptr_t)memory;
    if (!is_usable(address, bytes)) {
        return NULL;
    }
    const uintptr_t after_state = address + ALLOT_GUARD_STATE_BYTES + sizeof(heap_state);
    allot_heap *const heap = pointer_to(after_state + padding_to(after_state + HEADER_BYTES, 8));
    const heap_ref handle = handle_ref(heap);
    const uint32_t head_bytes = list_head_bytes((uint32_t)bytes - ALLOT_GUARD_STATE_BYTES);
    const heap_ref start = ref_to(heap, block_start_from((uintptr_t)heap + head_bytes));
    const heap_ref end = ref_to(heap, block_end_before(address + bytes));

    if (ALLOT_GUARDS) {
        allot_guard_open(heap_guard_state(heap), memory, bytes);
    }
    // The state's first word is the stamp's, which leaves an even number.
    fill_pairs(heap, handle - (uint32_t)sizeof(heap_state) + 4U, handle, opaque(0));
    fill_pairs(heap, handle, start, handle);
    heap_state *const state = state_of(heap);
    state->stamp = stamp_for(heap, HEAP_MAGIC, HEAP_FORMAT_VERSION);
    state->first_block = start;
    state->first_eighths = (end - handle) / 8U;
    open_region(heap, start, end, (uint32_t)bytes);
    return heap;
}
