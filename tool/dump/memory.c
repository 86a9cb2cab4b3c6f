#include "dump/memory.h"

#include "base/array.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void memory_add(dump_memory *memory, address_range range, uint8_t *contents)
{
    memory_segment segment = {.range = range};
    segment.contents = contents;
    APPEND(memory->segments, memory->count, segment);
    memory->bytes += range.bytes;
}

static int compare_segments(const void *a, const void *b)
{
    return ORDER(((const memory_segment *)a)->range.start,
                 ((const memory_segment *)b)->range.start);
}

/// Moves the rising segments from `first` up to `last`, which reach `end` with no gap, into the
/// first.
static bool join(memory_segment *first, memory_segment *last, target_address end, dump_error *error)
{
    first->contents = array_resize(first->contents, end - first->range.start, 1);
    for (memory_segment *next = first + 1; next != last; next++) {
        const uint64_t offset = next->range.start - first->range.start;
        const uint64_t room = first->range.bytes - offset;
        const uint64_t shared = room < next->range.bytes ? room : next->range.bytes;
        if (memcmp(first->contents + offset, next->contents, shared) != 0) {
            return DUMP_FAIL(error, "two parts of the dump overlap from 0x%" PRIx64 ", and differ",
                             next->range.start);
        }
        memcpy(first->contents + offset, next->contents, next->range.bytes);
        first->range.bytes += next->range.bytes - shared;
        free(next->contents);
        next->contents = NULL;
    }
    return true;
}

static void keep_from_first_word(dump_memory *memory, memory_segment segment)
{
    const uint64_t odd = (0 - segment.range.start) % sizeof(uint32_t);
    if (odd >= segment.range.bytes) {
        free(segment.contents);
        return;
    }
    segment.range = (address_range){segment.range.start + odd, segment.range.bytes - odd};
    memmove(segment.contents, segment.contents + odd, segment.range.bytes);
    memory_add(memory, segment.range, segment.contents);
}

bool memory_settle(dump_memory *memory, dump_error *error)
{
    if (memory->count == 0) {
        return true;
    }
    qsort(memory->segments, memory->count, sizeof *memory->segments, compare_segments);
    memory_segment *const limit = memory->segments + memory->count;
    dump_memory settled = {0};
    bool agrees = true;
    for (memory_segment *first = memory->segments, *last = first; agrees && first != limit;
         first = last) {
        target_address end = range_end(first->range);
        for (last++; last != limit && last->range.start <= end; last++) {
            end = range_end(last->range) > end ? range_end(last->range) : end;
        }
        agrees = join(first, last, end, error);
        keep_from_first_word(&settled, *first);
        first->contents = NULL;
    }
    memory_release(memory);
    *memory = settled;
    return agrees;
}

void memory_release(dump_memory *memory)
{
    for (size_t i = 0; i < memory->count; i++) {
        free(memory->segments[i].contents);
    }
    free(memory->segments);
    *memory = (dump_memory){0};
}

const memory_segment *memory_segment_at(const dump_memory *memory, target_address address)
{
    for (size_t low = 0, high = memory->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const memory_segment *segment = &memory->segments[middle];
        if (range_holds(segment->range, address)) {
            return segment;
        }
        if (address < segment->range.start) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return NULL;
}

const uint8_t *memory_at(const dump_memory *memory, target_address address, uint64_t bytes)
{
    const memory_segment *segment = memory_segment_at(memory, address);
    return segment != NULL && bytes <= range_end(segment->range) - address
               ? segment->contents + (address - segment->range.start)
               : NULL;
}

bool memory_read(const dump_memory *memory, target_address address, void *object, size_t bytes)
{
    const uint8_t *contents = memory_at(memory, address, bytes);
    if (contents == NULL) {
        memset(object, 0, bytes);
        return false;
    }
    memcpy(object, contents, bytes);
    return true;
}

uint64_t memory_number(const dump_memory *memory, target_address address, size_t bytes)
{
    // Two copies of a fixed size, which need no call.
    uint32_t word = 0;
    uint64_t number = 0;
    if (bytes == sizeof word) {
        memory_read(memory, address, &word, sizeof word);
        return word;
    }
    memory_read(memory, address, &number, sizeof number);
    return number;
}

address_range memory_lacks(const dump_memory *memory, address_range range)
{
    const memory_segment *first = memory_segment_at(memory, range.start);
    const memory_segment *last = memory_segment_at(memory, range_end(range) - 1);
    const target_address start = first == NULL ? range.start : range_end(first->range);
    const target_address end = last == NULL ? range_end(range) : last->range.start;
    return (address_range){start, end > start ? end - start : 0};
}
