// Slots between caches and chunks, and chunks in the rings of their bins.
#include "local/engine.h"
#include "local/quick.h"

ALLOT_INLINE void local_add_spare(allot_local *local, size_t bytes)
{
    shared_poke(&local->spare_bytes, shared_peek(&local->spare_bytes) + bytes);
}

/// At the back, so that it gathers more vacancies, and perhaps empties, before its turn.
ALLOT_STEP void local_link(local_bin *bin, local_chunk *chunk)
{
    local_books *const books = local_books_of(chunk);
    local_chunk *const front = bin->ring;
    // A damaged chunk's links are not followed, so its ring is given up.
    if (front == NULL || (ALLOT_CHECKS && ALLOT_UNLIKELY(!local_is_sealed(front)))) {
        books->next = books->previous = bin->ring = chunk;
        return;
    }
    books->next = front;
    books->previous = local_books_of(front)->previous;
    local_books_of(books->previous)->next = chunk;
    local_books_of(front)->previous = chunk;
}

ALLOT_STEP void local_unlink(local_bin *bin, const local_chunk *chunk)
{
    const local_books *const books = local_books_of(chunk);
    local_books_of(books->previous)->next = books->next;
    local_books_of(books->next)->previous = books->previous;
    if (bin->ring == chunk) {
        bin->ring = books->next != chunk ? books->next : NULL;
    }
}

ALLOT_INLINE size_t local_spare_in(const local_chunk *chunk)
{
    const uint32_t taken = chunk->slots - local_books_of(chunk)->vacant_slots;
    return chunk->bytes - (size_t)taken * chunk->slot_bytes;
}

ALLOT_FUNCTION void allot_local_attach(allot_local *local, local_chunk *chunk)
{
    local_bin *const bin = local_bin_at(local, chunk->bin_offset);
    local_link(bin, chunk);
    bin->chunk_count++;
    local_add_spare(local, local_spare_in(chunk));
}

ALLOT_FUNCTION void allot_local_detach(allot_local *local, local_chunk *chunk)
{
    local_bin *const bin = local_bin_at(local, chunk->bin_offset);
    local_unlink(bin, chunk);
    bin->chunk_count--;
    local_add_spare(local, 0U - local_spare_in(chunk));
}

/// Whether the chunk can be relied on. If not, leaves that to be reported.
ALLOT_INLINE bool local_can_trust(const local_chunk *chunk, local_chores *chores)
{
    if (ALLOT_CHECKS && ALLOT_UNLIKELY(!local_is_sealed(chunk))) {
        chores->fault = ALLOT_FAULT_DAMAGE;
        chores->culprit = chunk;
        return false;
    }
    return true;
}

/// Puts the chunk that was kept last back in its ring.
ALLOT_STEP local_chunk *local_recall(allot_local *local, local_bin *bin)
{
    local_chunk *const chunk = bin->kept;
    bin->kept = local_is_sealed(chunk) ? local_books_of(chunk)->next : NULL;
    if (ALLOT_HAS_ATOMICS) { // Nothing is kept without them, since a visitor holds a lock.
        (void)shared_add(NULL, &local->group->kept_bytes, 0U - chunk->bytes);
    }
    local_link(bin, chunk);
    return chunk;
}

/// The first slot of a fill is written at once, too soon for that fill's own prefetch to help.
ALLOT_INLINE void local_prefetch_next_fill(const local_bin *bin, const local_chunk *chunk)
{
    const local_chunk *const next = bin->ring != NULL ? bin->ring : bin->kept;
    if (next == chunk) {
        const uint32_t row = trailing_zeros(local_books_of(chunk)->vacant_rows);
        const uint32_t place = trailing_zeros(local_vacancies_of(chunk)[row]);
        prefetch_for_writing(local_slot_at(chunk, row * LOCAL_ROW_SLOTS + place));
    } else if (next != NULL) {
        prefetch_for_writing(local_books_of(next));
    }
}

ALLOT_FUNCTION void allot_local_fill(allot_local *local, local_bin *bin, local_chores *chores)
{
    local_chunk *const chunk =
        bin->ring == NULL && bin->kept != NULL ? local_recall(local, bin) : bin->ring;
    if (chunk == NULL || !local_can_trust(chunk, chores)) {
        return;
    }
    local_books *const books = local_books_of(chunk);
    const uint32_t batch = local_class_of(local, bin)->batch;
    const uint32_t count = books->vacant_slots < batch ? books->vacant_slots : batch;
    const size_t slot_bytes = chunk->slot_bytes;
    local_entry *const bottom = bin->bottom;
    // The lowest slot goes on top, so that a run of requests gets rising addresses.
    for (local_entry *entry = bottom + count; entry != bottom;) {
        const uint32_t row = trailing_zeros(books->vacant_rows);
        const uintptr_t first = (uintptr_t)local_slot_at(chunk, row * LOCAL_ROW_SLOTS);
        local_mark *const marks = local_marks_of(chunk) + (size_t)row * LOCAL_ROW_SLOTS;
        uint32_t vacant = local_vacancies_of(chunk)[row];
        prefetch_for_writing(marks + LOCAL_ROW_SLOTS - 1U);
        do {
            const size_t place = trailing_zeros(vacant);
            *--entry = (local_entry){pointer_to(first + place * slot_bytes), marks + place};
            prefetch_for_writing(entry->slot);
            vacant &= vacant - 1U;
        } while (vacant != 0 && entry != bottom);
        local_vacancies_of(chunk)[row] = vacant;
        books->vacant_rows -= (vacant == 0 ? 1U : 0U) << row;
    }
    bin->top = bottom + count;
    bin->limit = bottom + local_class_of(local, bin)->depth;
    local_add_spare(local, 0U - count * slot_bytes);
    books->vacant_slots -= count;
    if (books->vacant_slots == 0) {
        local_unlink(bin, chunk);
    }
    local_prefetch_next_fill(bin, chunk);
}

