#include "arena/fixture.h"

#include <string.h>

allot_arena *fresh_arena(void)
{
    return allot_arena_init(fenced_memory(ARENA_BYTES), ARENA_BYTES);
}

allot_stats assert_sound(allot_arena *arena)
{
    assert_true(allot_arena_check(arena));
    return assert_accounts_agree(allot_arena_as_allocator(arena));
}

void assert_stale(allot_arena *arena, allot_mark mark)
{
    uint8_t before[ALLOT_ARENA_STATE_BYTES];
    memcpy(before, arena, sizeof before);
    allot_arena_rewind(arena, mark);
    assert_one_fault(ALLOT_FAULT_STALE_MARK, NULL);
    assert_memory_equal(arena, before, sizeof before);
}
