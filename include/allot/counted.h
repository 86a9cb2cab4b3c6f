/// Reference counts on any allocator, with destructors and weak references.
///
/// Tasks, interrupts and cores may share objects. No call recurses, even when a destructor releases
/// other objects: those wait in their counter's queue, which later calls work off a batch at a
/// time. docs/counted.md has the limits.
#ifndef ALLOT_COUNTED_H
#define ALLOT_COUNTED_H

#include <allot/allocator.h>
#include <allot/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// The most references of each kind, strong and weak, that an object can have.
#define ALLOT_COUNTED_MAX ((uintptr_t)1 << 29)

/// The most destructors that a release or a successful allocation runs.
#define ALLOT_COUNTED_BATCH 8U

/// What precedes each object.
#define ALLOT_COUNTED_HEADER_BYTES ((size_t)ALLOT_ROUND_UP(4U * sizeof(void *), ALLOT_ALIGNMENT))

/// The parent and the queue that some types share. Its members are private.
typedef struct allot_counter {
    allot_allocator parent;
    struct allot_counted_header *queue;
    uintptr_t queued;
    uintptr_t lock;
    uint32_t destroyers;
} allot_counter;

/// It must outlive its objects and their weak references.
typedef struct allot_counted_type {
    allot_counter *counter;
    /// Runs once, after the last release and outside any lock. It may allocate, and release other
    /// objects. NULL if there is nothing to do.
    void (*destroy)(void *object);
} allot_counted_type;

/// A reference that does not keep its object from being destroyed.
typedef struct allot_counted_weak allot_counted_weak;

#define allot_counter_init ALLOT_LINK_NAME(allot_counter_init)

/// Prepares `counter`, which must then stay where it is. There is nothing to destroy.
void allot_counter_init(allot_counter *counter, allot_allocator parent);

/// Destroys up to `budget` objects that wait, and returns how many still do.
///
/// Time: that of the destructors, and of a free for each.
size_t allot_counter_drain(allot_counter *counter, size_t budget);

/// A zeroed object with one reference, aligned to ALLOT_ALIGNMENT, or NULL. It first works off a
/// batch of the queue. If the parent refuses, it empties the queue and asks once more.
///
/// Time: the parent's, the zeroing, and at most ALLOT_COUNTED_BATCH destructors unless refused.
void *allot_counted_new(const allot_counted_type *type, size_t bytes);

/// Adds a reference to an object on which the caller holds one, and returns `object`. NULL is
/// ignored.
///
/// Time:   constant for each try of one atomic addition. It tries again if another core or an
///         interrupt comes between.
/// Faults: COUNT_OVERFLOW; OVER_RELEASE if it has no references left. The result is then NULL.
ALLOT_HEADER_INLINE void *allot_retain(void *object);

/// Gives up a reference. NULL is ignored. The last one frees an object without a destructor at
/// once. One with a destructor is destroyed at once too, followed by some that wait, unless a
/// destructor of the same counter is running: then it joins the queue.
///
/// Time:   one atomic subtraction; for the last, at most ALLOT_COUNTED_BATCH destructors and frees.
/// Faults: OVER_RELEASE if it has no references left.
/// Misses: an object whose memory has since been handed out again.
ALLOT_HEADER_INLINE void allot_release(void *object);

/// As allot_release, but the last one only queues the object. It calls neither a destructor nor the
/// parent, so it suits an interrupt handler whatever those do.
///
/// Time: constant for each try of its atomic operations, which repeat as for allot_retain.
void allot_release_later(void *object);

/// The strong references at this moment. 0 for NULL. At 1, with no weak ones, the caller is alone.
size_t allot_counted_references(const void *object);

/// A weak reference to an object on which the caller holds a strong one. NULL for NULL. The
/// object's memory is freed only once each has been dropped.
///
/// Faults: as allot_retain.
allot_counted_weak *allot_counted_weaken(void *object);

/// The object, with a new reference, or NULL once its last release has begun. NULL for NULL.
///
/// Time:   constant, and again whenever another thread changes the count meanwhile.
/// Faults: COUNT_OVERFLOW.
void *allot_counted_upgrade(allot_counted_weak *weak);

/// Gives up a weak reference. NULL is ignored. The last may call the parent's free.
///
/// Faults: OVER_RELEASE if the object has no weak references left.
void allot_counted_drop(allot_counted_weak *weak);

// The rest is the inline part of the above, and not for use on its own.

void *allot_retain_slowly(void *object);
void allot_release_slowly(void *object);
void allot_counted_expire(void *object);

#if !ALLOT_PLAIN_C && defined(__GCC_ATOMIC_POINTER_LOCK_FREE) && __GCC_ATOMIC_POINTER_LOCK_FREE == 2

// The count is the word before the object. A change that proves wrong is undone, and left to the
// slow call, which looks before it writes.

ALLOT_HEADER_INLINE void *allot_retain(void *object)
{
    if (object == NULL) {
        return NULL;
    }
    uintptr_t *const count = (uintptr_t *)object - 1;
    const uintptr_t before = __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    if (__builtin_expect(before - 1U < ALLOT_COUNTED_MAX - 1U, 1)) {
        return object;
    }
    (void)__atomic_fetch_sub(count, 1, __ATOMIC_RELAXED);
    return allot_retain_slowly(object);
}

ALLOT_HEADER_INLINE void allot_release(void *object)
{
    if (object == NULL) {
        return;
    }
    uintptr_t *const count = (uintptr_t *)object - 1;
    const uintptr_t before = __atomic_fetch_sub(count, 1, __ATOMIC_ACQ_REL);
    if (__builtin_expect(before - 2U < ALLOT_COUNTED_MAX, 1)) {
        return;
    }
    if (before == 1) {
        allot_counted_expire(object);
        return;
    }
    (void)__atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
    allot_release_slowly(object);
}

#else

ALLOT_HEADER_INLINE void *allot_retain(void *object)
{
    return allot_retain_slowly(object);
}

ALLOT_HEADER_INLINE void allot_release(void *object)
{
    allot_release_slowly(object);
}

#endif

ALLOT_END_DECLARATIONS

#endif