ALLOT_STEP void local_discard(allot_local *local, local_chunk *chunk, local_chores *chores)
{
    allot_local_detach(local, chunk);
    local_books_of(chunk)->next = chores->empty;
    chores->empty = chunk;
}

ALLOT_INLINE bool local_is_empty(const local_chunk *chunk)
{
    return local_books_of(chunk)->vacant_slots == chunk->slots;
}

ALLOT_FUNCTION bool allot_local_drop_spare(allot_local *local, local_bin *bin, local_chores *chores)
{
    // A chunk stays in its ring when empty only if it is alone there, so it is still at the front.
    local_chunk *spare = bin->ring;
    if (bin->kept != NULL) {
        spare = local_recall(local, bin);
    }
    if (spare == NULL || !local_can_trust(spare, chores) || !local_is_empty(spare)) {
        return false;
    }
    local_discard(local, spare, chores);
    return true;
}

/// Keeps an empty chunk out of its ring, if the group has an allowance left for that.
ALLOT_INLINE bool local_keep(allot_local *local, local_bin *bin, local_chunk *chunk)
{
    allot_local_group *const group = local->group;
    if (!ALLOT_HAS_ATOMICS ||
        (shared_peek(&group->kept_bytes) + chunk->bytes) / 1024U >= group->shape.most_kept_kib) {
        return false;
    }
    (void)shared_add(NULL, &group->kept_bytes, chunk->bytes);
    local_unlink(bin, chunk);
    local_books_of(chunk)->next = bin->kept;
    bin->kept = chunk;
    return true;
}

/// As allot_local_vacate, for a caller that knows how many `slots` has.
ALLOT_STEP void local_vacate_counted(allot_local *local, local_chunk *chunk, uint32_t row,
                                     uint32_t slots, uint32_t count, local_chores *chores)
{
    allot_word *const vacancies = local_vacancies_of(chunk) + row;
    if (ALLOT_UNLIKELY((*vacancies & slots) != 0)) {
        // Two threads freed one block at the same instant.
        chores->fault = ALLOT_FAULT_DOUBLE_FREE;
        chores->culprit =
            local_slot_at(chunk, row * LOCAL_ROW_SLOTS + trailing_zeros(*vacancies & slots));
        return;
    }
    local_bin *const bin = local_bin_at(local, chunk->bin_offset);
    local_books *const books = local_books_of(chunk);
    if (books->vacant_slots == 0) {
        local_link(bin, chunk);
    }
    *vacancies |= slots;
    books->vacant_rows |= 1U << row;
    books->vacant_slots += count;
    local_add_spare(local, (size_t)count * chunk->slot_bytes);
    if (ALLOT_UNLIKELY(local_is_empty(chunk)) && books->next != chunk &&
        !local_keep(local, bin, chunk)) {
        local_discard(local, chunk, chores);
    }
}

ALLOT_FUNCTION void allot_local_vacate(allot_local *local, local_chunk *chunk, uint32_t row,
                                       uint32_t slots, local_chores *chores)
{
    local_vacate_counted(local, chunk, row, slots, count_ones(slots), chores);
}

ALLOT_FUNCTION size_t allot_local_spill(allot_local *local, local_bin *bin, size_t count,
                                        local_chores *chores)
{
    const local_entry *const end = bin->top;
    const local_chunk *previous = NULL;
    size_t chunks = 0;
    bin->top -= count;
    for (const local_entry *entry = bin->top; entry != end;) {
        local_chunk *const chunk = allot_local_parent_find(local->group, entry->slot);
        const uint32_t row = (uint32_t)(entry->mark - local_marks_of(chunk)) / LOCAL_ROW_SLOTS;
        const uintptr_t first_mark =
            (uintptr_t)local_marks_of(chunk) + (size_t)row * LOCAL_ROW_SLOTS;
        // Blocks are often freed in the order in which they came, so a run shares a row.
        const local_entry *const run = entry;
        uint32_t slots = 0;
        do {
            slots |= 1U << ((uintptr_t)entry->mark - first_mark);
        } while (++entry != end && (uintptr_t)entry->mark - first_mark < LOCAL_ROW_SLOTS);
        if (local_can_trust(chunk, chores)) {
            local_vacate_counted(local, chunk, row, slots, (uint32_t)(entry - run), chores);
        }
        chunks += chunk != previous ? 1U : 0U;
        previous = chunk;
    }
    return chunks;
}
