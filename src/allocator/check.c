#include "allocator/check.h"

ALLOT_FUNCTION allot_check_status allot_check_step(allot_allocator allocator,
                                                   allot_check_cursor *cursor, size_t budget)
{
    if (!cursor->was_paused || cursor->instance != allocator.self) {
        *cursor = (allot_check_cursor){.instance = allocator.self};
    }
    if (allocator.operations->check == NULL) {
        return ALLOT_CHECK_SOUND;
    }
    allot_check_status status;
    do {
        status = allocator.operations->check(allocator.self, cursor);
    } while (status == ALLOT_CHECK_MORE && budget-- > 1U);
    cursor->was_paused = status == ALLOT_CHECK_MORE;
    return status;
}
