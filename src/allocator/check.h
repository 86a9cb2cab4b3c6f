/// Each allocator's check, a unit at a time.
///
/// Each allocator has a function allot_KIND_check_unit, which does one unit of a pass: bounded work
/// that takes and releases the lock. The cursor is all zero at a pass's first unit, and is not used
/// again after its last.
///
/// Where it takes a visitor, that may be NULL. Otherwise it is shown each block that stays live
/// throughout the pass exactly once, and others at most once. It runs outside the lock, so another
/// thread may have freed the block by then. It must not allocate or free, and returns false to call
/// the block damaged.
#ifndef ALLOT_ALLOCATOR_CHECK_H
#define ALLOT_ALLOCATOR_CHECK_H

#include "base/check.h"

#include <allot/arena.h>
#include <allot/banks.h>
#include <allot/bitmap.h>
#include <allot/check.h>
#include <allot/heap.h>
#include <allot/list_heap.h>
#include <allot/pool.h>
#include <allot/slab.h>

allot_check_status allot_heap_check_unit(allot_heap *heap, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);
allot_check_status allot_banks_check_unit(allot_banks *banks, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);
allot_check_status allot_pool_check_unit(allot_pool *pool, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);
allot_check_status allot_list_heap_check_unit(allot_list_heap *heap, allot_check_cursor *cursor,
                                              allot_visitor *visit, void *context);

/// The visitor is shown what allot_slab_walk shows, up to a page of slots in one unit.
allot_check_status allot_slab_check_unit(allot_slab *slab, allot_check_cursor *cursor,
                                         allot_visitor *visit, void *context);

/// The visitor is shown what allot_arena_walk shows.
allot_check_status allot_arena_check_unit(allot_arena *arena, allot_check_cursor *cursor,
                                          allot_visitor *visit, void *context);

allot_check_status allot_bitmap_check_unit(allot_instance *self, allot_check_cursor *cursor);

#endif
