#include "collector/layout.h"
#include "guard/ward.h"

_Static_assert(sizeof(gc_home) + _Alignof(gc_home) - 1U <= ALLOT_COLLECTOR_BYTES,
               "the state fits at any address");

/// No cycle takes more units for each word of the limit, even counting only the words of chunks
/// that slots can fill. docs/collector.md has the sum.
#define MOST_UNITS_A_WORD 3U

ALLOT_APART bool pointers_fit(uint32_t pointers, uint32_t bytes)
{
    return bytes >= 32U * GC_WORD_BYTES || pointers >> bytes / GC_WORD_BYTES == 0;
}

ALLOT_INLINE bool type_is_sound(const allot_collector_type *type)
{
    return pointers_fit(type->pointers, type->bytes) &&
           (type->element_pointers == 0 ||
            (pointers_fit(type->element_pointers, type->element_bytes) &&
             (type->bytes | type->element_bytes) % GC_WORD_BYTES == 0));
}

ALLOT_INLINE uint32_t default_chunk_bytes(size_t limit_bytes)
{
    if (GC_HAS_CACHES && limit_bytes >= (size_t)512 * 1024) {
        return ALLOT_COLLECTOR_MAX_CHUNK_BYTES;
    }
    return limit_bytes < (size_t)64 * 1024 ? ALLOT_COLLECTOR_MIN_CHUNK_BYTES : 1024U;
}

ALLOT_INLINE uint32_t default_step_units(size_t limit_bytes)
{
    const bool outgrows_caches = GC_HAS_CACHES && limit_bytes > (size_t)4 << 20;
    return ALLOT_COLLECTOR_STEP_UNITS / (outgrows_caches ? 8U : 1U);
}

ALLOT_INLINE bool adopt_types(gc_state *gc, const allot_collector_settings *settings)
{
    gc->front.types = settings->types;
    gc->front.type_count = settings->type_count;
    if (settings->types == NULL || settings->type_count > ALLOT_COLLECTOR_MAX_TYPES) {
        return false;
    }
    for (uint32_t i = settings->type_count; i-- > 0;) {
        if (!type_is_sound(&settings->types[i])) {
            return false;
        }
    }
    return true;
}

ALLOT_INLINE bool adopt_pacing(gc_state *gc, const allot_collector_settings *settings)
{
    size_t limit = settings->limit_bytes;
    if (limit == 0) {
        limit = gc->parent.operations->stats(gc->parent.self).free_bytes;
    }
    limit = limit < GC_MOST_BYTES ? limit : GC_MOST_BYTES;
    const size_t reserve =
        settings->reserve_bytes != 0 ? settings->reserve_bytes : limit / (GC_HAS_CACHES ? 12U : 4U);
    const uint32_t chunk =
        settings->chunk_bytes != 0 ? settings->chunk_bytes : default_chunk_bytes(limit);
    const uint32_t units =
        settings->step_units != 0 ? settings->step_units : default_step_units(limit);
    gc->limit_bytes = limit;
    gc->room_bytes = limit;
    gc->margin_bytes = reserve;
    gc->rest_bytes = reserve;
    gc->chunk_bytes = chunk;
    gc->step_units = units;
    if (chunk < ALLOT_COLLECTOR_MIN_CHUNK_BYTES || chunk > ALLOT_COLLECTOR_MAX_CHUNK_BYTES ||
        limit < chunk + GC_PARENT_BYTES || reserve > limit || units > 1U << 24) {
        return false;
    }
    // The default reserve is rounded down, which must not cost a whole unit.
    const size_t units_a_word = (MOST_UNITS_A_WORD * (limit - 16U) + reserve - 1U) / reserve;
    gc->bytes_a_step = (size_t)units * GC_WORD_BYTES / units_a_word;
    return gc->bytes_a_step != 0;
}

/// Whether `parent` is an arena or its like, to which a chunk that went back would be lost.
ALLOT_INLINE bool never_reuses(allot_allocator parent)
{
    guard_ward ward;
    if (ALLOT_GUARDS && ward_numbered(parent, 0, &ward)) {
        return ward.engine->give == NULL;
    }
    return parent.operations->usable_size == NULL;
}

ALLOT_FUNCTION allot_collector *allot_collector_init(void *memory, size_t bytes,
                                                     allot_allocator parent,
                                                     const allot_collector_settings *settings)
{
    if (memory == NULL || bytes < ALLOT_COLLECTOR_BYTES) {
        return NULL;
    }
    gc_home *const home =
        pointer_to((uintptr_t)memory + padding_to((uintptr_t)memory, _Alignof(gc_home)));
    gc_state *const gc = &((gc_home *)ALLOT_MEMSET(home, 0, sizeof *home))->state;
    gc->parent = parent;
    gc->keeps_chunks = never_reuses(parent);
    gc->never_stalls = settings->never_stalls;
    gc->debug = settings->debug;
    gc->front.needs_barrier = settings->debug != NULL;
    gc->front.colour = 1;
    return adopt_types(gc, settings) && adopt_pacing(gc, settings) ? &gc->front : NULL;
}
