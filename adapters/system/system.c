// Opening the system heap, and giving it more memory.
#include "adapters/system/provider.h"
#include "adapters/system/short_path.h"
#include "adapters/system/view.h"
#include "banks/guarded.h"
#include "base/lock.h"
#include "heap/attempt.h"

#if !ALLOT_PORT_LOCKS
#error "the default heap is shared by the whole program, so it needs a lock: set ALLOT_PORT"
#endif

// An adapter's settings may place the state.
#ifndef ALLOT_SYSTEM_DATA
#define ALLOT_SYSTEM_DATA
#endif

// They may also make this weak, as its functions are.
#ifndef ALLOT_SYSTEM_LINKAGE
#define ALLOT_SYSTEM_LINKAGE
#endif

ALLOT_SYSTEM_LINKAGE ALLOT_SYSTEM_DATA allot_heap *volatile allot_system_sole_heap;
ALLOT_SYSTEM_LINKAGE ALLOT_SYSTEM_DATA allot_slab *volatile allot_system_sole_slab;

ALLOT_SYSTEM_DATA static struct {
    allot_lock lock;
    bool has_asked_adapters;
    bool serves_libc;
    system_view view;
} default_heap;

#ifdef ALLOT_PLAN_HEADER
#include ALLOT_PLAN_HEADER
#define SYSTEM_HAS_PLAN 1

ALLOT_ALIGNAS(ALLOT_ALIGNMENT)
ALLOT_SYSTEM_DATA static unsigned char planned_memory[ALLOT_SLAB_BYTES(ALLOT_PLAN_TABLE)];
ALLOT_SLAB_ASSERT_TABLE(ALLOT_PLAN_TABLE);

ALLOT_INLINE allot_slab *make_planned_pools(allot_heap *heap)
{
    static const allot_slab_row rows[] = {ALLOT_PLAN_TABLE(ALLOT_SLAB_AS_ROW)};
    return allot_slab_init_fixed(planned_memory, sizeof planned_memory, rows,
                                 sizeof rows / sizeof rows[0], heap);
}
#else
#define SYSTEM_HAS_PLAN 0
#define make_planned_pools(heap) NULL
#endif

/// Begins the heap in `*memory` and clears that, unless there is a heap already. Under the lock,
/// and so are the pools: a planned heap may be too small for a request that comes before they are
/// made.
ALLOT_INLINE void begin_heap_in(allot_memory *memory)
{
    if (default_heap.view.heap == NULL) {
        default_heap.view.heap = allot_heap_init(memory->address, memory->bytes);
        memory->address = default_heap.view.heap != NULL ? NULL : memory->address;
        if (SYSTEM_HAS_PLAN && default_heap.view.heap != NULL) {
            default_heap.view.front =
                allot_slab_as_allocator(make_planned_pools(default_heap.view.heap));
        } else if (ALLOT_GUARDS) {
            default_heap.view.front = allot_heap_as_allocator(default_heap.view.heap);
        }
    }
}

/// Lets calls take the short path, if they can. A critical section of its own orders this after the
/// heap's making.
ALLOT_APART void publish_heap(allot_heap *heap)
{
    const allot_lock_key key = allot_lock_enter(&default_heap.lock);
    if (SYSTEM_HAS_PLAN) {
        allot_system_sole_slab = (allot_slab *)default_heap.view.front.self;
    } else if (default_heap.view.banks == NULL) {
        allot_system_sole_heap = heap;
    }
    allot_lock_leave(&default_heap.lock, key);
}

/// Begins the heap in the memory that the adapters offer. Under the lock.
ALLOT_INLINE void take_adapters_memory(void)
{
    allot_memory offers[2] = {{.address = NULL}, {.address = NULL}};
    allot_memory *const freertos = &offers[0];
    allot_memory *const libc = &offers[1];
    *freertos = allot_freertos_memory();
    *libc = allot_libc_memory();
    default_heap.serves_libc = !libc->is_absent;
    // The state belongs in the kernel's memory, which an MPU may guard, unless a heap begun there
    // would be too small to take the other.
    const bool libc_first = freertos->bytes < ALLOT_SYSTEM_ROOMY_BYTES && libc->address != NULL &&
                            libc->bytes > freertos->bytes;
    allot_memory *const second = libc_first ? freertos : libc;
    begin_heap_in(libc_first ? libc : freertos);
    begin_heap_in(second);
    if (default_heap.view.heap != NULL && second->address != NULL) {
        (void)allot_heap_add_region_unlocked(default_heap.view.heap, second->address,
                                             second->bytes);
    }
}

