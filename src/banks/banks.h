/// The state of a set of banks.
#ifndef ALLOT_BANKS_STATE_H
#define ALLOT_BANKS_STATE_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/banks.h>

#define BANKS_MAGIC STAMP_MAGIC('A', 'l', 'B', 'k')

enum {
    BANKS_FORMAT_VERSION = 1,
};

typedef struct ram_bank {
    wide_value heap;
    allot_ram ram;
} ram_bank;

struct allot_banks {
    allocator_stamp stamp;
    failure_record failures;
    allot_lock lock;
    uint32_t count; ///< Banks below it never change, so they are read without the lock.
    ram_bank banks[ALLOT_BANKS_MAX];
};

ALLOT_INLINE allot_heap *heap_of_bank(const ram_bank *bank)
{
    return pointer_to(narrow(bank->heap));
}

ALLOT_INLINE uint32_t bank_count(allot_banks *banks)
{
    const allot_lock_key key = allot_lock_enter(&banks->lock);
    const uint32_t count = banks->count;
    allot_lock_leave(&banks->lock, key);
    return count;
}

/// Serves a request that has no wish, such as malloc's. Not for builds with guards.
void *allot_banks_serve_anywhere(allot_banks *banks, size_t alignment, size_t bytes);

/// Counts and reports a request that no bank could serve. Returns NULL.
void *allot_banks_refuse(allot_banks *banks, size_t alignment, size_t bytes);

#endif
