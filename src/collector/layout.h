/// The collector's memory.
///
/// A chunk is a block of the parent: a `gc_chunk`, then slots of one size. A large object is a
/// chunk with one slot. A slot is a header word and an object, or else a header and the next free
/// slot:
///
///     bits 0-1    colour: 0 in a free slot; the two others swap meanings when a cycle starts
///     bits 2-9    type
///     bits 10-20  while grey, the offset of the chunk's next grey object, or 0
///     bits 21-31  the object's offset in its chunk
///
/// Offsets count 4 bytes. Since grey objects are linked through their headers, and the chunks that
/// have any through theirs, marking needs no memory and never looks at an object twice.
///
/// A cycle keeps all that was reachable when it started and all that is allocated during it. It
/// starts only at a safe point, so whatever the mutator holds in registers afterwards is safe from
/// a step that pre-empts it. The barrier has only to mark each pointer that is overwritten.
#ifndef ALLOT_COLLECTOR_LAYOUT_H
#define ALLOT_COLLECTOR_LAYOUT_H

#include "base/bits.h"
#include "base/exclusion.h"

#include <allot/collector.h>
#include <allot/hooks.h>

enum {
    GC_HEADER_BYTES = 4,
    GC_COLOURS = 3,
    GC_LINK_SHIFT = 10,
    GC_LINK_MASK = 0x7FF,
    GC_OFFSET_SHIFT = 21,
    GC_TIE_TYPE = ALLOT_COLLECTOR_MAX_TYPES,
    GC_LARGE = ALLOT_COLLECTOR_SIZES, ///< The size of all large objects. Its lists stay empty.
    GC_WORD_BYTES = sizeof(void *),
    GC_HAS_CACHES = GC_WORD_BYTES > 4,
    GC_STACK_OBJECTS = GC_HAS_CACHES ? 192 : 1,
    GC_QUEUE_OBJECTS = GC_HAS_CACHES ? 64 : 1,
    GC_UNITS_FOR_A_CHORE = 8,
    /// With caches, these are charged for the lines that they miss.
    GC_UNITS_TO_GIVE_BACK = GC_HAS_CACHES ? 32 : GC_UNITS_FOR_A_CHORE,
    GC_UNITS_FOR_A_CHUNK = GC_HAS_CACHES ? 12 : 2,
    /// What a parent is taken to add to a block.
    GC_PARENT_BYTES = ALLOT_ALIGNMENT + ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARD_BACK_BYTES,
};

/// The largest limit. Four times as much fits in the credit.
#define GC_MOST_BYTES (SIZE_MAX / 8U)

typedef enum gc_phase {
    GC_IDLE,
    GC_SWEEPING,
    // From here on, the barrier is needed.
    GC_REVIVING, ///< Marks what the finalisers that are due will see.
    GC_SIFTING,  ///< Finds the finalisers whose objects are unmarked.
    GC_CLEARING, ///< Clears the weak references whose objects are unmarked.
    GC_MARKING,
} gc_phase;

typedef struct gc_chunk {
    struct gc_chunk *next;
    struct gc_chunk *next_grey;
    struct gc_chunk *next_open; ///< Among those of its size that have `free_slots`.
    struct gc_chunk **link_to_open;
    const void *free_slots;
    size_t slot_bytes;
    uint16_t slots;
    uint16_t used; ///< With the free slots that the mutator has taken.
    /// Its marked objects, and at least 1 for slots that the mutator has had during the cycle. At
    /// 0 all is dead and at `used` all is live, so that the sweep need not look.
    uint16_t marked;
    uint16_t first_grey;
    uint32_t colour; ///< The collector's, once this cycle's sweep has reached it.
} gc_chunk;

#define GC_FIRST_OBJECT                                                                            \
    ((size_t)ALLOT_ROUND_UP(sizeof(gc_chunk) + GC_HEADER_BYTES, ALLOT_COLLECTOR_ALIGNMENT))

/// A weak reference, or a finaliser's registration. Both pointers have 1 added, which hides them
/// from marking, until a finaliser is due.
typedef struct gc_tie {
    uintptr_t next;
    uintptr_t target;
    allot_finaliser *finaliser;
} gc_tie;

