#include "allocator/check.h"
#include "banks/banks.h"

ALLOT_FUNCTION allot_check_status allot_banks_check_unit(allot_banks *banks,
                                                         allot_check_cursor *cursor,
                                                         allot_visitor *visit, void *context)
{
    if (!stamp_is_sound(&banks->stamp, banks, BANKS_MAGIC, BANKS_FORMAT_VERSION)) {
        return check_found(cursor, banks, NULL);
    }
    const uint32_t count = bank_count(banks);
    if (count > ALLOT_BANKS_MAX) {
        return check_found(cursor, banks, NULL);
    }
    if (cursor->part >= count) {
        return ALLOT_CHECK_SOUND;
    }
    allot_heap *const heap = heap_of_bank(&banks->banks[cursor->part]);
    return check_in_parts(cursor, allot_heap_check_unit(heap, cursor, visit, context));
}
