#include "banks/banks.h"
#include "heap/attempt.h"
#include "heap/opening.h"
#include "heap/regions.h"

ALLOT_FUNCTION allot_banks *allot_banks_init(allot_heap *heap, allot_ram ram)
{
    allot_banks *const banks = ALLOT_GUARDS
                                   ? allot_heap_try_alloc(heap, ALLOT_ALIGNMENT, sizeof *banks)
                                   : allot_heap_alloc(heap, sizeof *banks);
    if (banks != NULL) {
        *banks = (allot_banks){
            .stamp = stamp_for(banks, BANKS_MAGIC, BANKS_FORMAT_VERSION),
            .count = 1,
            .banks = {{.heap = widen((uintptr_t)heap), .ram = ram}},
        };
    }
    return banks;
}

ALLOT_FUNCTION allot_region_status allot_banks_add(allot_banks *banks, void *memory, size_t bytes,
                                                   allot_ram ram)
{
    if (!is_usable((uintptr_t)memory, bytes)) {
        return ALLOT_REGION_UNUSABLE;
    }
    for (uint32_t i = 0; i < bank_count(banks); i++) {
        if (allot_heap_overlaps(heap_of_bank(&banks->banks[i]), memory, bytes)) {
            return ALLOT_REGION_OVERLAPS;
        }
    }
    const allot_lock_key key = allot_lock_enter(&banks->lock);
    const bool has_room = banks->count < ALLOT_BANKS_MAX;
    if (has_room) {
        allot_heap *const heap = allot_heap_init(memory, bytes);
        if (ALLOT_GUARDS) {
            heap_guard_state(heap)->books = heap_guard_state(heap_of_bank(banks->banks))->books;
        }
        banks->banks[banks->count++] = (ram_bank){.heap = widen((uintptr_t)heap), .ram = ram};
    }
    allot_lock_leave(&banks->lock, key);
    return has_room ? ALLOT_REGION_ADDED : ALLOT_REGION_TOO_MANY;
}

/// Whether `block` points into one of the heap's spans.
ALLOT_INLINE bool heap_spans(allot_heap *heap, const void *block)
{
    const heap_ref ref = ref_to(heap, (uintptr_t)block);
    const allot_lock_key key = allot_lock_enter(&state_of(heap)->lock);
    const heap_span span = span_around(heap, ref);
    allot_lock_leave(&state_of(heap)->lock, key);
    return (ref - span.base) / 8U < span.eighths && within_reach(heap, (uintptr_t)block);
}

ALLOT_FUNCTION allot_heap *allot_banks_heap_of(allot_banks *banks, const void *block)
{
    const ram_bank *bank = &banks->banks[bank_count(banks) - 1U];
    while (bank != banks->banks && !heap_spans(heap_of_bank(bank), block)) {
        bank--;
    }
    return heap_of_bank(bank);
}

ALLOT_FUNCTION allot_heap *allot_banks_heap(allot_banks *banks, size_t index)
{
    return index < bank_count(banks) ? heap_of_bank(&banks->banks[index]) : NULL;
}

ALLOT_FUNCTION allot_stats allot_banks_stats(allot_banks *banks)
{
    const allot_lock_key key = allot_lock_enter(&banks->lock);
    const uint32_t count = banks->count;
    allot_stats sum = {.failures = banks->failures.count,
                       .last_failure = last_failure(&banks->failures)};
    allot_lock_leave(&banks->lock, key);
    for (uint32_t i = 0; i < count; i++) {
        const allot_stats bank = allot_heap_stats(heap_of_bank(&banks->banks[i]));
        sum.total_bytes += bank.total_bytes;
        sum.used_bytes += bank.used_bytes;
        sum.free_bytes += bank.free_bytes;
        sum.overhead_bytes += bank.overhead_bytes;
        sum.lowest_free_bytes += bank.lowest_free_bytes;
    }
    return sum;
}
