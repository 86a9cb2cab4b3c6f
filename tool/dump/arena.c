// Without guards an arena keeps no record of its blocks, so each chunk shows as one used stretch,
// and the newest has a free one too.
#include "dump/guards.h"

#include "arena/shells.h"

static bool is_possible_chunk(const arena_chunk *chunk, uint32_t alignment)
{
    return chunk->capacity <= ALLOT_ARENA_MAX_BYTES && chunk->capacity < chunk->total_bytes &&
           wide_address(chunk->start) < MEMORY_ADDRESS_LIMIT &&
           (chunk->start.low | chunk->capacity) % alignment == 0;
}

static bool is_sound(const dump_reader *reader)
{
    allot_arena arena;
    return READ_STATE(reader, &arena) &&
           is_possible_chunk(&arena.chunk, reader->allocator->alignment) &&
           arena.flags <= (ARENA_IS_FROZEN | ARENA_LIVES_IN_PARENT);
}

/// As arena_room_in, at the target's alignment.
static uint32_t room_in(const arena_place *place, uint32_t alignment)
{
    const uint64_t slot_bytes = ((uint64_t)place->chunk.marks + 1) * ALLOT_ARENA_MARK_BYTES;
    const uint64_t kept = ALLOT_ROUND_UP(slot_bytes, alignment) + place->used;
    return kept < place->chunk.capacity ? place->chunk.capacity - (uint32_t)kept : 0;
}

/// arena_seal_for starts from the header's address. The copy's differs, and its first word makes up
/// for that.
static bool is_sealed(arena_header header, target_address address)
{
    header.previous.chunk.start.low ^= rotate_right((uint32_t)(address ^ (uintptr_t)&header), 15);
    return arena_seal_for(&header) == header.seal;
}

/// Follows the chain of shells and gaps in the `used` bytes of a chunk.
static void add_shells(dump_reader *reader, address_range used)
{
    const uint32_t step = guard_front_bytes(reader->allocator);
    for (target_address at = ALLOT_ROUND_UP(used.start, step);
         at < range_end(used) && reader_may_step(reader, 1);) {
        const uint32_t size_word = memory_word(reader->memory, at + step - sizeof size_word);
        const uint32_t site_word = memory_word(reader->memory, at);
        const bool is_gap = arena_is_gap(site_word, size_word, (uint32_t)(range_end(used) - at));
        const uint64_t bytes = is_gap ? site_word
                                      : ALLOT_ROUND_UP((uint64_t)(size_word ^ GUARD_WORD) + step +
                                                           GUARD_LEAST_BYTES + GUARD_TAG_BYTES,
                                                       step);
        if (bytes - 1 >= range_end(used) - at || bytes % step != 0) {
            reader_note(reader, at, TEAR_POSSIBLE, SUSPECT_UNDERRUN,
                        "a block's size is overwritten");
            reader_add_block(reader, at, range_end(used) - at, BLOCK_UNKNOWN);
            return;
        }
        if (!is_gap) {
            reader_add_block(reader, at, bytes, BLOCK_USED);
        }
        at += bytes;
    }
}

static void add_chunk(dump_reader *reader, const arena_place *place, uint32_t free_bytes)
{
    const target_address start = wide_address(place->chunk.start);
    reader_add_region(reader, (address_range){start, place->chunk.capacity});
    const address_range used = {start, place->used};
    if (reader->allocator->checks != 2 && used.bytes != 0) {
        reader_add_block(reader, start, used.bytes, BLOCK_USED);
    } else if (used.bytes != 0 && reader_requires(reader, used)) {
        add_shells(reader, used);
    }
    if (free_bytes != 0) {
        reader_add_block(reader, start + place->used, free_bytes, BLOCK_FREE);
    }
}

static void read_chunks(dump_reader *reader, arena_place place, uint32_t free_bytes)
{
    found_allocator *allocator = reader->allocator;
    const uint32_t alignment = allocator->alignment;
    const target_address first = ALLOT_ROUND_UP(range_end(allocator->state), alignment);
    add_chunk(reader, &place, free_bytes);
    while (wide_address(place.chunk.start) != first) {
        arena_header header;
        const target_address at =
            wide_address(place.chunk.start) - ALLOT_ROUND_UP(sizeof header, alignment);
        if (!reader_may_step(reader, sizeof header) ||
            !reader_requires(reader, (address_range){at, sizeof header})) {
            return;
        }
        memory_read(reader->memory, at, &header, sizeof header);
        const arena_place *older = &header.previous;
        if (!is_sealed(header, at) || !is_possible_chunk(&older->chunk, alignment) ||
            older->chunk.total_bytes >= place.chunk.total_bytes ||
            older->used > older->chunk.capacity) {
            reader_note(reader, at, is_sealed(header, at) ? TEAR_TYPICAL : TEAR_NEVER,
                        SUSPECT_OVERRUN, "the header of one of the arena's chunks is overwritten");
            return;
        }
        place = *older;
        add_chunk(reader, &place, 0);
    }
    allocator->home.bytes = first + place.chunk.capacity - allocator->handle;
}

static void read_arena(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    allot_arena arena;
    READ_STATE(reader, &arena);
    arena_place here = arena_here(&arena);
    const uint32_t free_bytes = room_in(&here, allocator->alignment);
    if (here.used >= arena.chunk.capacity || arena.marked > here.used ||
        wide_address(arena.end) - arena.room != wide_address(arena.chunk.start) + here.used ||
        arena.room != (arena_is_frozen(&arena) ? 0 : free_bytes)) {
        reader_note(reader, allocator->handle + offsetof(allot_arena, room), TEAR_POSSIBLE,
                    SUSPECT_STRAY_WRITE, "the arena's place in its chunk is overwritten");
        here.used = here.used < arena.chunk.capacity ? here.used : arena.chunk.capacity;
    }
    const uint32_t lowest = arena.lowest_free < free_bytes ? arena.lowest_free : free_bytes;
    allocator->stats =
        stats_from(arena.chunk.total_bytes, arena.chunk.used_before + here.used + free_bytes,
                   &(free_gauge){lowest, free_bytes - lowest}, &arena.failures);
    allocator->has_low_water = true;
    reader->guards_end = allocator->handle;
    read_chunks(reader, here, free_bytes);
    reader_sort(reader);
}

const stamp_format arena_format = {
    .kind = FOUND_ARENA,
    .magic = ARENA_MAGIC,
    .version = ARENA_FORMAT_VERSION,
    .state_bytes = sizeof(allot_arena),
    .lock_offset = offsetof(allot_arena, lock),
    .is_sound = is_sound,
    .read = read_arena,
};
