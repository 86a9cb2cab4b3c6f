#include "dump/stamps.h"

#include "base/array.h"
#include "dump/guards.h"

#include "base/bits.h"

#include <stdlib.h>
#include <string.h>

static const stamp_format *const formats[] = {
    [FOUND_HEAP] = &heap_format,     [FOUND_BANKS] = &banks_format,
    [FOUND_ARENA] = &arena_format,   [FOUND_POOL] = &pool_format,
    [FOUND_BITMAP] = &bitmap_format, [FOUND_SLAB] = &slab_format,
    [FOUND_CACHE] = &cache_format,   [FOUND_LIST_HEAP] = &list_heap_format,
    [FOUND_LOCAL] = &local_format,
};

enum {
    FORMAT_COUNT = sizeof formats / sizeof formats[0],
    MOST_VOTES = 4096,
};

/// Steps through the places of a segment at which a magic number lies.
typedef struct stamp_scan {
    const memory_segment *segment;
    size_t step;
    size_t next;
    size_t offset; ///< Of the stamp.
    allocator_stamp stamp;
    const stamp_format *format;
} stamp_scan;

static bool next_stamp(stamp_scan *scan)
{
    uint32_t magics[FORMAT_COUNT];
    bool starts_magic[UINT8_MAX + 1] = {false};
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        magics[i] = formats[i]->magic;
        starts_magic[magics[i] & UINT8_MAX] = true;
    }
    const memory_segment *segment = scan->segment;
    for (size_t at = scan->next; at + sizeof scan->stamp <= segment->range.bytes;
         at += scan->step) {
        for (size_t i = 0; starts_magic[segment->contents[at]] && i < FORMAT_COUNT; i++) {
            if (memcmp(segment->contents + at, &magics[i], sizeof *magics) == 0) {
                memcpy(&scan->stamp, segment->contents + at, sizeof scan->stamp);
                scan->format = formats[i];
                scan->offset = at;
                scan->next = at + scan->step;
                return true;
            }
        }
    }
    return false;
}

/// Where the stamp says that it is.
static target_address claimed_place(const stamp_scan *scan)
{
    return wide_address(scan->stamp.self) - scan->format->handle_offset;
}

static void describe(const stamp_scan *scan, target_address place, found_allocator *allocator)
{
    const uint32_t format = scan->stamp.format;
    *allocator = (found_allocator){
        .kind = scan->format->kind,
        .handle = place + scan->format->handle_offset,
        .state = {place, scan->format->state_bytes},
        .home = {place, scan->format->state_bytes},
        .version = format & UINT8_MAX,
        .alignment = format >> 8 & UINT8_MAX,
        .checks = format >> 16 & UINT8_MAX,
        .pointer_bytes = format >> 24,
        .granule_bytes = 1,
    };
}

/// Whether some build of Allot could have written the stamp.
static bool is_possible_build(const found_allocator *allocator)
{
    return is_power_of_two(allocator->alignment) && allocator->alignment >= 4 &&
           allocator->alignment <= 64 && allocator->checks <= 2 &&
           (allocator->pointer_bytes == 8 ||
            (allocator->pointer_bytes == 4 && allocator->handle <= UINT32_MAX));
}

static bool has_sound_state(const dump_reader *reader)
{
    const found_allocator *allocator = reader->allocator;
    return is_possible_build(allocator) &&
           allocator->version == formats[allocator->kind]->version &&
           formats[allocator->kind]->is_sound(reader);
}

typedef struct base_vote {
    target_address base;
    uint64_t weight;
} base_vote;

static int compare_votes(const void *a, const void *b)
{
    return ORDER(((const base_vote *)a)->base, ((const base_vote *)b)->base);
}

static target_address winner_of(base_vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, compare_votes);
    const base_vote *best = votes;
    for (size_t i = 1; i < count; i++) {
        votes[i].weight += votes[i].base == votes[i - 1].base ? votes[i - 1].weight : 0;
        best = votes[i].weight > best->weight ? &votes[i] : best;
    }
    return best->base;
}

// A copy of a state votes for the wrong base, and a dump is likelier to start at a round address
// than the copy is to imply one. A damaged state counts only if no sound one does.
bool place_by_stamps(memory_segment *raw)
{
    base_vote *votes = NULL;
    size_t count = 0;
    bool is_placed = false;
    for (stamp_scan scan = {.segment = raw, .step = 1}; count < MOST_VOTES && next_stamp(&scan);) {
        const target_address place = claimed_place(&scan);
        found_allocator allocator;
        describe(&scan, place, &allocator);
        if (place < scan.offset || place >= MEMORY_ADDRESS_LIMIT || place % sizeof(uint32_t) != 0 ||
            !is_possible_build(&allocator)) {
            continue;
        }
        memory_segment placed = {{place - scan.offset, raw->range.bytes}, raw->contents};
        const dump_memory memory = {&placed, 1, raw->range.bytes};
        if (has_sound_state(&(dump_reader){.memory = &memory, .allocator = &allocator})) {
            APPEND(votes, count,
                   (base_vote){placed.range.start, 32 + roundness_of(placed.range.start)});
        } else if (!is_placed) {
            raw->range.start = placed.range.start;
        }
        is_placed = true;
    }
    if (count != 0) {
        raw->range.start = winner_of(votes, count);
    }
    free(votes);
    return is_placed;
}

void find_stamps(const dump_memory *memory, size_t most, dump_findings *findings)
{
    for (size_t i = 0; i < memory->count; i++) {
        stamp_scan scan = {.segment = &memory->segments[i], .step = sizeof(uint32_t)};
        while (findings->allocator_count < most && next_stamp(&scan)) {
            if (claimed_place(&scan) == scan.segment->range.start + scan.offset) {
                found_allocator allocator;
                describe(&scan, claimed_place(&scan), &allocator);
                APPEND(findings->allocators, findings->allocator_count, allocator);
            }
        }
        find_heaps_without_stamps(memory, scan.segment, most, findings);
    }
}

void read_stamped(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    const stamp_format *format = formats[allocator->kind];
    // No format has version 0, so that is damage.
    allocator->unknown_version = allocator->version != format->version ? allocator->version : 0;
    if (allocator->unknown_version != 0 || !reader_requires(reader, allocator->state)) {
        return;
    }
    if (!has_sound_state(reader)) {
        reader_note(reader, allocator->state.start, TEAR_NEVER, SUSPECT_STRAY_WRITE,
                    "the allocator's own state is overwritten");
        return;
    }
    allocator->is_locked =
        format->lock_offset != 0 &&
        memory_word(reader->memory, allocator->state.start + format->lock_offset) != 0;
    if (allocator->has_lost_stamp) {
        reader_note(reader, allocator->state.start, TEAR_NEVER, SUSPECT_OVERRUN,
                    "the start of the allocator's own state is overwritten");
    }
    format->read(reader);
    if (allocator->home.bytes < allocator->state.bytes) {
        allocator->home = allocator->state;
    }
    read_guards(reader);
}