ALLOT_FUNCTION system_view allot_system_view(void)
{
    for (;;) {
        const allot_lock_key key = allot_lock_enter(&default_heap.lock);
        const bool is_first_use = !default_heap.has_asked_adapters;
        if (is_first_use) {
            default_heap.has_asked_adapters = true;
            take_adapters_memory();
        }
        const system_view view = default_heap.view;
        allot_lock_leave(&default_heap.lock, key);
        if (!is_first_use || view.heap == NULL) {
            return view;
        }
        publish_heap(view.heap);
    }
}

ALLOT_FUNCTION allot_heap *allot_system_heap(void)
{
    return allot_system_view().heap;
}

ALLOT_FUNCTION bool allot_system_forget(void)
{
    const allot_lock_key key = allot_lock_enter(&default_heap.lock);
    const bool forgets = !default_heap.serves_libc;
    if (forgets) {
        allot_system_sole_heap = NULL;
        allot_system_sole_slab = NULL;
        default_heap.has_asked_adapters = false;
        default_heap.view = (system_view){.heap = NULL};
    }
    allot_lock_leave(&default_heap.lock, key);
    return forgets;
}

ALLOT_FUNCTION allot_banks *allot_system_banks(void)
{
    return allot_system_view().banks;
}

ALLOT_FUNCTION allot_slab *allot_system_pools(void)
{
    return SYSTEM_HAS_PLAN ? (allot_slab *)allot_system_view().front.self : NULL;
}

ALLOT_INLINE bool overlaps_a_bank(system_view view, const void *memory, size_t bytes)
{
    allot_heap *heap = NULL;
    for (size_t i = 0; (heap = allot_banks_heap(view.banks, i)) != NULL; i++) {
        if (allot_heap_overlaps(heap, memory, bytes)) {
            return true;
        }
    }
    return false;
}

ALLOT_FUNCTION allot_region_status allot_system_add_region(void *memory, size_t bytes)
{
    const system_view view = allot_system_view();
    if (view.banks != NULL && memory != NULL && overlaps_a_bank(view, memory, bytes)) {
        return ALLOT_REGION_OVERLAPS;
    }
    allot_memory offer = {.address = memory, .bytes = bytes};
    const allot_lock_key key = allot_lock_enter(&default_heap.lock);
    begin_heap_in(&offer);
    allot_heap *const heap = default_heap.view.heap;
    allot_lock_leave(&default_heap.lock, key);
    if (heap == NULL || memory == NULL) {
        return ALLOT_REGION_UNUSABLE;
    }
    if (offer.address != NULL) {
        return allot_heap_add_region(heap, memory, bytes);
    }
    publish_heap(heap);
    return ALLOT_REGION_ADDED;
}

/// The set of banks, made now if there is none. NULL if the heap has no room for it, or has pools.
ALLOT_APART allot_banks *open_banks(void)
{
    const system_view view = allot_system_view();
    if (SYSTEM_HAS_PLAN || view.banks != NULL || view.heap == NULL) {
        return view.banks;
    }
    allot_banks *const made = allot_banks_init(view.heap, ALLOT_SYSTEM_RAM);
    const allot_lock_key key = allot_lock_enter(&default_heap.lock);
    if (default_heap.view.banks == NULL && made != NULL) {
        default_heap.view.banks = made;
        default_heap.view.front = allot_banks_as_allocator(made);
        allot_system_sole_heap = NULL;
    }
    allot_banks *const banks = default_heap.view.banks;
    allot_lock_leave(&default_heap.lock, key);
    if (banks != made) {
        allot_heap_free(view.heap, made); // Another caller was first.
    }
    return banks;
}

ALLOT_FUNCTION allot_region_status allot_system_add_bank(void *memory, size_t bytes, allot_ram ram)
{
    if (SYSTEM_HAS_PLAN) {
        return ALLOT_REGION_TOO_MANY;
    }
    allot_banks *const banks = open_banks();
    return banks != NULL ? allot_banks_add(banks, memory, bytes, ram) : ALLOT_REGION_UNUSABLE;
}

ALLOT_FUNCTION void *allot_system_alloc_from(allot_wish wish, size_t bytes)
{
    allot_banks *const banks = open_banks();
    if (banks == NULL) {
        return refuse_without_memory(bytes);
    }
    return ALLOT_GUARDS ? allot_banks_guarded_request(banks, NULL, wish, ALLOT_ALIGNMENT, bytes,
                                                      ALLOT_CALLER)
                        : allot_banks_alloc(banks, wish, bytes);
}
