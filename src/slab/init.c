#include "slab/opening.h"
#include "slab/pages.h"

/// Classes rise by a step, and from four steps on by a quarter of a doubling.
ALLOT_INLINE uint32_t slab_next_size(uint32_t slot_bytes)
{
    const uint32_t quarter = (0x80000000U >> leading_zeros(slot_bytes | 1U)) / 4U;
    return slot_bytes + (quarter < ALLOT_SLAB_STEP_BYTES ? ALLOT_SLAB_STEP_BYTES : quarter);
}

ALLOT_INLINE uint32_t slab_within(uint32_t least, uint32_t value, uint32_t most)
{
    const uint32_t capped = value < most ? value : most;
    return capped > least ? capped : least;
}

ALLOT_FUNCTION allot_slab *allot_slab_init(allot_heap *heap)
{
    if (heap == NULL) {
        return NULL;
    }
    const slab_ground ground = allot_slab_choose_ground(heap);
    // Each class may hold a part-filled page, so a small heap gets few classes and small pages.
    const uint32_t limit = slab_within(64, ground.bytes / 128U, SLAB_LARGEST_GROWN_SLOT);
    uint32_t classes = 0;
    uint32_t largest = 0;
    for (; slab_next_size(largest) <= limit; largest = slab_next_size(largest)) {
        classes++;
    }
    void *const books =
        allot_slab_borrow(heap, ground, ALLOT_ALIGNMENT,
                          slab_books_bytes(classes, largest + SLAB_SHELL_BYTES, ground.bytes));
    if (books == NULL) {
        return NULL;
    }
    allot_slab *const slab = slab_open_books(books, ground, largest + SLAB_SHELL_BYTES, heap);
    slab_state_of(slab)->first_page_bytes =
        slab_within(SLAB_LEAST_PAGE_BYTES, ground.bytes / 256U, SLAB_MOST_PAGE_BYTES);
    for (uint32_t last = 0; last != largest; last = slab_next_size(last)) {
        (void)slab_add_class(slab, last + (last == 0 ? 0U : SLAB_SHELL_BYTES),
                             slab_next_size(last) + SLAB_SHELL_BYTES);
    }
    if (ALLOT_GUARDS) {
        allot_slab_open_tallies(slab, NULL);
    }
    return slab;
}
