#include "banks/banks.h"
#include "banks/guarded.h"
#include "banks/wish.h"
#include "heap/attempt.h"

ALLOT_STEP void *try_banks(allot_banks *banks, allot_wish wish, bank_request request)
{
    const ram_bank *const end = banks->banks + bank_count(banks);
    for (int pass = 0; pass < 2; pass++) {
        for (const ram_bank *bank = banks->banks; bank < end; bank++) {
            if (!serves_in_pass(bank->ram, wish, pass)) {
                continue;
            }
            void *const block =
                allot_heap_try_alloc(heap_of_bank(bank), request.alignment, request.bytes);
            if (block != NULL) {
                return block;
            }
        }
    }
    return NULL;
}

ALLOT_COLD void *allot_banks_refuse(allot_banks *banks, size_t alignment, size_t bytes)
{
    const uint32_t free_bytes = (uint32_t)allot_banks_stats(banks).free_bytes;
    const allot_lock_key key = allot_lock_enter(&banks->lock);
    record_failure(&banks->failures, bytes, alignment, free_bytes);
    allot_lock_leave(&banks->lock, key);
    allot_on_out_of_memory(banks, bytes);
    return NULL;
}

ALLOT_STEP void *grant_wish(allot_banks *banks, allot_wish wish, size_t alignment, size_t bytes)
{
    const bank_request request = request_for(wish, alignment, bytes);
    void *const block = try_banks(banks, wish, request);
    if (ALLOT_UNLIKELY(block == NULL)) {
        return allot_banks_refuse(banks, request.alignment, bytes);
    }
    write_wish(block, request, wish);
    return block;
}

ALLOT_FUNCTION void *allot_banks_serve_anywhere(allot_banks *banks, size_t alignment, size_t bytes)
{
    return grant_wish(banks, (allot_wish){.needs = ALLOT_RAM_ANY}, alignment, bytes);
}

ALLOT_FUNCTION void *allot_banks_aligned_alloc(allot_banks *banks, allot_wish wish,
                                               size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        return allot_banks_guarded_request(banks, NULL, wish, alignment, bytes, ALLOT_CALLER);
    }
    return grant_wish(banks, wish, alignment, bytes);
}

ALLOT_FUNCTION void *allot_banks_alloc(allot_banks *banks, allot_wish wish, size_t bytes)
{
    if (ALLOT_GUARDS) {
        return allot_banks_guarded_request(banks, NULL, wish, ALLOT_ALIGNMENT, bytes, ALLOT_CALLER);
    }
    return is_wish(wish) ? allot_banks_aligned_alloc(banks, wish, ALLOT_ALIGNMENT, bytes)
                         : allot_banks_serve_anywhere(banks, ALLOT_ALIGNMENT, bytes);
}

ALLOT_FUNCTION void *allot_banks_realloc(allot_banks *banks, void *block, size_t alignment,
                                         size_t bytes)
{
    if (ALLOT_GUARDS) {
        return allot_realloc_at(allot_banks_as_allocator(banks), block, 0, alignment, bytes,
                                ALLOT_CALLER);
    }
    if (block == NULL || !is_power_of_two(alignment)) {
        return allot_banks_aligned_alloc(banks, (allot_wish){.needs = ALLOT_RAM_ANY}, alignment,
                                         bytes);
    }
    allot_heap *const home = allot_banks_heap_of(banks, block);
    const size_t usable_bytes = allot_heap_usable_size(home, block);
    if (usable_bytes == 0) {
        return NULL;
    }
    const allot_wish wish = read_wish(block, usable_bytes);
    const bank_request request = request_for(wish, alignment, bytes);
    const resize_result resized =
        allot_heap_try_resize(home, block, request.alignment, request.bytes);
    if (resized.is_fault) {
        return NULL;
    }
    void *result = resized.block;
    if (result == NULL) {
        result = try_banks(banks, wish, request);
        if (result == NULL) {
            return allot_banks_refuse(banks, request.alignment, bytes);
        }
        ALLOT_MEMCPY(result, block, resized.kept_bytes);
        allot_heap_free(home, block);
    }
    write_wish(result, request, wish);
    return result;
}

ALLOT_FUNCTION void allot_banks_free(allot_banks *banks, void *block)
{
    if (ALLOT_GUARDS) {
        allot_free_at(allot_banks_as_allocator(banks), block, ALLOT_CALLER);
    } else {
        allot_heap_free(allot_banks_heap_of(banks, block), block);
    }
}

ALLOT_FUNCTION size_t allot_banks_usable_size(allot_banks *banks, const void *block)
{
    const size_t bytes = allot_heap_usable_size(allot_banks_heap_of(banks, block), block);
    if (ALLOT_GUARDS) {
        return bytes;
    }
    const allot_wish wish = read_wish(block, bytes);
    return is_wish(wish) ? (bytes - sizeof(wish_note)) & ~(line_bytes_for(wish) - 1U) : bytes;
}

ALLOT_FUNCTION allot_wish allot_banks_wish_of(allot_banks *banks, const void *block)
{
    if (ALLOT_GUARDS) {
        allot_wish wish = {.needs = ALLOT_RAM_ANY};
        (void)allot_banks_guarded_wish(banks, block, ALLOT_CALLER, &wish);
        return wish;
    }
    return read_wish(block, allot_heap_usable_size(allot_banks_heap_of(banks, block), block));
}
