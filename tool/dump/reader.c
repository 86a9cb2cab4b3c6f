#include "dump/reader.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    /// A call touches three blocks in a row, and their neighbours on lists.
    MOST_INCONSISTENCIES_OF_A_CALL = 8
};

bool reader_requires(const dump_reader *reader, address_range range)
{
    if (range.bytes == 0 || memory_at(reader->memory, range.start, range.bytes) != NULL) {
        return true;
    }
    found_allocator *allocator = reader->allocator;
    APPEND(allocator->missing, allocator->missing_count, memory_lacks(reader->memory, range));
    return false;
}

void reader_add_region(const dump_reader *reader, address_range range)
{
    APPEND(reader->allocator->regions, reader->allocator->region_count, range);
}

void reader_add_annex(const dump_reader *reader, address_range range)
{
    APPEND(reader->allocator->annexes, reader->allocator->annex_count, range);
}

/// For regions and blocks, which both begin with an address.
static int compare_starts(const void *a, const void *b)
{
    return ORDER(*(const target_address *)a, *(const target_address *)b);
}

void reader_sort(const dump_reader *reader)
{
    const found_allocator *allocator = reader->allocator;
    if (allocator->block_count != 0) {
        qsort(allocator->regions, allocator->region_count, sizeof *allocator->regions,
              compare_starts);
        qsort(allocator->blocks, allocator->block_count, sizeof *allocator->blocks, compare_starts);
    }
}

bool reader_add_block(const dump_reader *reader, target_address start, uint64_t bytes,
                      block_state state)
{
    reader->allowance->blocks--;
    if (!reader_may_step(reader, 1)) {
        return false;
    }
    APPEND(reader->allocator->blocks, reader->allocator->block_count,
           (found_block){.start = start, .bytes = (uint32_t)bytes, .state = (uint8_t)state});
    return true;
}

void reader_note(dump_reader *reader, target_address address, tear_likeness tear,
                 damage_suspicion suspicion, const char *what)
{
    found_damage *damage = &reader->allocator->damage;
    reader->inconsistencies++;
    reader->has_typical_tear |= tear == TEAR_TYPICAL;
    if (damage->what == NULL || tear < damage->tear) {
        *damage =
            (found_damage){.what = what, .address = address, .tear = tear, .suspicion = suspicion};
    }
}

bool reader_met_damage(const dump_reader *reader)
{
    return reader->inconsistencies > MOST_INCONSISTENCIES_OF_A_CALL ||
           (reader->inconsistencies != 0 && reader->allocator->damage.tear == TEAR_NEVER);
}

void reader_check_free_bytes(dump_reader *reader, target_address count_address)
{
    const found_allocator *allocator = reader->allocator;
    uint64_t free_bytes = 0;
    uint64_t largest[] = {[BLOCK_USED] = 0, [BLOCK_FREE] = 0};
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        if (block->state > BLOCK_FREE) {
            return;
        }
        free_bytes += block->state == BLOCK_FREE ? block->bytes : 0;
        largest[block->state] =
            block->bytes > largest[block->state] ? block->bytes : largest[block->state];
    }
    const uint64_t counted = allocator->stats.free_bytes;
    if (counted == free_bytes || allocator->missing_count != 0) {
        return;
    }
    // A call moves the count by one block, before or after it changes that block.
    const uint64_t error = counted > free_bytes ? counted - free_bytes : free_bytes - counted;
    const bool is_one_block = error % allocator->granule_bytes == 0 &&
                              error <= largest[counted > free_bytes ? BLOCK_USED : BLOCK_FREE];
    // Half-way through a change of the gauge's two words, they add up to anything.
    reader_note(reader, count_address, is_one_block ? TEAR_TYPICAL : TEAR_POSSIBLE,
                SUSPECT_STRAY_WRITE, "the count of free bytes disagrees with the blocks");
}

void reader_finish(const dump_reader *reader)
{
    found_damage *damage = &reader->allocator->damage;
    if (reader_met_damage(reader)) {
        damage->tear = TEAR_NEVER;
    } else if (reader->has_typical_tear) {
        damage->tear = TEAR_TYPICAL;
    }
}
