// A weak reference is the address of the header.
#include "counted/layout.h"

ALLOT_FUNCTION allot_counted_weak *allot_counted_weaken(void *object)
{
    if (object == NULL) {
        return NULL;
    }
    counted_header *const header = counted_header_of(object);
    allot_fault fault = ALLOT_FAULT_OVER_RELEASE;
    while (count_is_live(shared_peek(&header->strong))) {
        const uintptr_t seen = shared_peek(&header->weak);
        if (seen >= ALLOT_COUNTED_MAX * WEAK_FOR_REFERENCE) {
            fault = ALLOT_FAULT_COUNT_OVERFLOW;
            break;
        }
        if (count_replace(header, &header->weak, seen, seen + WEAK_FOR_REFERENCE)) {
            return (allot_counted_weak *)header;
        }
    }
    allot_counted_refuse(fault, header, object);
    return NULL;
}

ALLOT_FUNCTION void *allot_counted_upgrade(allot_counted_weak *weak)
{
    if (weak == NULL) {
        return NULL;
    }
    counted_header *const header = (counted_header *)weak;
    const allot_fault fault = allot_counted_add_strong(header);
    if (fault == ALLOT_FAULT_COUNT_OVERFLOW) {
        allot_counted_refuse(fault, header, weak);
    }
    return fault == ALLOT_FAULT_NONE ? header + 1 : NULL;
}

ALLOT_FUNCTION void allot_counted_drop(allot_counted_weak *weak)
{
    counted_header *const header = (counted_header *)weak;
    if (weak != NULL && !allot_counted_take_weak(header, WEAK_FOR_REFERENCE)) {
        allot_counted_refuse(ALLOT_FAULT_OVER_RELEASE, header, weak);
    }
}
