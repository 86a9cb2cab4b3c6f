/// A precise, incremental mark-and-sweep collector on any allocator. Objects never move.
///
/// One context at a time, the mutator, makes these calls and touches the objects. Only
/// allot_collector_background_step may pre-empt it. The mutator keeps two rules:
///
///  1. At a *safe point*, which is any call so marked here, each object that it will use later is
///     reachable from a root or an open scope.
///  2. It changes the pointers in objects, roots and scopes only with ALLOT_COLLECTOR_SET. The
///     newest object and new scopes and roots may be filled directly, until the next safe point.
///
/// A pointer holds NULL, the start of one of this collector's objects, or any odd number.
/// docs/collector.md has the pacing rule and the limits.
#ifndef ALLOT_COLLECTOR_H
#define ALLOT_COLLECTOR_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

#define ALLOT_COLLECTOR_MAX_TYPES 254U
#define ALLOT_COLLECTOR_MIN_CHUNK_BYTES 512U
#define ALLOT_COLLECTOR_MAX_CHUNK_BYTES 8192U

/// The alignment of every object.
#if ALLOT_ALIGNMENT == 4 && UINTPTR_MAX == UINT32_MAX
#define ALLOT_COLLECTOR_ALIGNMENT 4U
#else
#define ALLOT_COLLECTOR_ALIGNMENT 8U
#endif

/// What an object of `bytes` takes, with its header.
#define ALLOT_COLLECTOR_SLOT_BYTES(bytes)                                                          \
    ((((bytes) < sizeof(void *) ? sizeof(void *) : (bytes)) + 3U + ALLOT_COLLECTOR_ALIGNMENT) &    \
     ~(size_t)(ALLOT_COLLECTOR_ALIGNMENT - 1U))

/// The largest object that shares a chunk. Each larger one is a block of the parent.
#define ALLOT_COLLECTOR_SMALL_BYTES (ALLOT_COLLECTOR_SIZES * ALLOT_COLLECTOR_ALIGNMENT - 4U)

/// The units of work in a default step. A unit is about one pointer read or one object swept.
/// On 64-bit machines a limit over 4 MiB has an eighth of this, since its units miss the caches.
#define ALLOT_COLLECTOR_STEP_UNITS (sizeof(void *) > 4 ? 2048U : 21U)

/// The memory that a collector's own state needs, at any address.
#define ALLOT_COLLECTOR_BYTES (sizeof(void *) > 4 ? 3072U : 432U)

/// The bit for a pointer member, which must be aligned and among the first 32 words of its struct.
#define ALLOT_POINTER_AT(type, member)                                                             \
    ((uint32_t)sizeof(char[offsetof(type, member) % sizeof(void *) == 0 &&                         \
                                   offsetof(type, member) < 32U * sizeof(void *)                   \
                               ? 1                                                                 \
                               : -1])                                                              \
     << offsetof(type, member) / sizeof(void *))

/// Where an object's pointers are. It has a fixed part, and then as many elements as fit.
typedef struct allot_collector_type {
    uint32_t bytes;    ///< Of the fixed part: its size, or the offset of its flexible array.
    uint32_t pointers; ///< Bit n is set if word n is a pointer: see ALLOT_POINTER_AT.
    uint32_t element_bytes;
    uint32_t element_pointers; ///< As `pointers`, for each element. 0 if they have none.
} allot_collector_type;

/// A member that is 0 takes its default.
typedef struct allot_collector_settings {
    /// Objects name theirs by index. It must outlive the collector.
    const allot_collector_type *types;
    uint32_t type_count;
    uint32_t step_units; ///< Default: ALLOT_COLLECTOR_STEP_UNITS.
    /// The most to take from the parent, which must be able to give it. Default: all that is free.
    /// It is reduced to SIZE_MAX / 8 if it is more.
    size_t limit_bytes;
    /// The most that is allocated during one cycle. Less leaves more for live objects, and puts
    /// steps closer together. Default: a quarter of the limit, or a twelfth on 64-bit machines.
    size_t reserve_bytes;
    /// ALLOT_COLLECTOR_DEBUG to collect at every safe point and verify both rules.
    const struct allot_collector_debugger *debug;
    /// What small objects are taken from the parent in. Default: 512 bytes, 1 KiB from a limit of
    /// 64 KiB, and on 64-bit machines 8 KiB from 512 KiB.
    uint32_t chunk_bytes;
    /// An allocation that finds no room fails at once, and does not collect everything first.
    bool never_stalls;
} allot_collector_settings;

