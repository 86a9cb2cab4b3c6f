// Making and destroying objects, and the queue.
//
// C cannot tell a release inside a destructor from one on another thread, so a counter counts the
// calls that are running destructors, and a release starts only if there is none.
#include "counted/layout.h"
#include "guard/ward.h"

/// A drain goes ahead beside this many others. That bounds the stack if destructors drain.
#define MOST_DESTROYERS 16U

/// Guards note `site`, so that a leak is reported where the object was made.
ALLOT_INLINE void *ask_parent(const allot_counter *counter, size_t bytes, allot_site site)
{
    const size_t alignment = ALLOT_ALIGNMENT > sizeof(void *) ? ALLOT_ALIGNMENT : sizeof(void *);
    if (ALLOT_GUARDS) {
        return allot_realloc_at(counter->parent, NULL, 0, alignment, bytes, site);
    }
    return counter->parent.operations->alloc(counter->parent.self, alignment, bytes);
}

// Without a port the parent has no lock of its own, so it is called under the exclusion.

ALLOT_STEP void *counter_borrow(allot_counter *counter, size_t bytes, allot_site site)
{
    if (ALLOT_PORT_LOCKS) {
        return ask_parent(counter, bytes, site);
    }
    const exclusion_key key = exclusion_enter(counter_exclusion(counter));
    void *const block = ask_parent(counter, bytes, site);
    exclusion_leave(counter_exclusion(counter), key);
    return block;
}

ALLOT_STEP void counter_give_back(counted_header *header)
{
    allot_counter *const counter = header->type->counter;
    void *const block = pointer_to((uintptr_t)(header + 1) - ALLOT_COUNTED_HEADER_BYTES);
    shared_poke(&header->weak, COUNT_ENDED);
    if (ALLOT_PORT_LOCKS) {
        allot_free(counter->parent, block);
        return;
    }
    const exclusion_key key = exclusion_enter(counter_exclusion(counter));
    allot_free(counter->parent, block);
    exclusion_leave(counter_exclusion(counter), key);
}

ALLOT_FUNCTION bool allot_counted_take_weak(counted_header *header, uintptr_t share)
{
    for (;;) {
        const uintptr_t seen =
            ALLOT_HAS_ATOMICS ? shared_load(NULL, &header->weak) : shared_peek(&header->weak);
        if (seen == share) { // Nobody else can reach the header.
            counter_give_back(header);
            return true;
        }
        if (seen < share || seen > ALLOT_COUNTED_MAX * WEAK_FOR_REFERENCE + WEAK_FOR_OBJECT) {
            return false;
        }
        if (count_replace(header, &header->weak, seen, seen - share)) {
            return true;
        }
    }
}

ALLOT_INLINE void counter_push(allot_counter *counter, counted_header *header)
{
    header->next = counter->queue;
    counter->queue = header;
    shared_poke(counter_queued(counter), shared_peek(counter_queued(counter)) + 1U);
}

/// Queues `header` unless it is NULL. Then, if fewer than `crowd` calls are destroying objects,
/// destroys up to `budget`. Seeing the queue empty and ceasing to count are one critical section,
/// so an object that is left to another call is not overlooked.
ALLOT_FUNCTION static void work_off(allot_counter *counter, counted_header *header, uint32_t crowd,
                                    size_t budget)
{
    exclusion *const guard = counter_exclusion(counter);
    exclusion_key key = exclusion_enter(guard);
    if (header != NULL) {
        counter_push(counter, header);
    }
    const size_t allowed = counter->destroyers < crowd ? budget : 0;
    counter->destroyers++;
    for (size_t done = 0; done < allowed && counter->queue != NULL; done++) {
        counted_header *const first = counter->queue;
        counter->queue = first->next;
        shared_poke(counter_queued(counter), shared_peek(counter_queued(counter)) - 1U);
        exclusion_leave(guard, key);

        if (first->type->destroy != NULL) {
            first->type->destroy(first + 1);
        }
        (void)allot_counted_take_weak(first, WEAK_FOR_OBJECT);
        key = exclusion_enter(guard);
    }
    counter->destroyers--;
    exclusion_leave(guard, key);
}

ALLOT_FUNCTION void allot_counted_enqueue(counted_header *header)
{
    work_off(header->type->counter, header, 0, 0);
}

ALLOT_FUNCTION void allot_counted_expire(void *object)
{
    counted_header *const header = counted_header_of(object);
    shared_poke(&header->strong, COUNT_ENDED);
    if (header->type->destroy == NULL) {
        (void)allot_counted_take_weak(header, WEAK_FOR_OBJECT);
    } else {
        work_off(header->type->counter, header, 1, ALLOT_COUNTED_BATCH);
    }
}

ALLOT_FUNCTION size_t allot_counter_drain(allot_counter *counter, size_t budget)
{
    work_off(counter, NULL, MOST_DESTROYERS, budget);
    return shared_peek(counter_queued(counter));
}

ALLOT_FUNCTION void allot_counter_init(allot_counter *counter, allot_allocator parent)
{
    *counter = (allot_counter){.parent = parent};
}

ALLOT_FUNCTION void *allot_counted_new(const allot_counted_type *type, size_t bytes)
{
    const allot_site site = GUARD_CALLER;
    allot_counter *const counter = type->counter;
    if (bytes > PTRDIFF_MAX - ALLOT_COUNTED_HEADER_BYTES) {
        allot_on_out_of_memory(counter, bytes);
        return NULL;
    }
    if (ALLOT_UNLIKELY(shared_peek(counter_queued(counter)) != 0)) {
        work_off(counter, NULL, 1, ALLOT_COUNTED_BATCH);
    }
    unsigned char *block = counter_borrow(counter, ALLOT_COUNTED_HEADER_BYTES + bytes, site);
    if (ALLOT_UNLIKELY(block == NULL) && shared_peek(counter_queued(counter)) != 0) {
        (void)allot_counter_drain(counter, SIZE_MAX);
        block = counter_borrow(counter, ALLOT_COUNTED_HEADER_BYTES + bytes, site);
    }
    if (block == NULL) {
        return NULL;
    }
    void *const object = block + ALLOT_COUNTED_HEADER_BYTES;
    *counted_header_of(object) =
        (counted_header){.type = type, .weak = {WEAK_FOR_OBJECT}, .strong = {1}};
    return ALLOT_MEMSET(object, 0, bytes);
}
