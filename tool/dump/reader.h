/// What the readers of the allocators' formats share.
///
/// The library's own code follows addresses, and is built for one alignment and pointer width. So
/// a reader copies structs out of the dump, and gives them to those of the library's functions that
/// only compute. It trusts no word, and pays for every step from an allowance.
#ifndef ALLOT_TOOL_DUMP_READER_H
#define ALLOT_TOOL_DUMP_READER_H

#include "dump/findings.h"

#include "base/record.h"

/// What is left for all of a dump's allocators, so that no dump takes more than linear time.
typedef struct dump_allowance {
    int64_t steps;
    int64_t blocks;
} dump_allowance;

typedef struct dump_reader {
    const dump_memory *memory;
    found_allocator *allocator;
    dump_allowance *allowance;
    /// Where the guards' state would end, if the allocator is of a kind that has one; otherwise 0.
    target_address guards_end;
    uint32_t inconsistencies;
    bool has_typical_tear;
} dump_reader;

/// How to read one kind of Allot's allocators.
typedef struct stamp_format {
    found_kind kind;
    uint32_t magic;
    uint32_t version;
    uint32_t state_bytes;
    uint32_t handle_offset; ///< From the stamp.
    uint32_t lock_offset;   ///< Likewise; 0 if it has no lock.
    /// Whether the state agrees with itself. It takes constant time, and looks nowhere else.
    bool (*is_sound)(const dump_reader *reader);
    /// Reads the statistics and the blocks of an allocator whose state is sound.
    void (*read)(dump_reader *reader);
} stamp_format;

extern const stamp_format arena_format, banks_format, bitmap_format, cache_format, heap_format,
    list_heap_format, local_format, pool_format, slab_format;

static inline target_address wide_address(wide_value value)
{
    return (target_address)value.high << 32 | value.low;
}

static inline bool reader_may_step(const dump_reader *reader, uint64_t steps)
{
    reader->allowance->steps -= (int64_t)steps;
    return reader->allowance->steps >= 0 && reader->allowance->blocks >= 0;
}

/// Copies the allocator's state, which starts with its stamp.
#define READ_STATE(reader, object)                                                                 \
    memory_read((reader)->memory, (reader)->allocator->state.start, object, sizeof *(object))

/// Whether the dump holds `range`. If not, notes what is missing.
bool reader_requires(const dump_reader *reader, address_range range);

void reader_add_region(const dump_reader *reader, address_range range);

void reader_add_annex(const dump_reader *reader, address_range range);

/// Puts the regions and the blocks in order, for a reader that does not add them so.
void reader_sort(const dump_reader *reader);

/// False once the allowance is spent.
bool reader_add_block(const dump_reader *reader, target_address start, uint64_t bytes,
                      block_state state);

/// Notes an inconsistency. The allocator keeps the first of those least like a call in progress.
void reader_note(dump_reader *reader, target_address address, tear_likeness tear,
                 damage_suspicion suspicion, const char *what);

/// Whether any inconsistency so far is certain to be damage.
bool reader_met_damage(const dump_reader *reader);

/// Compares the allocator's count of free bytes with its free blocks, if all could be read.
void reader_check_free_bytes(dump_reader *reader, target_address count_address);

/// Weighs the inconsistencies together, after the last.
void reader_finish(const dump_reader *reader);

#endif