#define ALLOT_COLLECTOR_DEBUG (allot_collector_debug_mode())
const struct allot_collector_debugger *allot_collector_debug_mode(void);

/// Makes an array of pointers a set of roots. It stays where it is while in use, usually beside the
/// array. Its members are private.
typedef struct allot_scope {
    struct allot_scope *outer;
    void *pointers;
    size_t count;
    uintptr_t seal;
} allot_scope;

typedef struct allot_collector_report {
    size_t limit_bytes;
    size_t chunk_bytes; ///< The part of the limit that holds objects, live or not, and free slots.
    size_t free_slot_bytes;
    uint32_t cycles;   ///< That have ended. These three wrap.
    uint32_t stalls;   ///< Allocations that found no room, and collected everything.
    uint32_t failures; ///< Allocations that failed for lack of memory.
} allot_collector_report;

typedef struct allot_collector allot_collector;

/// An object that refers to another without keeping it. It needs a root like any other.
typedef struct allot_collector_weak allot_collector_weak;

typedef void allot_finaliser(allot_collector *collector, void *object);

#define allot_collector_init ALLOT_LINK_NAME(allot_collector_init)

/// Makes a collector whose state is in `memory`, which may be unaligned and dirty. Returns NULL if
/// that is NULL or under ALLOT_COLLECTOR_BYTES, a type has a pointer outside itself, or a setting
/// is out of range. It takes nothing from `parent` yet.
allot_collector *allot_collector_init(void *memory, size_t bytes, allot_allocator parent,
                                      const allot_collector_settings *settings);

/// Runs the finalisers that are registered, while all objects are still intact, and gives all
/// memory back to the parent. Background steps must have stopped. A safe point, but not for a
/// finaliser.
void allot_collector_close(allot_collector *collector);

/// A zeroed object, or NULL. `bytes` covers the type's fixed part and any elements. A safe point.
///
/// If there is no room, it *stalls*: it does what allot_collector_collect does, and tries again.
///
/// Time:   linear in `bytes`: during a cycle, it pays for them with steps.
/// Faults: BAD_TYPE if `type` is not in the table, or `bytes` is less than its fixed part. In debug
///         mode, MISSING_ROOT and MISSING_BARRIER.
ALLOT_HEADER_INLINE void *allot_collector_alloc(allot_collector *collector, uint32_t type,
                                                size_t bytes);

/// The type with which `object` was allocated.
ALLOT_HEADER_INLINE uint32_t allot_collector_type_of(const void *object);

/// The write barrier: does `place = value` for a pointer in an object, a root or a scope. Each
/// argument is evaluated once.
///
/// Time:   constant.
/// Faults: in debug mode, MISSING_ROOT if either object has been collected, and FOREIGN_POINTER if
///         `place` is no pointer that the collector knows of or `value` is no object.
#define ALLOT_COLLECTOR_SET(collector, place, value)                                               \
    ((void)sizeof((place) == (value)), allot_collector_set(collector, &(place), value))

/// As ALLOT_COLLECTOR_SET, given the pointer's address.
ALLOT_HEADER_INLINE void allot_collector_set(allot_collector *collector, void *place,
                                             const void *value);

/// Makes the `count` pointers at `pointers`, which must be initialised, roots until the scope is
/// closed. Scopes nest.
///
/// Time:   constant.
/// Faults: FOREIGN_POINTER if it is the innermost open one already, as after a return that did not
///         close it. Debug mode finds any that is open twice, at the next store or safe point.
ALLOT_HEADER_INLINE void allot_scope_open(allot_collector *collector, allot_scope *scope,
                                          void *pointers, size_t count);

