// Hooks that return at once, so that the emulator can follow a refused call to its end.
#include <allot/hooks.h>

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    (void)fault;
    (void)allocator;
    (void)pointer;
}

void allot_on_out_of_memory(const void *allocator, size_t bytes)
{
    (void)allocator;
    (void)bytes;
}
