#include "adapters/preload/system.h"

#include <allot/hooks.h>

#include <stdlib.h>

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    (void)allocator;
    if (fault == ALLOT_FAULT_DOUBLE_FREE) {
        system_say("double free: %p was freed already", pointer);
    } else if (fault == ALLOT_FAULT_FOREIGN_POINTER) {
        system_say("invalid pointer or double free: %p is no live block of malloc's", pointer);
    } else if (fault == ALLOT_FAULT_MISALIGNED_POINTER) {
        system_say("invalid pointer: %p is not the start of a block", pointer);
    } else {
        system_say("heap damaged near %p, by an overrun or a write after free", pointer);
    }
    abort();
}

/// The heap's entry points name it, though only its attempts are used here.
void allot_on_out_of_memory(const void *allocator, size_t bytes)
{
    (void)allocator;
    (void)bytes;
}
