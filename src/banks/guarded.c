#include "banks/guarded.h"

#include "banks/banks.h"
#include "banks/wish.h"
#include "heap/guarded.h"

#if ALLOT_GUARDS

ALLOT_FUNCTION bool allot_banks_guarded_wish(allot_banks *banks, const void *block, allot_site site,
                                             allot_wish *wish)
{
    guard_shell shell;
    if (block == NULL) {
        return true;
    }
    if (!allot_guard_verify(allot_heap_ward(allot_banks_heap_of(banks, block)), block, site,
                            &shell)) {
        return false;
    }
    const guard_note *const note = note_in_shell(shell);
    if (note != NULL) {
        sanitizer_look_away();
        *wish = (allot_wish){.needs = note->words[0], .prefers = note->words[1]};
        sanitizer_look_again();
    }
    return true;
}

ALLOT_FUNCTION void *allot_banks_guarded_request(allot_banks *banks, void *block, allot_wish wish,
                                                 size_t alignment, size_t bytes, allot_site site)
{
    guard_ward wards[ALLOT_BANKS_MAX];
    size_t count = 0;
    const ram_bank *const end = banks->banks + bank_count(banks);
    for (int pass = 0; pass < 2; pass++) {
        for (const ram_bank *bank = banks->banks; bank < end; bank++) {
            if (serves_in_pass(bank->ram, wish, pass)) {
                wards[count++] = allot_heap_ward(heap_of_bank(bank));
            }
        }
    }
    // A DMA block is all of its cache lines, so its guards lie in others.
    const bank_request rounded = request_for(wish, alignment, bytes);
    const bool is_dma = line_bytes_for(wish) > 1U && bytes <= ALLOT_HEAP_MAX_BYTES;
    const guard_note note = {.words = {wish.needs, wish.prefers}};
    guard_request request = request_by_caller(
        rounded.alignment, is_dma ? rounded.bytes - sizeof(wish_note) : bytes, site);
    request.note = is_wish(wish) ? &note : NULL;
    void *const result = block != NULL
                             ? allot_guard_move(allot_heap_ward(allot_banks_heap_of(banks, block)),
                                                block, wards, count, &request)
                             : allot_guard_serve(wards, count, &request);
    return lacks_memory(&request) ? allot_banks_refuse(banks, rounded.alignment, bytes) : result;
}

#endif
