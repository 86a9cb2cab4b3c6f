// A set of banks has no blocks of its own: its heaps are found by their stamps.
#include "base/array.h"
#include "dump/reader.h"

#include "banks/banks.h"

static bool is_sound(const dump_reader *reader)
{
    allot_banks banks;
    return READ_STATE(reader, &banks) && banks.count <= ALLOT_BANKS_MAX;
}

static void read_banks(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    allot_banks banks;
    READ_STATE(reader, &banks);
    allocator->stats = stats_from(0, 0, &(free_gauge){0}, &banks.failures);
    for (uint32_t i = 0; i < banks.count; i++) {
        APPEND(allocator->members, allocator->member_count, wide_address(banks.banks[i].heap));
    }
}

const stamp_format banks_format = {
    .kind = FOUND_BANKS,
    .magic = BANKS_MAGIC,
    .version = BANKS_FORMAT_VERSION,
    .state_bytes = sizeof(allot_banks),
    .lock_offset = offsetof(allot_banks, lock),
    .is_sound = is_sound,
    .read = read_banks,
};
