// The library itself walks and checks a copy of a bitmap's metadata, which needs only a new stamp.
#include "base/array.h"
#include "dump/reader.h"

#include "bitmap/layout.h"

#include <stdlib.h>

static bool is_sound(const dump_reader *reader)
{
    allot_bitmap bitmap;
    return READ_STATE(reader, &bitmap) && bitmap.shift < 32 &&
           bitmap.units - 1 < ALLOT_BITMAP_MAX_BYTES >> bitmap.shift &&
           bitmap.units << bitmap.shift < bitmap.total_bytes &&
           wide_address(bitmap.first_unit) < MEMORY_ADDRESS_LIMIT &&
           bitmap.word_guides == bitmap_plan_for(bitmap.units).word_guides;
}

/// The copy's first unit is at 0, so a block's address is its offset.
static bool add_run(const allot_block *block, void *context)
{
    const dump_reader *reader = context;
    const address_range units = reader->allocator->regions[0];
    const uint64_t offset = (uintptr_t)block->address;
    const uint64_t rest = units.bytes - offset;
    return reader_add_block(reader, units.start + offset,
                            block->total_bytes < rest ? block->total_bytes : rest,
                            block->used ? BLOCK_USED : BLOCK_FREE);
}

static void check_metadata(dump_reader *reader, allot_bitmap *bitmap)
{
    const found_allocator *allocator = reader->allocator;
    const bool has_shape = allot_bitmap_walk(bitmap, add_run, reader);
    bitmap->gauge = (free_gauge){0};
    for (size_t i = 0; i < allocator->block_count; i++) {
        gauge_give(&bitmap->gauge,
                   allocator->blocks[i].state == BLOCK_FREE ? allocator->blocks[i].bytes : 0);
    }
    if (!allot_bitmap_check(bitmap)) {
        reader_note(reader, allocator->handle + sizeof *bitmap,
                    has_shape ? TEAR_POSSIBLE : TEAR_NEVER, SUSPECT_STRAY_WRITE,
                    "the bitmap's bits or their guides are overwritten");
    }
    reader_check_free_bytes(reader, allocator->handle + offsetof(allot_bitmap, gauge));
}

static void read_bitmap(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    allot_bitmap state;
    READ_STATE(reader, &state);
    const uint32_t bytes = state.units << state.shift;
    allocator->stats = stats_from(state.total_bytes, bytes, &state.gauge, &state.failures);
    allocator->has_low_water = true;
    allocator->granule_bytes = 1U << state.shift;
    allocator->state.bytes = bitmap_plan_for(state.units).end;
    reader_add_region(reader, (address_range){wide_address(state.first_unit), bytes});
    if (!reader_requires(reader, allocator->state) ||
        !reader_may_step(reader, allocator->state.bytes)) {
        return;
    }
    allot_bitmap *bitmap = array_resize(NULL, allocator->state.bytes, 1);
    memory_read(reader->memory, allocator->handle, bitmap, allocator->state.bytes);
    bitmap->stamp = stamp_for(bitmap, BITMAP_MAGIC, BITMAP_FORMAT_VERSION);
    bitmap->lock = (allot_lock){0};
    bitmap->first_unit = widen(0);
    check_metadata(reader, bitmap);
    free(bitmap);
}

const stamp_format bitmap_format = {
    .kind = FOUND_BITMAP,
    .magic = BITMAP_MAGIC,
    .version = BITMAP_FORMAT_VERSION,
    .state_bytes = sizeof(allot_bitmap),
    .lock_offset = offsetof(allot_bitmap, lock),
    .is_sound = is_sound,
    .read = read_bitmap,
};
