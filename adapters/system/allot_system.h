/// The program's one default heap, which malloc and pvPortMalloc share. It opens itself at the
/// first call, in the memory that the adapters offer, and always has a lock.
///
/// These are the adapters' calls without errno, FreeRTOS's hooks or its tracing. Each is as the
/// allot_heap function of the same name, and takes blocks of any bank.
///
/// If ALLOT_PLAN_HEADER names a header from `allot plan`, its pools stand in front of the heap, in
/// a static array of their own, and the calls are as allot_slab's.
#ifndef ALLOT_SYSTEM_H
#define ALLOT_SYSTEM_H

#include <allot/allocator.h>
#include <allot/banks.h>
#include <allot/heap.h>
#include <allot/slab.h>

#include <stddef.h>

ALLOT_BEGIN_DECLARATIONS

/// The heap beneath, for any allot_heap call. NULL if there is no usable memory.
allot_heap *allot_system_heap(void);

void *allot_system_alloc(size_t bytes);
void *allot_system_aligned_alloc(size_t alignment, size_t bytes);
void *allot_system_realloc(void *block, size_t bytes);
void *allot_system_aligned_realloc(void *block, size_t alignment, size_t bytes);
void allot_system_free(void *block);
size_t allot_system_usable_size(const void *block);

/// Over all banks. All zero if there is no usable memory.
allot_stats allot_system_stats(void);

/// Gives the heap a further region, or its first.
allot_region_status allot_system_add_region(void *memory, size_t bytes);

/// Adds memory of another kind. The heap itself is the first bank, with ALLOT_SYSTEM_RAM. A heap
/// with planned pools has no banks: this gives TOO_MANY, and allot_system_alloc_from gives NULL.
allot_region_status allot_system_add_bank(void *memory, size_t bytes, allot_ram ram);

/// As allot_banks_alloc. The block is freed like any other.
void *allot_system_alloc_from(allot_wish wish, size_t bytes);

/// The banks, once one has been added; NULL before.
allot_banks *allot_system_banks(void);

/// The planned pools, for their usage. NULL if there is no plan, or no usable memory.
allot_slab *allot_system_pools(void);

allot_allocator allot_system_as_allocator(void);

ALLOT_END_DECLARATIONS

#endif
