// A group of thread-local allocators, shown as one: the slots and large blocks of all its chunks.
#include "dump/reader.h"

#include "heap/layout.h"
#include "local/over_heap.h"

/// Unlike the other allocators, these have pointers in their structs. So each field is given by
/// what lies before it: bytes that are the same everywhere, and then a number of pointers.
typedef struct local_field {
    uint32_t bytes;
    uint32_t pointers;
} local_field;

#define LOCAL_FIELD(name, type, member, bytes, pointers)                                           \
    _Static_assert(offsetof(type, member) ==                                                       \
                       ALLOT_ROUND_UP(bytes, sizeof(void *)) + (pointers) * sizeof(void *),        \
                   "src/local/ has changed: so must its format version");                          \
    static const local_field name = {bytes, pointers}

#define GROUP_FIXED_BYTES (offsetof(allot_local_group, class_count) + sizeof(uint32_t))
LOCAL_FIELD(group_local_bytes, allot_local_group, local_bytes, GROUP_FIXED_BYTES, 0);
LOCAL_FIELD(group_locals, allot_local_group, locals, GROUP_FIXED_BYTES, 3);
LOCAL_FIELD(group_lock, allot_local_group, lock, GROUP_FIXED_BYTES, 6);
LOCAL_FIELD(estate_heap, local_estate, heap, GROUP_FIXED_BYTES, 7);
LOCAL_FIELD(estate_grounds, local_estate, grounds, GROUP_FIXED_BYTES, 9);
LOCAL_FIELD(local_next, allot_local, next, sizeof(allocator_stamp), 1);
LOCAL_FIELD(ground_address, local_ground, address, 0, 1);
LOCAL_FIELD(ground_bytes, local_ground, bytes, 0, 2);
LOCAL_FIELD(ground_last_field, local_ground, first_stretch, 0, 3);
LOCAL_FIELD(chunk_first, local_chunk, first, 8, 1);
LOCAL_FIELD(chunk_bytes, local_chunk, bytes, 8, 2);
LOCAL_FIELD(chunk_slots, local_chunk, slot_bytes, 8, 4);
LOCAL_FIELD(books_counts, local_books, vacant_rows, 0, 2);

/// The end of a local_chunk.
typedef struct chunk_shape {
    uint32_t slot_bytes;
    uint16_t slots;
    local_mark large_mark;
} chunk_shape;

static uint64_t offset_of(const dump_reader *reader, local_field field)
{
    const uint64_t width = reader->allocator->pointer_bytes;
    return ALLOT_ROUND_UP(field.bytes, width) + field.pointers * width;
}

static uint64_t field_of(const dump_reader *reader, target_address object, local_field field)
{
    return memory_number(reader->memory, object + offset_of(reader, field),
                         reader->allocator->pointer_bytes);
}

/// The shape's flags are not read, since only 0 and 1 are values of theirs.
static local_shape shape_of(const dump_reader *reader)
{
    local_shape shape = {0};
    memory_read(reader->memory, reader->allocator->handle + offsetof(allot_local_group, shape),
                &shape, offsetof(local_shape, visits_sleepers));
    return shape;
}

static bool is_sound(const dump_reader *reader)
{
    const local_shape shape = shape_of(reader);
    return is_power_of_two(shape.stretch_bytes) && is_power_of_two(shape.fineness) &&
           is_power_of_two(shape.most_slot_alignment) && shape.stretch_bytes >= LOCAL_STEP_BYTES;
}

static void read_chunk(dump_reader *reader, target_address chunk, address_range ground)
{
    const target_address first = field_of(reader, chunk, chunk_first);
    const uint64_t bytes = field_of(reader, chunk, chunk_bytes);
    const uint64_t shape_offset = offset_of(reader, chunk_slots);
    chunk_shape shape;
    memory_read(reader->memory, chunk + shape_offset, &shape, sizeof shape);
    // Over a heap, the greatest alignment of a slot is that of a line.
    const uint64_t header_bytes =
        ALLOT_ROUND_UP(shape_offset + sizeof shape, shape_of(reader).most_slot_alignment);
    const target_address marks = shape.slots == 0
                                     ? chunk + shape_offset + offsetof(chunk_shape, large_mark)
                                     : chunk + header_bytes + offset_of(reader, books_counts) + 8;
    if (memory_word(reader->memory, chunk) != local_seal_of((uintptr_t)chunk) ||
        bytes > range_end(ground) - chunk || first - chunk >= bytes ||
        first < marks + shape.slots ||
        (uint64_t)shape.slots * shape.slot_bytes > chunk + bytes - first ||
        (shape.slots != 0 && shape.slot_bytes == 0)) {
        reader_note(reader, chunk, TEAR_NEVER, SUSPECT_OVERRUN, "a chunk's header is overwritten");
        return;
    }
    reader_add_annex(reader, (address_range){chunk, first - chunk});
    const uint64_t slot_bytes = shape.slots == 0 ? chunk + bytes - first : shape.slot_bytes;
    allot_stats *stats = &reader->allocator->stats;
    stats->total_bytes += bytes;
    for (uint32_t i = 0; i == 0 || i < shape.slots; i++) {
        local_mark mark = 0;
        memory_read(reader->memory, marks + i, &mark, sizeof mark);
        if (mark > LOCAL_MARK_LIVE) {
            reader_note(reader, marks + i, TEAR_NEVER, SUSPECT_STRAY_WRITE,
                        "the mark of a slot is overwritten");
        }
        *(mark == LOCAL_MARK_FREE ? &stats->free_bytes : &stats->used_bytes) += slot_bytes;
        reader_add_block(reader, first + i * slot_bytes, slot_bytes,
                         mark == LOCAL_MARK_FREE ? BLOCK_FREE : BLOCK_USED);
    }
}

