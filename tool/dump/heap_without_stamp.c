// An overrun of whatever lies below a heap wipes out its stamp first. The later words of its state
// still agree with each other, and with the end marker, whose value depends on the handle's place.
#include "base/array.h"
#include "dump/stamps.h"

#include "heap/layout.h"

#include <string.h>

static bool is_unstamped_heap(const dump_memory *memory, found_allocator *heap)
{
    heap_state state;
    memory_read(memory, heap->state.start, &state, sizeof state);
    const uint32_t span = state.first_eighths * 8;
    heap->pointer_bytes = state.first_block < span && state.first_block < heap->handle ? 8 : 4;
    return (state.stamp.magic != HEAP_MAGIC || wide_address(state.stamp.self) != heap->handle) &&
           ((memory_word(memory, heap->handle + span) - span) * HEADER_UNMIX | TAG_SLIVER) ==
               TAG_USED_AFTER_FREE &&
           (heap->pointer_bytes == 8 || heap->handle <= UINT32_MAX) &&
           // A copy of a whole heap still names the original.
           (state.stamp.magic != HEAP_MAGIC ||
            wide_address(state.stamp.self) % 8 != HEADER_BYTES) &&
           heap_format.is_sound(&(dump_reader){.memory = memory, .allocator = heap});
}

void find_heaps_without_stamps(const dump_memory *memory, const memory_segment *segment,
                               size_t most, dump_findings *findings)
{
    _Static_assert(offsetof(heap_state, longest_request) - offsetof(heap_state, longest_eighths) ==
                       4,
                   "the two are read together");
    const uint64_t first = (HEADER_BYTES - segment->range.start - sizeof(heap_state)) % 8;
    for (uint64_t at = first;
         at + sizeof(heap_state) <= segment->range.bytes && findings->allocator_count < most;
         at += 8) {
        uint32_t longest[2];
        memcpy(longest, segment->contents + at + offsetof(heap_state, longest_eighths),
               sizeof longest);
        if (longest[0] * 8 != longest[1] + HEADER_BYTES) {
            continue;
        }
        const address_range state = {segment->range.start + at, sizeof(heap_state)};
        // Blocks of any alignment can be read as if it were the least.
        found_allocator heap = {.kind = FOUND_HEAP,
                                .handle = range_end(state),
                                .state = state,
                                .home = state,
                                .version = HEAP_FORMAT_VERSION,
                                .alignment = SLIVER_BYTES,
                                .checks = 1,
                                .has_lost_stamp = true};
        if (is_unstamped_heap(memory, &heap)) {
            APPEND(findings->allocators, findings->allocator_count, heap);
        }
    }
}
