/// With guards: each block is charged to the owner that allot_current_owner named when it was
/// allocated or last resized, and credited to that one whoever frees it. Bytes are as requested.
///
/// A slab and its heap keep one set of accounts, as do the banks of a set. All of this takes
/// constant time.
#ifndef ALLOT_OWNERS_H
#define ALLOT_OWNERS_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>

ALLOT_BEGIN_DECLARATIONS

#if ALLOT_GUARDS

typedef struct allot_account {
    size_t live_blocks;
    size_t live_bytes;
    size_t peak_bytes; ///< Since init, or the last allot_reset_peak.
    size_t quota_bytes;
} allot_account;

// Each of these reports UNKNOWN_OWNER for a number that is not below ALLOT_OWNERS. Then, and for an
// allocator without guards, it returns false or zeros.

allot_account allot_account_of(allot_allocator allocator, allot_owner owner);

/// A request that would take the owner's live bytes above `bytes` then fails as if memory had run
/// out. Blocks that it has already stay, and may shrink.
bool allot_set_quota(allot_allocator allocator, allot_owner owner, size_t bytes);

/// Sets the owner's peak to what it has now.
bool allot_reset_peak(allot_allocator allocator, allot_owner owner);

/// Charges a live block to another owner, such as the task that a message is sent to. False, with
/// nothing changed, if that would pass its quota.
///
/// Faults: as freeing the block.
bool allot_hand_over(allot_allocator allocator, const void *block, allot_owner owner);

#endif

ALLOT_END_DECLARATIONS

#endif
