/// The two functions through which Allot reports. Define either in your program to replace the
/// default. Both run outside any lock, in the context of the call that failed, and may use Allot.
#ifndef ALLOT_HOOKS_H
#define ALLOT_HOOKS_H

#include <allot/config.h>

#include <stddef.h>

ALLOT_BEGIN_DECLARATIONS

typedef enum allot_fault {
    ALLOT_FAULT_NONE,
    /// The block is free already.
    ALLOT_FAULT_DOUBLE_FREE,
    /// The pointer lies outside the allocator's blocks.
    ALLOT_FAULT_FOREIGN_POINTER,
    /// The pointer lies among the allocator's blocks, at an address where none can start.
    ALLOT_FAULT_MISALIGNED_POINTER,
    /// No header precedes the pointer: it points into a block, or the header was overwritten.
    ALLOT_FAULT_BAD_HEADER,
    /// Bookkeeping that the call needed was overwritten, such as the header of a neighbour.
    ALLOT_FAULT_DAMAGE,
    /// malloc cannot tell where its memory is. `pointer` is a string that says why.
    ALLOT_FAULT_NO_HEAP,
    /// The mark was rewound past, was taken before a reset, or is not this arena's.
    ALLOT_FAULT_STALE_MARK,
    /// The allocator has been frozen.
    ALLOT_FAULT_FROZEN,
    /// With guards: something wrote past the block's end.
    ALLOT_FAULT_OVERRUN,
    /// With guards: something wrote before the block's start.
    ALLOT_FAULT_UNDERRUN,
    /// With guards: something wrote to the block after it was freed.
    ALLOT_FAULT_WRITE_AFTER_FREE,
    /// With guards: an owner's number is not below ALLOT_OWNERS.
    ALLOT_FAULT_UNKNOWN_OWNER,
    /// A counted object was released or retained after its last release.
    ALLOT_FAULT_OVER_RELEASE,
    /// A counted object has ALLOT_COUNTED_MAX references already.
    ALLOT_FAULT_COUNT_OVERFLOW,
    /// The collector has no such type, or the object is too small for it.
    ALLOT_FAULT_BAD_TYPE,
    /// In the collector's debug mode: an object was used after it had been collected.
    ALLOT_FAULT_MISSING_ROOT,
    /// In the collector's debug mode: a pointer was stored without the barrier.
    ALLOT_FAULT_MISSING_BARRIER,
} allot_fault;

/// Told of misuse or damage. The call has been refused and has changed nothing; it returns NULL,
/// 0 or false if this function returns. `allocator` is the address of the allocator's handle, and
/// `pointer` is the one that the call was given or, if it was given none, the damaged block.
///
/// The default stops the program, with a trap instruction or else an endless loop.
void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer);

/// Told of each request that fails for lack of memory, before the call returns NULL. A size that
/// overflows is given as SIZE_MAX.
///
/// The default does nothing.
void allot_on_out_of_memory(const void *allocator, size_t bytes);

ALLOT_END_DECLARATIONS

#endif
