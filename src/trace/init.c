#include "base/bits.h"
#include "trace/ring.h"

_Static_assert(sizeof(allot_recorder) == ALLOT_RECORDER_BYTES(0), "the header knows the size");

ALLOT_APART void write_facts(allot_recorder *recorder, const allot_recorder_options *options)
{
    allot_word *const body = recorder->facts + CHUNK_BODY;
    allot_word *word = body;
    *word++ = fact_head(FACT_DROPPED, 1);
    *word++ = recorder->dropped;
    *word++ = fact_head(FACT_BUILD, 1);
    *word++ = STAMP_MAGIC(sizeof(void *), ALLOT_ALIGNMENT, ALLOT_CHECKS, 0);
    if (options->clock != NULL) {
        *word++ = fact_head(FACT_CLOCK, 1);
        *word++ = options->ticks_per_second;
    }
    if (options->heap_bytes != 0) {
        *word++ = fact_head(FACT_HEAP, 4);
        *word++ = widen((uintptr_t)options->heap).low;
        *word++ = widen((uintptr_t)options->heap).high;
        *word++ = widen(options->heap_bytes).low;
        *word++ = widen(options->heap_bytes).high;
    }
    recorder->facts[CHUNK_SHAPE] = chunk_shape(CHUNK_OF_FACTS, (uint32_t)(word - body));
}

ALLOT_FUNCTION allot_recorder *allot_recorder_init(void *memory, size_t bytes)
{
    const size_t padding = padding_to((uintptr_t)memory, 4);
    if (memory == NULL || bytes < padding + ALLOT_RECORDER_BYTES(2) ||
        bytes > ALLOT_RECORDER_MAX_BYTES) {
        return NULL;
    }
    allot_recorder *const recorder = pointer_to((uintptr_t)memory + padding);
    const size_t pages = (bytes - padding - RECORDER_FIRST_PAGE) / ALLOT_RECORDER_PAGE_BYTES;
    ALLOT_MEMSET(recorder, 0, sizeof *recorder);
    recorder->oldest = RECORDER_FIRST_PAGE;
    recorder->end = (uint32_t)ALLOT_RECORDER_BYTES(pages);
    open_page(recorder, RECORDER_FIRST_PAGE);
    write_facts(recorder, &(const allot_recorder_options){.write = NULL});
    recorder->stamp = stamp_for(recorder, RECORDER_MAGIC, RECORDER_LAYOUT_VERSION);
    return recorder;
}

ALLOT_FUNCTION void allot_recorder_configure(allot_recorder *recorder,
                                             const allot_recorder_options *options)
{
    const allot_lock_key key = allot_lock_enter(&recorder->lock);
    recorder->write = widen((uintptr_t)options->write);
    recorder->context = widen((uintptr_t)options->context);
    recorder->clock = widen((uintptr_t)options->clock);
    recorder->keep_latest = options->keep_latest ? 1U : 0U;
    // If the old facts are half sent, that chunk fails its checksum, and the new ones follow it.
    write_facts(recorder, options);
    recorder->pages_until_facts = 0;
    allot_lock_leave(&recorder->lock, key);
}

ALLOT_FUNCTION uint32_t allot_recorder_lost(allot_recorder *recorder)
{
    const allot_lock_key key = allot_lock_enter(&recorder->lock);
    const uint32_t dropped = recorder->dropped;
    allot_lock_leave(&recorder->lock, key);
    return dropped;
}
