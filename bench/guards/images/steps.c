// A step of the check, with few enough arguments for the meter.
#include <allot/check.h>
#include <allot/heap.h>

allot_check_status bench_check_step(allot_heap *heap, allot_check_cursor *cursor, size_t budget);

allot_check_status bench_check_step(allot_heap *heap, allot_check_cursor *cursor, size_t budget)
{
    return allot_check_step(allot_heap_as_allocator(heap), cursor, budget);
}
