#include "dump/chain.h"
#include "dump/sizes.h"

#include "list/layout.h"

static target_address link_zero_of(const found_allocator *allocator)
{
    return allocator->pointer_bytes == sizeof(node_ref) ? 0 : allocator->handle;
}

static address_range region_of(const found_allocator *allocator, const allot_list_heap *heap)
{
    const target_address first =
        allocator->handle + sizes_for(allocator->alignment).list_state_bytes;
    return (address_range){first, link_zero_of(allocator) + heap->end_marker - first};
}

static bool is_sound(const dump_reader *reader)
{
    const uint32_t alignment = reader->allocator->alignment;
    const aligned_sizes sizes = sizes_for(alignment);
    allot_list_heap heap;
    const bool is_read = READ_STATE(reader, &heap);
    const uint64_t bytes = region_of(reader->allocator, &heap).bytes;
    return is_read && bytes <= ALLOT_LIST_HEAP_MAX_ARRAY_BYTES && bytes % alignment == 0 &&
           heap.total_bytes - (bytes + sizes.list_state_bytes + sizes.list_header_bytes) <
               2ULL * alignment &&
           heap.fit <= ALLOT_BEST_FIT && heap.start.size == 0;
}

static void read_list_heap(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    allot_list_heap heap;
    READ_STATE(reader, &heap);
    const address_range region = region_of(allocator, &heap);
    allocator->header_bytes = sizes_for(allocator->alignment).list_header_bytes;
    allocator->granule_bytes = allocator->alignment;
    allocator->home.bytes = range_end(region) - allocator->handle;
    allocator->stats =
        stats_from(heap.total_bytes, (uint32_t)region.bytes, &heap.gauge, &heap.failures);
    allocator->has_low_water = true;
    reader_add_region(reader, region);
    read_chain(reader,
               &(block_chain){.word_bytes = sizeof(node_ref),
                              .link_zero = link_zero_of(allocator),
                              .head = allocator->handle + offsetof(allot_list_heap, start)});
    reader_check_free_bytes(reader, allocator->handle + offsetof(allot_list_heap, gauge));
}

const stamp_format list_heap_format = {
    .kind = FOUND_LIST_HEAP,
    .magic = LIST_HEAP_MAGIC,
    .version = LIST_HEAP_FORMAT_VERSION,
    .state_bytes = sizeof(allot_list_heap),
    .lock_offset = offsetof(allot_list_heap, lock),
    .is_sound = is_sound,
    .read = read_list_heap,
};
