#include "slab/opening.h"
#include "slab/pages.h"

/// The memory of all of a table's pages, or more than ALLOT_SLAB_MAX_BYTES if it is refused.
ALLOT_FUNCTION static uint64_t slab_table_page_bytes(const allot_slab_row *rows, size_t row_count)
{
    const uint64_t refused = (uint64_t)ALLOT_SLAB_MAX_BYTES + 1U;
    if (rows == NULL || row_count - 1U >= ALLOT_SLAB_MAX_ROWS) {
        return refused;
    }
    uint64_t bytes = 0;
    uint64_t last_slot = 0;
    for (const allot_slab_row *row = rows; row != rows + row_count; row++) {
        const uint64_t slot_bytes = ALLOT_SLAB_SLOT_BYTES(row->bytes);
        if (slot_bytes <= last_slot || slot_bytes > ALLOT_SLAB_MAX_SLOT_BYTES) {
            return refused;
        }
        last_slot = slot_bytes;
        bytes += ALLOT_SLAB_ROW_BYTES(slot_bytes, row->count);
    }
    return bytes;
}

/// With any guards.
ALLOT_INLINE uint32_t slab_row_slot_bytes(const allot_slab_row *row)
{
    return (uint32_t)ALLOT_SLAB_SLOT_BYTES(row->bytes) + SLAB_SHELL_BYTES;
}

ALLOT_FUNCTION size_t allot_slab_bytes(const allot_slab_row *rows, size_t row_count)
{
    const uint64_t page_bytes = slab_table_page_bytes(rows, row_count);
    if (page_bytes > ALLOT_SLAB_MAX_BYTES) {
        return 0;
    }
    const uint64_t bytes = ALLOT_SLAB_BYTES_FOR(
        row_count, slab_row_slot_bytes(&rows[row_count - 1U]) - SLAB_SHELL_BYTES, page_bytes);
    return bytes > ALLOT_SLAB_MAX_BYTES ? 0U : (size_t)bytes;
}

/// Lays out a row's pages from `address`, with every slot closed. Returns where they end.
ALLOT_INLINE uintptr_t slab_lay_row(allot_slab *slab, slab_class_id id, uint32_t count,
                                    uintptr_t address)
{
    slab_class *const class = slab_class_of(slab, id);
    allot_word *link = &class->first_closed;
    while (count != 0) {
        const uint32_t slots = count < ALLOT_SLAB_PAGE_SLOTS ? count : ALLOT_SLAB_PAGE_SLOTS;
        const uint32_t page_bytes =
            (uint32_t)ALLOT_SLAB_PAGE_BYTES(class->slot_bytes - SLAB_SHELL_BYTES, slots);
        count -= slots;
        address += page_bytes;
        const uintptr_t start = address - SLAB_HEADER_BYTES - (uint32_t)(slots * class->slot_bytes);
        slab_page *const page = slab_format_page(slab, id, pointer_to(start), slots);
        page->used = SLAB_KEPT;
        page->open = 0;
        slab_map_page(slab, page, page_bytes, slab_ref_to(slab, page), SLAB_ANY_PAGE);
        *link = slab_ref_to(slab, page);
        link = &((slab_fixed_page *)page)->next_closed;
    }
    *link = 0;
    return address;
}

ALLOT_FUNCTION allot_slab *allot_slab_init_fixed(void *memory, size_t bytes,
                                                 const allot_slab_row *rows, size_t row_count,
                                                 allot_heap *heap)
{
    const uintptr_t lead = padding_to((uintptr_t)memory, ALLOT_ALIGNMENT);
    const uintptr_t books = (uintptr_t)memory + lead;
    const size_t needed = allot_slab_bytes(rows, row_count);
    if (memory == NULL || needed == 0 || bytes < lead + needed || bytes > ALLOT_SLAB_MAX_BYTES ||
        (uintptr_t)memory + (bytes - 1U) < (uintptr_t)memory) {
        return NULL;
    }
    const uint32_t page_bytes = (uint32_t)slab_table_page_bytes(rows, row_count);
    const uintptr_t to_step = ALLOT_GUARDS ? (books + needed) % ALLOT_SLAB_STEP_BYTES : 0U;
    const slab_ground ground = {.address = books + needed - page_bytes - to_step,
                                .bytes = page_bytes};
    allot_slab *const slab = slab_open_books(pointer_to(books), ground,
                                             slab_row_slot_bytes(&rows[row_count - 1U]), heap);
    slab_state_of(slab)->own_bytes = (uint32_t)bytes;
    uintptr_t address = ground.address;
    for (size_t i = 0; i < row_count; i++) {
        const uint32_t last_slot = i == 0 ? 0U : slab_row_slot_bytes(&rows[i - 1U]);
        const slab_class_id id = slab_add_class(slab, last_slot, slab_row_slot_bytes(&rows[i]));
        address = slab_lay_row(slab, id, rows[i].count, address);
    }
    if (ALLOT_GUARDS) {
        allot_slab_open_tallies(slab, rows);
    }
    return slab;
}
