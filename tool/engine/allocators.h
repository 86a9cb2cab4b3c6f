/// The allocators that the tool can run, how they differ, and which build runs each for a target.
#ifndef ALLOT_TOOL_ENGINE_ALLOCATORS_H
#define ALLOT_TOOL_ENGINE_ALLOCATORS_H

#include "engine/build.h"

#include <allot/list_heap.h>

#define ENGINE_MAX_CHECKS 2U

extern const allocator_kind heap_kind, slab_kind, planned_kind, heap_4_kind, best_fit_kind,
    arena_kind, pool_kind, bitmap_kind;

/// Those that need no plan, then NULL.
extern const allocator_kind *const allocator_kinds[];

/// NULL if there is none of that name, in either case.
const allocator_kind *allocator_kind_named(const char *name);

bool engine_has_alignment(uint64_t alignment);

/// The largest that any of its requests names, or 0.
uint32_t largest_alignment(const trace_log *trace);

/// Gives a pool the block, or a bitmap the unit, that suits these traces. Others need none.
void allocator_choose_unit(allocator_setup *setup, const trace_log *traces, size_t trace_count);

/// The memory of the planned pools on the target. 0 if there are none, or the slab refuses them.
size_t allocator_pool_bytes(const allocator_setup *setup);

static inline bool allocator_is_guarded(const allocator_setup *setup)
{
    return setup->target.checks == 2 && setup->kind->has_guards;
}

/// The build that places blocks as the target does. Its alignment and check level must be valid.
const engine_build *allocator_build(const allocator_setup *setup);

#endif
