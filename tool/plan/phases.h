/// Finds the phases of a trace that suit an arena: many blocks are allocated, and then freed
/// together.
#ifndef ALLOT_TOOL_PLAN_PHASES_H
#define ALLOT_TOOL_PLAN_PHASES_H

#include "engine/setup.h"
#include "trace/trace.h"

/// A phase ends in a run of frees, of at least this many of its blocks. Of all that is allocated
/// from its first block on, at least three quarters are its blocks.
#define PHASE_LEAST_BLOCKS 24U

typedef struct arena_phase {
    size_t first_event;  ///< The alloc of its first block.
    size_t last_event;   ///< The last of the run of frees.
    size_t blocks;       ///< A realloc counts as another, as an arena may have to copy.
    uint64_t bytes;      ///< What they would take of an arena, if none grew in place.
    size_t other_blocks; ///< Allocated meanwhile, but live beyond it.
} arena_phase;

typedef struct phase_summary {
    size_t count;
    size_t blocks;       ///< Of them all. A block belongs to one phase at most.
    size_t requests;     ///< Of the whole trace.
    arena_phase largest; ///< By bytes.
} phase_summary;

/// Time: linear in the events.
phase_summary phases_find(const trace_log *trace, engine_target target);

#endif
