/// What serves the system heap's calls.
#ifndef ALLOT_SYSTEM_VIEW_H
#define ALLOT_SYSTEM_VIEW_H

#include "adapters/system/allot_system.h"
#include "base/compiler.h"

typedef struct system_view {
    allot_heap *heap; ///< NULL if there is no usable memory.
    /// The banks, the planned pools or, with guards, the heap. Otherwise `self` is NULL. Calls go
    /// through it, so that a program links only the kind that it has.
    allot_allocator front;
    allot_banks *banks;
} system_view;

/// Opens the heap if that has not been done.
system_view allot_system_view(void);

/// The heap of the bank with this index; NULL past the last.
ALLOT_STEP allot_heap *system_heap_numbered(size_t index)
{
    allot_banks *const banks = allot_system_banks();
    if (banks != NULL) {
        return allot_banks_heap(banks, index);
    }
    return index == 0 ? allot_system_heap() : NULL;
}

ALLOT_INLINE void *refuse_without_memory(size_t bytes)
{
    allot_on_out_of_memory(NULL, bytes);
    return NULL;
}

ALLOT_INLINE void refuse_without_heap(const void *block)
{
    if (block != NULL) {
        allot_on_fault(ALLOT_FAULT_FOREIGN_POINTER, NULL, block);
    }
}

#endif
