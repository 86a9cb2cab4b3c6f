#include "arena/guarded.h"
#include "arena/take.h"
#include "guard/report.h"

ALLOT_COLD void allot_arena_refuse(allot_arena *arena, allot_fault fault, const void *pointer,
                                   allot_lock_key key)
{
    allot_lock_leave(&arena->lock, key);
    if (ALLOT_GUARDS) {
        allot_guard_raise(allot_arena_ward(arena),
                          &(allot_report){.fault = fault, .allocator = arena}, pointer,
                          (allot_site){0});
    } else {
        allot_on_fault(fault, arena, pointer);
    }
}

#if ALLOT_GUARDS
ALLOT_FUNCTION void *allot_arena_refuse_request(allot_arena *arena, const arena_request *request,
                                                allot_lock_key key)
{
    (void)request;
    allot_lock_leave(&arena->lock, key);
    return NULL;
}
#endif

ALLOT_COLD void *GUARD_RENAMES(allot_arena_refuse_request,
                               allot_arena_report_request)(allot_arena *arena,
                                                           const arena_request *request,
                                                           allot_lock_key key)
{
    if (arena_is_frozen(arena)) {
        allot_arena_refuse(arena, ALLOT_FAULT_FROZEN, NULL, key);
        return NULL;
    }
    record_failure(&arena->failures, request->bytes, request->alignment, arena->room);
    allot_lock_leave(&arena->lock, key);
    allot_on_out_of_memory(arena, request->bytes);
    return NULL;
}
