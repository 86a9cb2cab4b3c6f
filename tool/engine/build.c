/// The whole library, and the loop that replays a trace on it, in one translation unit. It is
/// compiled once for each target, and exports only THIS_BUILD: so the builds do not clash,
/// what is unused costs no time to compile, and the heap's calls are inlined in the loop.
///
/// ALLOT_CHECKS=1 moves no block and a trace holds no misuse, so level 0 stands for both.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// GCC is given -fwhole-program for the same effect.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#pragma clang diagnostic ignored "-Wundefined-internal"
#pragma clang attribute push(__attribute__((internal_linkage)), apply_to = function)
#define EXPORTED
#else
#define EXPORTED __attribute__((externally_visible))
#endif

#include "base/compiler.h"

#undef ALLOT_WEAK
#define ALLOT_WEAK

// It spares a small core the saving of registers. In the loop it only hinders the optimiser.
#define opaque(value) (value)

/// A replay's blocks hold nothing, so realloc need not copy them, unless with their guards. Nor can
/// anything overwrite a header, so those need no mixing.
ALLOT_INLINE void *skip_copy(void *to, const void *from, size_t bytes)
{
    (void)from;
    (void)bytes;
    return to;
}
#if ALLOT_CHECKS == 0
#undef ALLOT_MEMCPY
#undef ALLOT_MEMMOVE
#define ALLOT_MEMCPY skip_copy
#define ALLOT_MEMMOVE skip_copy
#define HEADER_MIX 1U
#define HEADER_UNMIX 1U
#endif

#include "library_sources.h"

#ifdef __clang__
#pragma clang attribute pop
#endif

#include "engine/build.h"
#include "engine/heap_4.h"
#include "engine/list_loop.h"
#include "engine/loop.h"

#include <allot/bound.h>

static size_t largest_from_heap(allot_allocator heap)
{
    return allot_heap_largest_alloc((allot_heap *)heap.self);
}

/// The free bytes end at a multiple of the alignment, so the odd ones at their start are padding.
static size_t largest_from_arena(allot_allocator arena)
{
    const size_t step = ALLOT_ROUND_UP(ALLOT_GUARDS ? 8 : 1, ALLOT_ALIGNMENT);
    const size_t room = allot_stats_of(arena).free_bytes / step * step;
    const size_t guard_bytes = ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES;
    return room < guard_bytes ? 0 : room - guard_bytes;
}

static opened_allocator alone(allot_allocator calls, size_t (*largest_request)(allot_allocator))
{
    return (opened_allocator){calls, calls, run_on_any, largest_request, allot_walk};
}

static opened_allocator open_heap(engine_memory memory)
{
    const allot_allocator heap =
        allot_heap_as_allocator(allot_heap_init(memory.start, memory.bytes));
    return (opened_allocator){heap, heap, run_on_heap, largest_from_heap,
                              ALLOT_CHECKS == 0 ? walk_heap_holes : allot_walk};
}

static opened_allocator open_slab(engine_memory memory, const pool_table *pools)
{
    allot_heap *const heap = allot_heap_init(memory.start, memory.bytes);
    unsigned char *const end = memory.start + memory.bytes;
    allot_slab *const slab =
        pools == NULL || heap == NULL
            ? allot_slab_init(heap)
            : allot_slab_init_fixed(end + padding_to((uintptr_t)end, ENGINE_MAX_ALIGNMENT),
                                    allot_slab_bytes(pools->rows, pools->count), pools->rows,
                                    pools->count, heap);
    return (opened_allocator){allot_slab_as_allocator(slab), allot_heap_as_allocator(heap),
                              run_on_any, largest_from_heap, allot_walk};
}

static opened_allocator open_list(engine_memory memory, allot_fit fit)
{
    allot_list_heap *const list = allot_list_heap_init(memory.start - ALLOT_LIST_HEAP_STATE_BYTES,
                                                       ALLOT_LIST_HEAP_BYTES(memory.bytes), fit);
    const allot_allocator calls = {&heap_4_operations, (allot_instance *)list};
    return (opened_allocator){calls, calls, run_on_list, largest_from_list, allot_walk};
}

/// The metadata comes first, and the units have the rest.
static allot_bitmap *init_bitmap(engine_memory memory, size_t unit_bytes)
{
    const size_t metadata_bytes = ALLOT_BITMAP_BYTES(memory.bytes / unit_bytes);
    return metadata_bytes >= memory.bytes
               ? NULL
               : allot_bitmap_init(memory.start, metadata_bytes,
                                   (uintptr_t)memory.start + metadata_bytes,
                                   memory.bytes - metadata_bytes, unit_bytes);
}

static opened_allocator open_any(const allocator_setup *setup, engine_memory memory)
{
    const allocator_id id = setup->kind->id;
    if (id == ALLOCATOR_SLAB || id == ALLOCATOR_PLANNED) {
        return open_slab(memory, id == ALLOCATOR_PLANNED ? setup->pools : NULL);
    }
    if (id == ALLOCATOR_ARENA) {
        return alone(allot_arena_as_allocator(allot_arena_init(memory.start, memory.bytes)),
                     largest_from_arena);
    }
    if (id == ALLOCATOR_POOL) {
        return alone(allot_pool_as_allocator(allot_pool_init(
                         memory.start, memory.bytes, setup->unit_bytes, setup->unit_alignment)),
                     NULL);
    }
    // These have no guards, so a guarded build is never asked for them.
    if (ALLOT_CHECKS == 0 && (id == ALLOCATOR_HEAP_4 || id == ALLOCATOR_BEST_FIT)) {
        return open_list(memory, id == ALLOCATOR_HEAP_4 ? ALLOT_FIRST_FIT : ALLOT_BEST_FIT);
    }
    if (ALLOT_CHECKS == 0 && id == ALLOCATOR_BITMAP) {
        return alone(allot_bitmap_as_allocator(init_bitmap(memory, setup->unit_bytes)), NULL);
    }
    return open_heap(memory);
}

static uint64_t heap_bound(heap_limits limits)
{
    return ALLOT_HEAP_ALIGNED_BOUND(limits.peak_bytes, limits.blocks, limits.smallest,
                                    limits.largest, limits.alignment);
}

EXPORTED const engine_build THIS_BUILD = {open_any, allot_slab_bytes, ALLOT_LIST_HEAP_STATE_BYTES,
                                          heap_bound, ALLOT_HEAP_MIN_BYTES};