/// Marking's place in an object or a scope: some words at `base`, then elements up to `end`.
typedef struct gc_reading {
    uintptr_t base;
    uint32_t pointers;
    uint32_t element_pointers;
    uintptr_t element;
    uintptr_t end;
    size_t element_bytes;
} gc_reading;

/// Of the queue and the stack that lookahead.h describes.
typedef struct gc_cursors {
    size_t added;
    size_t taken;
    size_t depth;
    size_t run; ///< Counts the objects marked, and is halved at each change of chunk.
} gc_cursors;

typedef struct gc_size_class {
    gc_chunk *open;
    size_t free_bytes; ///< In those.
} gc_size_class;

typedef struct gc_state {
    allot_collector front;
    uint8_t phase; ///< A gc_phase.
    bool never_stalls;
    bool keeps_chunks;
    gc_reading reading;
    gc_chunk *grey;
    shared_word is_busy; ///< The mutator is at work on this state, so background steps keep off.

    gc_chunk *chunks;
    gc_chunk *unswept;
    gc_chunk *spent[2]; ///< Empty, and waiting to go back: ordinary chunks, then large objects.
    uintptr_t next_to_sweep; ///< In the first of `unswept`, or 0.

    allot_scope *roots;
    allot_scope *volatile unread_roots;
    allot_scope *volatile *being_read; ///< The cursor whose scope `reading` is in, or NULL.

    gc_tie *due;
    const gc_tie *finalising; ///< The one whose finaliser is running.
    uintptr_t *next_tie;

    const struct allot_collector_debugger *debug;
    size_t room_bytes;   ///< The limit, less the chunks that are not spent.
    size_t margin_bytes; ///< A cycle starts when an allocation leaves less room for its size.
    /// What may be allocated between this cycle and the next. 0 once it has become credit.
    size_t rest_bytes;
    uint32_t step_units;
    uint32_t chunk_bytes;
    size_t limit_bytes;
    size_t bytes_a_step;
    uintptr_t ties[2]; ///< Weak references, then finalisers.
    allot_allocator parent;
    exclusion guard;
    uint32_t sizes_in_use; ///< A bit for each.
    uint32_t cycles;
    uint32_t stalls;
    uint32_t failures;

    gc_size_class sizes[GC_LARGE + 1];
    gc_cursors cursors;
    uintptr_t queue[GC_QUEUE_OBJECTS];
    uintptr_t stack[GC_STACK_OBJECTS];
} gc_state;

/// All the memory of the state.
typedef struct gc_home {
    const void *free_slots[GC_LARGE + 1];
    gc_state state;
} gc_home;

/// The debug mode, which is linked only if it is named.
struct allot_collector_debugger {
    /// In place of a safe point's steps. False after a fault.
    bool (*collect)(gc_state *gc);
    void (*collect_all)(gc_state *gc);
    /// Whether the store may go ahead.
    bool (*note_store)(gc_state *gc, void *place, const void *value);
    void (*check_scope)(gc_state *gc, allot_scope *scope);
};

ALLOT_INLINE void gc_prefetch(uintptr_t address)
{
    if (GC_HAS_CACHES) {
        prefetch_for_writing(pointer_to(address));
    }
}

ALLOT_INLINE gc_state *gc_state_of(allot_collector *collector)
{
    return (gc_state *)collector;
}

ALLOT_INLINE allot_collector_header *gc_header(uintptr_t object)
{
    return pointer_to(object - GC_HEADER_BYTES);
}

ALLOT_INLINE allot_collector_pointer *gc_pointer_at(uintptr_t address)
{
    return pointer_to(address);
}

ALLOT_INLINE gc_chunk *gc_chunk_of(uintptr_t object, uint32_t header)
{
    return pointer_to(object - (uintptr_t)(header >> GC_OFFSET_SHIFT) * 4U);
}

ALLOT_INLINE uintptr_t gc_first_object(const gc_chunk *chunk)
{
    return (uintptr_t)chunk + GC_FIRST_OBJECT;
}

ALLOT_INLINE uintptr_t gc_objects_end(const gc_chunk *chunk)
{
    return gc_first_object(chunk) + chunk->slots * chunk->slot_bytes;
}

ALLOT_INLINE bool gc_is_object(uintptr_t value)
{
    return value != 0 && (value & 1U) == 0;
}

