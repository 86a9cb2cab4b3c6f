/// What `allot inspect` finds in a dump, as plain data for the text, JSON and HTML writers.
#ifndef ALLOT_TOOL_DUMP_FINDINGS_H
#define ALLOT_TOOL_DUMP_FINDINGS_H

#include "dump/memory.h"
#include "elf/source.h"

#include <allot/inspect.h>

/// From best to worst.
typedef enum dump_verdict {
    VERDICT_HEALTHY,
    VERDICT_EXHAUSTED,
    VERDICT_FRAGMENTED,
    VERDICT_CORRUPT,
} dump_verdict;

typedef enum found_kind {
    FOUND_HEAP,
    FOUND_BANKS,
    FOUND_ARENA,
    FOUND_POOL,
    FOUND_BITMAP,
    FOUND_SLAB,
    FOUND_CACHE,
    FOUND_LIST_HEAP,
    FOUND_LOCAL, ///< A group of thread-local allocators.
    FOUND_HEAP_4,
    FOUND_HEAP_5,
} found_kind;

typedef enum block_state {
    BLOCK_USED,
    BLOCK_FREE,
    BLOCK_HELD,    ///< Freed, and in the quarantine.
    BLOCK_UNKNOWN, ///< A stretch that damage, or a call in progress, makes unreadable.
} block_state;

typedef struct found_block {
    target_address start; ///< Of its header: see block_address.
    uint32_t bytes;       ///< With the header.
    uint8_t state;        ///< A block_state.
    bool is_host;         ///< Another allocator lies in it, or has blocks in it.
    bool is_unreachable;
} found_block;

/// What the guards keep with a block.
typedef struct block_origin {
    target_address site; ///< A return address, or 0.
    uint32_t requested_bytes;
    uint8_t owner;
    bool is_known; ///< False for a free block, a damaged tag, or a block that Allot took itself.
} block_origin;

/// A block or a static object, as a report names it.
typedef struct named_block {
    target_address address; ///< As the program has it.
    uint64_t bytes;         ///< Usable; 0 if unknown.
    block_origin origin;
    elf_name symbol; ///< Empty unless it is a static object.
} named_block;

typedef enum damage_suspicion {
    SUSPECT_STRAY_WRITE, ///< No culprit is known.
    SUSPECT_OVERRUN,
    SUSPECT_UNDERRUN,
    SUSPECT_WRITE_AFTER_FREE,
} damage_suspicion;

/// Whether a call that was stopped half-way could have left an inconsistency. From least to most.
typedef enum tear_likeness {
    TEAR_NEVER,
    TEAR_POSSIBLE, ///< So could a stray write.
    TEAR_TYPICAL,  ///< The words are such as only the allocator writes.
} tear_likeness;

/// The first inconsistency in an allocator.
typedef struct found_damage {
    const char *what; ///< A phrase, such as "a block's header is overwritten". NULL for none.
    target_address address;
    uint8_t contents[8]; ///< From `address` on.
    tear_likeness tear;
    damage_suspicion suspicion;
    named_block culprit;     ///< Unless the suspicion is a stray write.
    target_address freed_at; ///< The site that freed the culprit, or 0.
} found_damage;

/// Why the dump is thought to have been taken in the middle of a call.
typedef enum mid_call_sign {
    MID_CALL_NO,
    MID_CALL_BY_STATE,
    MID_CALL_BY_LOCK,
    MID_CALL_BY_PC,
} mid_call_sign;

typedef enum shortage_cause {
    SHORTAGE_NONE,
    SHORTAGE_TOO_LITTLE,  ///< All that is free would not do.
    SHORTAGE_TOO_LARGE,   ///< Even the empty allocator could not serve it.
    SHORTAGE_DENIED,      ///< It fits, and a quota or an injected failure may have stopped it.
    SHORTAGE_SCATTERED,   ///< Enough is free, but no hole is large enough.
    SHORTAGE_PASSED_OVER, ///< A hole is large enough, but the search does not look at it.
} shortage_cause;

/// A request that failed, or that the user asks about.
typedef struct found_shortage {
    shortage_cause cause;
    allot_failure request;
    bool is_hypothetical; ///< It is the user's.
    bool fits_now;        ///< Memory has been freed since.
    /// If it is scattered and does not fit now: the fewest blocks whose freeing would serve it are
    /// the `blocker_count` that are not free from `first_blocker` up to `end_blocker`.
    size_t first_blocker;
    size_t end_blocker;
    size_t blocker_count;
    uint64_t merged_bytes; ///< The hole that they would leave, without its header.
} found_shortage;

/// The live blocks of one call site.
typedef struct site_tally {
    target_address site;
    uint64_t blocks;
    uint64_t bytes;
    uint64_t unreachable_blocks;
} site_tally;

/// What the guards keep for an owner.
typedef struct owner_account {
    uint8_t owner;
    uint32_t live_blocks;
    uint32_t live_bytes;
    uint32_t peak_bytes;
    uint32_t quota_bytes; ///< UINT32_MAX for none.
} owner_account;

/// The last fault that the guards reported to the program.
typedef struct reported_fault {
    uint32_t fault; ///< An allot_fault; 0 for none.
    named_block block;
    int32_t offset;
    target_address freed_at;
    target_address found_at;
} reported_fault;