static void read_ground(dump_reader *reader, target_address ground)
{
    const uint64_t width = reader->allocator->pointer_bytes;
    const address_range range = {field_of(reader, ground, ground_address),
                                 field_of(reader, ground, ground_bytes)};
    if (range.bytes > ALLOT_HEAP_MAX_BYTES || range.start >= MEMORY_ADDRESS_LIMIT) {
        reader_note(reader, ground, TEAR_NEVER, SUSPECT_OVERRUN, "a map of chunks is overwritten");
        return;
    }
    const address_range map = {ground + offset_of(reader, ground_last_field) + width,
                               (range.bytes / shape_of(reader).stretch_bytes + 3) * width};
    reader_add_region(reader, range);
    reader_add_annex(reader, (address_range){ground, range_end(map) - ground});
    if (!reader_requires(reader, range)) {
        return;
    }
    target_address last = 0;
    for (target_address at = map.start; at < range_end(map) && reader_may_step(reader, 1);
         at += width) {
        const target_address chunk = memory_number(reader->memory, at, width);
        if (chunk > last && range_holds(range, chunk)) {
            read_chunk(reader, chunk, range);
            last = chunk;
        } else if (chunk != 0 && chunk != last) {
            reader_note(reader, at, TEAR_NEVER, SUSPECT_STRAY_WRITE,
                        "a map of chunks is overwritten");
        }
    }
}

static void read_locals(dump_reader *reader)
{
    const target_address group = reader->allocator->handle;
    const uint64_t local_bytes = field_of(reader, group, group_local_bytes);
    size_t count = 0;
    for (target_address local = field_of(reader, group, group_locals);
         local != 0 && reader_requires(reader, (address_range){local, sizeof(allocator_stamp)});
         local = field_of(reader, local, local_next)) {
        if (memory_word(reader->memory, local) != LOCAL_MAGIC || local_bytes > UINT16_MAX * 16U ||
            ++count > UINT16_MAX || !reader_may_step(reader, sizeof(allot_local))) {
            reader_note(reader, local, TEAR_NEVER, SUSPECT_OVERRUN,
                        "a thread's state is overwritten");
            return;
        }
        reader_add_annex(reader, (address_range){local, local_bytes});
    }
}

static void read_group(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    const target_address group = allocator->handle;
    const target_address heap = field_of(reader, group, estate_heap);
    allocator->is_unread = memory_word(reader->memory, heap - sizeof(heap_state)) != HEAP_MAGIC;
    if (allocator->is_unread) {
        return;
    }
    allocator->is_locked = memory_word(reader->memory, group + offset_of(reader, group_lock)) != 0;
    allocator->state.bytes = offset_of(reader, estate_grounds) + allocator->pointer_bytes;
    read_locals(reader);
    target_address ground = field_of(reader, group, estate_grounds);
    for (int i = 0; i < ALLOT_HEAP_MAX_REGIONS && ground != 0; i++) {
        if (reader_requires(reader,
                            (address_range){ground, offset_of(reader, ground_last_field)})) {
            read_ground(reader, ground);
        }
        ground = memory_number(reader->memory, ground, allocator->pointer_bytes);
    }
    allot_stats *stats = &allocator->stats;
    stats->overhead_bytes = stats->total_bytes - stats->used_bytes - stats->free_bytes;
    reader_sort(reader);
}

const stamp_format local_format = {
    .kind = FOUND_LOCAL,
    .magic = LOCAL_GROUP_MAGIC,
    .version = LOCAL_FORMAT_VERSION,
    .state_bytes = GROUP_FIXED_BYTES,
    .is_sound = is_sound,
    .read = read_group,
};
