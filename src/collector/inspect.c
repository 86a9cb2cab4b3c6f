#include "collector/layout.h"

ALLOT_FUNCTION allot_collector_report allot_collector_stats(allot_collector *collector)
{
    gc_state *const gc = gc_state_of(collector);
    allot_gc_enter(gc);
    allot_collector_report report = {
        .limit_bytes = gc->limit_bytes,
        .chunk_bytes = gc->limit_bytes - gc->room_bytes,
        .cycles = gc->cycles,
        .stalls = gc->stalls,
        .failures = gc->failures,
    };
    for (size_t i = 0; i < ALLOT_COLLECTOR_SIZES; i++) {
        report.free_slot_bytes += gc->sizes[i].free_bytes;
    }
    allot_gc_leave(gc);
    return report;
}

ALLOT_FUNCTION static bool walk_chunks(const gc_chunk *chunk, allot_visitor *visit, void *context)
{
    for (; chunk != NULL; chunk = chunk->next) {
        for (uintptr_t object = gc_first_object(chunk); object != gc_objects_end(chunk);
             object += chunk->slot_bytes) {
            const allot_block block = {.address = pointer_to(object),
                                       .usable_bytes = chunk->slot_bytes - GC_HEADER_BYTES,
                                       .total_bytes = chunk->slot_bytes,
                                       .used = true};
            if ((*gc_header(object) & GC_COLOURS) != 0 &&
                allot_collector_type_of(block.address) < GC_TIE_TYPE && !visit(&block, context)) {
                return false;
            }
        }
    }
    return true;
}

ALLOT_FUNCTION void allot_collector_walk(allot_collector *collector, allot_visitor *visit,
                                         void *context)
{
    gc_state *const gc = gc_state_of(collector);
    allot_gc_enter(gc);
    if (walk_chunks(gc->chunks, visit, context)) {
        (void)walk_chunks(gc->unswept, visit, context);
    }
    allot_gc_leave(gc);
}