/// Sums over an allocator's blocks.
typedef struct block_census {
    uint64_t used_blocks;
    uint64_t holes;
    uint64_t largest_hole_bytes; ///< Without its header.
    uint64_t held_blocks;
    uint64_t unreachable_blocks;
    uint64_t unreachable_bytes;
} block_census;

typedef struct found_allocator {
    found_kind kind;
    target_address handle;
    address_range state; ///< Its own bookkeeping.
    address_range home;  ///< That, and what it was given in one piece with it.
    elf_name symbol;     ///< The static object that it lies in, if any.
    /// The allocator in whose block it lies, or the banks that it is one of. May be NULL.
    const struct found_allocator *parent;
    const struct found_allocator *banks;
    bool is_stale; ///< A leftover in memory that has been freed or reused. Nothing is judged.

    bool is_unread; ///< A group of locals whose parent is no heap.

    uint32_t version;
    uint32_t unknown_version; ///< Of its own format or its guards', if this tool cannot read it.
    uint32_t alignment;
    uint32_t checks;
    uint32_t pointer_bytes;
    uint32_t header_bytes; ///< From a block's start to what the program is given,
    uint32_t footer_bytes; ///< and from the end of that to the block's.
    uint32_t granule_bytes;

    allot_stats stats;
    bool has_low_water;
    bool may_deny;           ///< Its guards have a quota, or have injected a failure.
    uint32_t findable_bytes; ///< A heap's largest hole that its search looks at; otherwise 0.
    bool has_lost_stamp;     ///< It was known by the rest of its state.
    bool is_locked;          ///< Its own words say that a call is in progress.

    address_range *regions; ///< Where its blocks lie, rising.
    size_t region_count;
    address_range *annexes; ///< Bookkeeping apart from its state, such as the header of a page.
    size_t annex_count;
    found_block *blocks; ///< Rising.
    size_t block_count;
    block_origin *origins; ///< One for each block; NULL without guards.
    block_census census;
    site_tally *sites; ///< By falling bytes, as they were requested.
    size_t site_count;
    owner_account *accounts; ///< Those that were ever used.
    size_t account_count;
    reported_fault last_fault;
    target_address *members; ///< The heaps of a set of banks, or the heap of a slab.
    size_t member_count;
    address_range *missing; ///< Bookkeeping that the dump lacks.
    size_t missing_count;

    dump_verdict verdict;
    found_damage damage; ///< Unless the verdict is corrupt, it is put down to a call in progress.
    mid_call_sign mid_call;
    found_shortage shortage;
} found_allocator;

/// Whether the dump has all the places from which a program can point to a block.
typedef enum root_coverage {
    ROOTS_UNKNOWN, ///< No leak is claimed.
    ROOTS_LACKING, ///< Nor here.
    ROOTS_WITHOUT_REGISTERS,
    ROOTS_COMPLETE,
} root_coverage;

typedef enum program_match {
    PROGRAM_NOT_GIVEN,
    PROGRAM_ACCEPTED,
    PROGRAM_DOUBTED, ///< Its names are used, but may be wrong.
    PROGRAM_REJECTED,
} program_match;

typedef struct dump_findings {
    dump_verdict verdict;
    const found_allocator *subject; ///< The one that gives the verdict; NULL if all are healthy.
    found_allocator *allocators;    ///< By address.
    size_t allocator_count;
    uint64_t dump_bytes;
    root_coverage roots;
    address_range *missing_roots;
    size_t missing_root_count;
    program_match match;
    const char *mismatch;       ///< A phrase, if the program is doubted or rejected.
    const elf_program *program; ///< For elf_place_of_call. NULL unless its names are used.
} dump_findings;

void allocator_release(found_allocator *allocator);
void findings_release(dump_findings *findings);

/// Whether it is FreeRTOS's, and so has no stamp, no check level and no record of failures.
static inline bool is_kernel_heap(const found_allocator *allocator)
{
    return allocator->kind == FOUND_HEAP_4 || allocator->kind == FOUND_HEAP_5;
}

/// Whether the dump has enough of the roots for a block to be called unreachable.
static inline bool can_show_leaks(const dump_findings *findings)
{
    return findings->roots >= ROOTS_WITHOUT_REGISTERS;
}

/// As the program has it.
static inline target_address block_address(const found_allocator *allocator,
                                           const found_block *block)
{
    return block->start + (block->state == BLOCK_UNKNOWN ? 0 : allocator->header_bytes);
}

/// What a program can use of a block of `bytes`.
static inline uint64_t usable_bytes(const found_allocator *allocator, uint64_t bytes)
{
    const uint64_t added = (uint64_t)allocator->header_bytes + allocator->footer_bytes;
    return bytes > added ? bytes - added : 0;
}

named_block name_block(const found_allocator *allocator, const found_block *block);

/// The last block that starts at `address` or below, or NULL.
found_block *block_below(const found_allocator *allocator, target_address address);

/// The block that holds `address`, or NULL.
found_block *block_around(const found_allocator *allocator, target_address address);

/// Of its blocks that are in `state`, with their headers.
uint64_t bytes_in_state(const found_allocator *allocator, block_state state);

/// Whether its used blocks are the program's, rather than stretches of them or nothing.
bool knows_blocks(const found_allocator *allocator);

/// Whether its free blocks are holes that merge, rather than slots or one free end.
bool has_holes(const found_allocator *allocator);

#endif
