/// The arena under guard. Without ALLOT_GUARDS none of this is defined or called.
#ifndef ALLOT_ARENA_GUARDED_H
#define ALLOT_ARENA_GUARDED_H

#include "arena/shells.h"
#include "guard/ward.h"

guard_ward allot_arena_ward(allot_arena *arena);

void *allot_arena_guarded_request(allot_arena *arena, void *block, size_t alignment, size_t bytes,
                                  allot_site site);
void allot_arena_guarded_free(allot_arena *arena, void *block, allot_site site);

/// Verifies and frees each block that going back to `mark`, or to the very start if that is NULL,
/// will drop. Reports the first that is damaged, and goes on. Returns false, with nothing changed,
/// if it reported that the arena cannot go back.
bool allot_arena_sweep(allot_arena *arena, const allot_mark *mark, allot_site site);

/// Whether allot_arena_unwind would succeed. If not, it reports why.
bool allot_arena_may_unwind(allot_arena *arena, const allot_mark *mark);

/// allot_arena_check_unit as it is without guards.
allot_check_status allot_arena_check_chunk(allot_arena *arena, allot_check_cursor *cursor,
                                           allot_visitor *visit, void *context);

// As in a guard_engine.

guard_grant allot_arena_find_shell(allot_instance *self, uintptr_t start);
uintptr_t allot_arena_floor(allot_instance *self, uintptr_t address);
bool allot_arena_walk_shells(allot_instance *self, allot_visitor *visit, void *context);
allot_check_status allot_arena_check_shells(allot_instance *self, allot_check_cursor *cursor,
                                            allot_visitor *visit, void *context);

/// Shows `visit` the shells that are newer than `mark`, or all if that is NULL. Returns false if
/// the walk ended at damage.
bool allot_arena_walk_since(allot_arena *arena, const allot_mark *mark, allot_visitor *visit,
                            void *context);

#endif
