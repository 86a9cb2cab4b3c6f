/// The target's memory, as far as a dump holds it. Every read is checked.
#ifndef ALLOT_TOOL_DUMP_MEMORY_H
#define ALLOT_TOOL_DUMP_MEMORY_H

#include "dump/error.h"

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a dump's words are read as they lie");

typedef uint64_t target_address;

/// No memory is accepted from here up, so that adding a size to an address in a dump cannot wrap.
#define MEMORY_ADDRESS_LIMIT ((target_address)1 << 62)

/// How many of its lowest bits are zero, up to 31. A dump is likeliest to start at a round address.
static inline unsigned roundness_of(target_address address)
{
    return (unsigned)__builtin_ctz((uint32_t)address | 1U << 31);
}

typedef struct address_range {
    target_address start;
    uint64_t bytes;
} address_range;

static inline bool range_holds(address_range range, target_address address)
{
    return address - range.start < range.bytes;
}

static inline target_address range_end(address_range range)
{
    return range.start + range.bytes;
}

typedef struct memory_segment {
    address_range range;
    uint8_t *contents;
} memory_segment;

/// Once settled, the segments rise, do not touch, and start at multiples of 4.
typedef struct dump_memory {
    memory_segment *segments;
    size_t count;
    uint64_t bytes;
} dump_memory;

/// Takes over `contents`, which came from malloc.
void memory_add(dump_memory *memory, address_range range, uint8_t *contents);

/// Sorts and joins the segments. Fails if two disagree about an address.
bool memory_settle(dump_memory *memory, dump_error *error);

void memory_release(dump_memory *memory);

/// NULL if none holds `address`.
const memory_segment *memory_segment_at(const dump_memory *memory, target_address address);

/// NULL unless the dump holds all of the `bytes`.
const uint8_t *memory_at(const dump_memory *memory, target_address address, uint64_t bytes);

/// Copies to `object`. If the dump lacks any of it, zeroes it and returns false.
bool memory_read(const dump_memory *memory, target_address address, void *object, size_t bytes);

/// A number of 4 or 8 bytes; 0 if the dump lacks it.
uint64_t memory_number(const dump_memory *memory, target_address address, size_t bytes);

static inline uint32_t memory_word(const dump_memory *memory, target_address address)
{
    return (uint32_t)memory_number(memory, address, sizeof(uint32_t));
}

/// The part of `range` from the first byte that the dump lacks to the last. Empty if it lacks none.
address_range memory_lacks(const dump_memory *memory, address_range range);

#endif