ALLOT_INLINE uint32_t gc_white(const gc_state *gc)
{
    return gc->front.colour ^ GC_COLOURS;
}

ALLOT_INLINE bool gc_is_white(const gc_state *gc, uintptr_t object)
{
    return (ALLOT_COLLECTOR_READ(*gc_header(object)) & gc_white(gc)) != 0;
}

ALLOT_INLINE bool gc_is_large(size_t slot_bytes)
{
    return slot_bytes > ALLOT_COLLECTOR_SMALL_BYTES + GC_HEADER_BYTES;
}

ALLOT_INLINE size_t gc_size_index(size_t slot_bytes)
{
    return slot_bytes / ALLOT_COLLECTOR_ALIGNMENT - 1U;
}

/// The share of the limit that a chunk takes.
size_t allot_gc_chunk_cost(const gc_state *gc, size_t slot_bytes);

ALLOT_INLINE const allot_collector_type *gc_type_of(const gc_state *gc, uint32_t header)
{
    static const allot_collector_type tie = {.pointers = 3};
    const uint32_t type = header >> ALLOT_COLLECTOR_TYPE_SHIFT & 0xFFU;
    return type < GC_TIE_TYPE ? &gc->front.types[type] : &tie;
}

ALLOT_INLINE gc_tie *gc_tie_behind(uintptr_t hidden)
{
    return pointer_to(hidden - 1U);
}

/// Moves the finaliser at `*link` to those that are due.
ALLOT_INLINE void gc_make_due(gc_state *gc, uintptr_t *link)
{
    gc_tie *const tie = gc_tie_behind(*link);
    *link = tie->next;
    tie->target--;
    tie->next = (uintptr_t)gc->due;
    gc->due = tie;
}

/// While sifting, a finaliser that registered anew would find its object still unmarked.
ALLOT_INLINE bool gc_can_finalise(const gc_state *gc)
{
    return gc->due != NULL && gc->finalising == NULL && gc->phase != GC_SIFTING;
}

/// Whether the mutator has a finaliser to run or a chunk to give back.
ALLOT_STEP bool gc_has_chores(const gc_state *gc)
{
    return gc_can_finalise(gc) || gc->spent[true] != NULL ||
           (gc->spent[false] != NULL && !gc->keeps_chunks);
}

/// Keeps the compiler from moving accesses past a change of `is_busy`. Plain C has a port for that.
ALLOT_INLINE void gc_order_accesses(void)
{
#if !ALLOT_PLAIN_C
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
}

/// `units` less `spent`, or 0.
ALLOT_INLINE uint32_t gc_spend(uint32_t units, uint32_t spent)
{
    return units < spent ? 0 : units - spent;
}

/// The mutator's side of the exclusion: it waits out a background step, and then keeps others off
/// without holding a lock. Where a step masks interrupts, none can be under way.
void allot_gc_enter(gc_state *gc);
void allot_gc_leave(gc_state *gc);

// These need the state to themselves. Those with `units` return how many are left, which is 0
// unless they have finished.

/// Makes `value` grey if it is a white object.
void allot_gc_shade(gc_state *gc, uintptr_t value);
uint32_t allot_gc_mark(gc_state *gc, uint32_t units);
uint32_t allot_gc_sift(gc_state *gc, uint32_t units);
uint32_t allot_gc_sweep(gc_state *gc, uint32_t units);
void allot_gc_unlist(gc_state *gc, gc_chunk *chunk);
void allot_gc_start_cycle(gc_state *gc);

/// Finishes any cycle, and runs another, which also frees the slots that the mutator has taken.
void allot_gc_run_cycle(gc_state *gc);

/// Works on the cycle until it has reached `goal`.
void allot_gc_advance(gc_state *gc, uint32_t units, gc_phase goal);

// So do these, which are the mutator's. They leave the state while they call out.

/// Runs one finaliser that is due. False if none can run now.
bool allot_gc_finalise_one(gc_state *gc);

/// Gives one spent chunk back. Returns its cost, or 0 if there is none.
size_t allot_gc_give_back(gc_state *gc);

/// A step that starts no cycle. Returns whether work remains.
bool allot_gc_work(gc_state *gc, uint32_t units);

/// allot_collector_alloc, for any type. It enters the state itself.
void *allot_gc_obtain(gc_state *gc, uint32_t type, size_t bytes);

#endif
