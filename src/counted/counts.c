// Strong counts, where the inline calls cannot serve.
#include "counted/layout.h"

ALLOT_COLD void allot_counted_refuse(allot_fault fault, const counted_header *header,
                                     const void *pointer)
{
    allot_on_fault(fault, fault == ALLOT_FAULT_COUNT_OVERFLOW ? header->type->counter : NULL,
                   pointer);
}

ALLOT_FUNCTION allot_fault allot_counted_add_strong(counted_header *header)
{
    for (;;) {
        const uintptr_t seen = shared_peek(&header->strong);
        if (!count_is_live(seen)) {
            return ALLOT_FAULT_OVER_RELEASE;
        }
        if (seen >= ALLOT_COUNTED_MAX) {
            return ALLOT_FAULT_COUNT_OVERFLOW;
        }
        if (count_replace(header, &header->strong, seen, seen + 1U)) {
            return ALLOT_FAULT_NONE;
        }
    }
}

/// Returns whether that was the last.
ALLOT_FUNCTION static bool take_strong(const void *object)
{
    counted_header *const header = counted_header_of(object);
    for (;;) {
        const uintptr_t seen = shared_peek(&header->strong);
        if (!count_is_live(seen)) {
            allot_counted_refuse(ALLOT_FAULT_OVER_RELEASE, header, object);
            return false;
        }
        if (count_replace(header, &header->strong, seen, seen == 1 ? COUNT_ENDED : seen - 1U)) {
            return seen == 1;
        }
    }
}

ALLOT_FUNCTION void *allot_retain_slowly(void *object)
{
    if (object == NULL) {
        return NULL;
    }
    const allot_fault fault = allot_counted_add_strong(counted_header_of(object));
    if (fault != ALLOT_FAULT_NONE) {
        allot_counted_refuse(fault, counted_header_of(object), object);
        return NULL;
    }
    return object;
}

ALLOT_FUNCTION void allot_release_slowly(void *object)
{
    if (object != NULL && take_strong(object)) {
        allot_counted_expire(object);
    }
}

ALLOT_FUNCTION void allot_release_later(void *object)
{
    if (object != NULL && take_strong(object)) {
        allot_counted_enqueue(counted_header_of(object));
    }
}

ALLOT_FUNCTION size_t allot_counted_references(const void *object)
{
    if (object == NULL) {
        return 0;
    }
    // Whoever learns that it is alone must also see all that the others wrote.
    const shared_word *const strong = &counted_header_of(object)->strong;
    const uintptr_t seen = ALLOT_HAS_ATOMICS ? shared_load(NULL, strong) : shared_peek(strong);
    return count_is_live(seen) ? seen : 0;
}
