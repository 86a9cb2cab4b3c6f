/// What is needed to open an allocator as a target has it.
#ifndef ALLOT_TOOL_ENGINE_SETUP_H
#define ALLOT_TOOL_ENGINE_SETUP_H

#include <allot/slab.h>

typedef enum allocator_id {
    ALLOCATOR_HEAP,
    ALLOCATOR_SLAB,
    ALLOCATOR_PLANNED,
    ALLOCATOR_HEAP_4,
    ALLOCATOR_BEST_FIT,
    ALLOCATOR_ARENA,
    ALLOCATOR_POOL,
    ALLOCATOR_BITMAP,
} allocator_id;

typedef struct allocator_kind {
    allocator_id id;
    const char *name;         ///< As --allocator takes it.
    const char *container;    ///< Goes before a size: "a heap of".
    const char *realloc_note; ///< A sentence that is true whenever a realloc fails.
    size_t min_bytes;
    size_t max_bytes;
    bool refuses_zero; ///< Zero bytes give NULL, however much is free.
    bool ignores_free;
    bool has_guards; ///< At ALLOT_CHECKS=2.
    bool searches;   ///< A list of free blocks.
} allocator_kind;

/// The build switches that decide where blocks go.
typedef struct engine_target {
    uint32_t alignment; ///< ALLOT_ALIGNMENT.
    uint32_t checks;    ///< ALLOT_CHECKS.
} engine_target;

#define ENGINE_DEFAULT_TARGET ((engine_target){.alignment = 8, .checks = 1})

/// The heap's blocks and a slab's slots are multiples of this.
static inline uint32_t engine_step_bytes(engine_target target)
{
    return target.alignment < 8 ? 8 : target.alignment;
}

/// What guards add to a block, if the allocator has them.
static inline uint32_t engine_guard_bytes(engine_target target)
{
    return target.checks == 2 ? engine_step_bytes(target) + 8 : 0;
}

/// What the heap puts before a block.
#define ENGINE_HEAP_HEADER_BYTES 4U

/// A fixed slab's table.
typedef struct pool_table {
    allot_slab_row rows[ALLOT_SLAB_MAX_ROWS];
    size_t count;
} pool_table;

/// The arguments of ALLOT_HEAP_ALIGNED_BOUND.
typedef struct heap_limits {
    uint64_t peak_bytes;
    uint64_t blocks;
    uint64_t smallest;
    uint64_t largest;
    uint64_t alignment;
} heap_limits;

typedef struct allocator_setup {
    const allocator_kind *kind;
    engine_target target;
    /// Where the memory starts. 0 for where the trace says, or else at a multiple of any alignment.
    uint64_t address;
    const pool_table *pools; ///< For ALLOCATOR_PLANNED.
    uint32_t unit_bytes;     ///< A pool's block or a bitmap's unit.
    uint32_t unit_alignment; ///< Of a pool's blocks.
} allocator_setup;

#endif