/// Closes `scope` and any that are open inside it, as before a longjmp. It is no safe point, so a
/// function may return an object that only its scope held.
///
/// Time:   constant, or linear in the pointers if marking has yet to read them.
/// Faults: FOREIGN_POINTER if it is not open. In debug mode, MISSING_BARRIER.
ALLOT_HEADER_INLINE void allot_scope_close(allot_collector *collector, allot_scope *scope);

/// As allot_scope_open and allot_scope_close, for roots that come and go in any order.
///
/// Time:   linear in the sets of roots; to remove, also in the pointers.
/// Faults: FOREIGN_POINTER if `roots` has been added already, or has not been.
void allot_collector_add_roots(allot_collector *collector, allot_scope *roots, void *pointers,
                               size_t count);
void allot_collector_remove_roots(allot_collector *collector, allot_scope *roots);

/// Does `units` of work, or a default step for 0, and starts a cycle if there is nothing else to
/// do. Returns whether work remains. A safe point, so it is only for the mutator.
///
/// Time: linear in `units`, plus that of the finalisers that it runs, one for each 8 units.
bool allot_collector_step(allot_collector *collector, uint32_t units);

/// As allot_collector_step, from a timer, an interrupt or an idle task, at any moment. It only
/// advances a cycle that is under way: it never starts one, runs a finaliser or calls the parent.
/// It does nothing if it has pre-empted a call of the collector. Returns whether to call it again.
///
/// Time: linear in `units`, all in one critical section.
bool allot_collector_background_step(allot_collector *collector, uint32_t units);

/// Frees all that is unreachable, runs the finalisers, and gives empty chunks back. A safe point.
///
/// Time: up to three cycles.
void allot_collector_collect(allot_collector *collector);

/// Has `finaliser` called once, at a safe point after `object` becomes unreachable. All that the
/// object leads to is intact then, and weak references to it are NULL. The finaliser may allocate,
/// make the object reachable again, and register anew. False if memory is out, or an argument is
/// NULL. A safe point, which `object` survives.
bool allot_collector_finalise(allot_collector *collector, void *object, allot_finaliser *finaliser);

/// A weak reference to `object`, or NULL if memory is out. One to NULL or an odd number reads as
/// NULL. A safe point, which `object` survives.
allot_collector_weak *allot_collector_weaken(allot_collector *collector, void *object);

/// The object, or NULL once marking has found it or `weak` unreachable. NULL for NULL. An object
/// that is returned survives the current cycle.
///
/// Time: constant.
void *allot_collector_read_weak(allot_collector *collector, const allot_collector_weak *weak);

/// Time: constant.
allot_collector_report allot_collector_stats(allot_collector *collector);

/// Shows `visit` each object that has not been freed, reachable or not, other than weak references.
/// The visitor must not call the collector.
///
/// Time: linear in the heap.
void allot_collector_walk(allot_collector *collector, allot_visitor *visit, void *context);

// The rest is the inline part of the above, and not for use on its own.

#define ALLOT_COLLECTOR_SIZES 16U
#define ALLOT_COLLECTOR_TYPE_SHIFT 2U

// A background step can see these accesses. On one core their order is enough. Under an operating
// system it may run on another.
#if !ALLOT_PLAIN_C && ALLOT_PORT_NATIVE == ALLOT_PORT_POSIX
#define ALLOT_COLLECTOR_READ(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define ALLOT_COLLECTOR_WRITE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#else
#define ALLOT_COLLECTOR_READ(place) (place)
#define ALLOT_COLLECTOR_WRITE(place, value) ((void)((place) = (value)))
#endif

#if ALLOT_PLAIN_C
typedef const void *volatile allot_collector_pointer;
typedef volatile uint32_t allot_collector_header;
#else
typedef const void *volatile __attribute__((may_alias)) allot_collector_pointer;
typedef volatile uint32_t __attribute__((may_alias)) allot_collector_header;
#endif

/// The start of the state. The lists of free slots lie before it, so that all is within the reach
/// of short instructions.
struct allot_collector {
    ptrdiff_t credit_bytes; ///< What may be allocated before the next step.
    const allot_collector_type *types;
    uint32_t type_count;
    uint32_t colour;
    volatile uint32_t needs_barrier;
    allot_scope *scopes;
    allot_scope *volatile unread_scope; ///< Marking has yet to read this one and those outside it.
};

void *allot_collector_alloc_slowly(allot_collector *collector, uint32_t type, size_t bytes);
void allot_collector_set_slowly(allot_collector *collector, void *place, const void *value);
void allot_scope_close_slowly(allot_collector *collector, allot_scope *scope);
void allot_scope_refuse(allot_collector *collector, allot_scope *scope);

ALLOT_HEADER_INLINE const void **allot_collector_free_slots(allot_collector *collector, size_t size)
{
    return (const void **)(void *)collector - 1 - size;
}

/// Makes an object of a free slot.
ALLOT_HEADER_INLINE void *allot_collector_occupy(const allot_collector *collector, const void *slot,
                                                 uint32_t type, size_t slot_bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): free slots are linked by constant pointers
    void *const object = (void *)(uintptr_t)slot;
    allot_collector_header *const header = (allot_collector_header *)object - 1;
    ALLOT_COLLECTOR_WRITE(*header,
                          *header | type << ALLOT_COLLECTOR_TYPE_SHIFT | collector->colour);
#if ALLOT_PLAIN_C
    for (size_t i = 0; i < slot_bytes - 4U; i++) {
        ((unsigned char *)object)[i] = 0;
    }
    return object;
#else
    return __builtin_memset(object, 0, slot_bytes - 4U);
#endif
}

ALLOT_HEADER_INLINE void *allot_collector_alloc(allot_collector *collector, uint32_t type,
                                                size_t bytes)
{
    if (bytes <= ALLOT_COLLECTOR_SMALL_BYTES &&
        (!ALLOT_CHECKS ||
         (type < collector->type_count && bytes >= collector->types[type].bytes))) {
        const size_t slot_bytes = ALLOT_COLLECTOR_SLOT_BYTES(bytes);
        const void **const list =
            allot_collector_free_slots(collector, slot_bytes / ALLOT_COLLECTOR_ALIGNMENT - 1U);
        const void *const slot = *list;
        const ptrdiff_t credit_bytes = collector->credit_bytes - (ptrdiff_t)slot_bytes;
        if (slot != NULL && credit_bytes >= 0) {
            collector->credit_bytes = credit_bytes;
            *list = *(const allot_collector_pointer *)slot;
            return allot_collector_occupy(collector, slot, type, slot_bytes);
        }
    }
    return allot_collector_alloc_slowly(collector, type, bytes);
}

ALLOT_HEADER_INLINE uint32_t allot_collector_type_of(const void *object)
{
    const allot_collector_header *const header = (const allot_collector_header *)object - 1;
    return ALLOT_COLLECTOR_READ(*header) >> ALLOT_COLLECTOR_TYPE_SHIFT & 0xFFU;
}

ALLOT_HEADER_INLINE void allot_collector_set(allot_collector *collector, void *place,
                                             const void *value)
{
    if (ALLOT_COLLECTOR_READ(collector->needs_barrier) != 0) {
        allot_collector_set_slowly(collector, place, value);
    } else {
        ALLOT_COLLECTOR_WRITE(*(allot_collector_pointer *)place, value);
    }
}

ALLOT_HEADER_INLINE void allot_scope_open(allot_collector *collector, allot_scope *scope,
                                          void *pointers, size_t count)
{
    if (ALLOT_CHECKS && scope == collector->scopes) {
        allot_scope_refuse(collector, scope);
        return;
    }
    scope->outer = collector->scopes;
    scope->pointers = pointers;
    scope->count = count;
    scope->seal = 0;
    collector->scopes = scope;
}

ALLOT_HEADER_INLINE void allot_scope_close(allot_collector *collector, allot_scope *scope)
{
    if (scope == collector->scopes && scope != ALLOT_COLLECTOR_READ(collector->unread_scope)) {
        collector->scopes = scope->outer;
    } else {
        allot_scope_close_slowly(collector, scope);
    }
}

ALLOT_END_DECLARATIONS

#endif
