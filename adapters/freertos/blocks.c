// Allocating, resizing and freeing.
#include "adapters/freertos/trace.h"
#include "slab/layout.h"

PRIVILEGED_DATA freertos_state allot_freertos_state = {0};
PRIVILEGED_DATA allot_lock allot_freertos_trace_lock = {0};

// A port that wants more than ALLOT_ALIGNMENT gets it call by call. Raising the switch instead
// would change the layout for every caller of allot.h.
#define FREERTOS_OVERALIGNS (portBYTE_ALIGNMENT > ALLOT_ALIGNMENT)

ALLOT_COLD static void *report_failure(size_t bytes)
{
    // heap_5 without its regions, or heap_3 without allot_libc.c: no request can ever succeed.
    const bool heap_has_memory = allot_system_heap() != NULL;
    FREERTOS_REQUIRE(heap_has_memory);
    allot_freertos_state.failed_bytes = bytes;
#if configUSE_MALLOC_FAILED_HOOK == 1
    vApplicationMallocFailedHook();
#endif
    return NULL;
}

/// `alignment` is a power of two.
ALLOT_IN_CALLER void *take_untraced(size_t alignment, size_t bytes)
{
    if (ALLOT_UNLIKELY(bytes == 0)) {
        return NULL;
    }
    if (ALLOT_GUARDS) {
        return alignment > ALLOT_ALIGNMENT ? short_path_aligned_alloc(alignment, bytes)
                                           : short_path_alloc(bytes);
    }
    return alignment > ALLOT_ALIGNMENT ? allot_system_aligned_alloc(alignment, bytes)
                                       : allot_system_alloc(bytes);
}

ALLOT_IN_CALLER void *take_for_task(size_t alignment, size_t bytes)
{
    ask_for_canary();
    void *const block = take_untraced(alignment, bytes);
    trace_allocation(block, bytes);
    return ALLOT_LIKELY(block != NULL) ? block : report_failure(bytes);
}

ALLOT_INLINE void clear_if_asked(void *memory, size_t bytes)
{
    if (FREERTOS_CLEARS) {
        ALLOT_MEMSET(memory, 0, bytes);
    }
}

/// The hook follows the heap's call, which therefore is no tail call. Inlining it saves a frame.
ALLOT_FLATTEN FREERTOS_FUNCTION void *pvPortMalloc(size_t bytes)
{
    return take_for_task(portBYTE_ALIGNMENT, bytes);
}

/// Sets `*usable_bytes`. A bad pointer is reported, so that it is neither cleared nor traced.
ALLOT_INLINE bool is_live(const void *block, size_t *usable_bytes)
{
    *usable_bytes = allot_system_usable_size(block);
#if ALLOT_GUARDS
    allot_label label; // With guards, a block may have no bytes.
    return *usable_bytes != 0 || allot_read_label(allot_system_as_allocator(), block, &label);
#else
    return *usable_bytes != 0;
#endif
}

ALLOT_IN_CALLER void give_back(void *block)
{
    size_t usable_bytes = 0;
    if (!FREERTOS_CLEARS && !ALLOT_FREERTOS_TRACES) {
        long_path_free(block);
    } else if (is_live(block, &usable_bytes)) {
        clear_if_asked(block, usable_bytes);
        free_and_trace(block, usable_bytes);
    }
}

FREERTOS_FUNCTION void vPortFree(void *block)
{
    give_back(block);
}

/// Weak, since applications of kernels before 10.5 often have their own.
ALLOT_WEAK FREERTOS_FUNCTION void *pvPortCalloc(size_t count, size_t bytes)
{
    if (bytes != 0 && count > SIZE_MAX / bytes) {
        return NULL;
    }
    void *const block = ALLOT_GUARDS ? take_for_task(portBYTE_ALIGNMENT, count * bytes)
                                     : pvPortMalloc(count * bytes);
    return block != NULL ? ALLOT_MEMSET(block, 0, count * bytes) : NULL;
}

ALLOT_FUNCTION void *allot_freertos_aligned_alloc(size_t alignment, size_t bytes)
{
    if (!is_power_of_two(alignment)) {
        return NULL;
    }
    const size_t greater = alignment > portBYTE_ALIGNMENT ? alignment : portBYTE_ALIGNMENT;
    return take_for_task(greater, bytes);
}

/// Moves a block by hand, since the heap's own move would leave a copy behind.
ALLOT_IN_CALLER void *move_and_clear(void *block, size_t usable_bytes, size_t bytes)
{
    allot_banks *const banks = allot_system_banks();
    void *const moved = banks != NULL
                            ? allot_banks_aligned_alloc(banks, allot_banks_wish_of(banks, block),
                                                        portBYTE_ALIGNMENT, bytes)
                            : take_untraced(portBYTE_ALIGNMENT, bytes);
    if (moved != NULL) {
        ALLOT_MEMCPY(moved, block, usable_bytes < bytes ? usable_bytes : bytes);
        clear_if_asked(block, usable_bytes);
        long_path_free(block);
    }
    return moved;
}

/// Whether a block that shrinks to `bytes` belongs in another of the planned pools.
ALLOT_INLINE bool changes_pool(size_t usable_bytes, size_t bytes)
{
#ifdef ALLOT_PLAN_HEADER
    const allot_slab *const pools = allot_system_pools();
    return usable_bytes <= slab_state_of(pools)->largest_slot &&
           *slab_route(pools, bytes) != *slab_route(pools, usable_bytes);
#else
    (void)usable_bytes;
    (void)bytes;
    return false;
#endif
}

ALLOT_IN_CALLER void *resize_untraced(void *block, size_t usable_bytes, size_t bytes)
{
    if (ALLOT_GUARDS && !FREERTOS_CLEARS) {
        return SHORT_PATH_GUARDED(block, portBYTE_ALIGNMENT, bytes);
    }
    if (bytes <= usable_bytes) {
        clear_if_asked((char *)block + bytes, usable_bytes - bytes);
        if (ALLOT_GUARDS && ALLOT_GUARD_FILLS) { // The fill clears a block that moves.
            return SHORT_PATH_GUARDED(block, portBYTE_ALIGNMENT, bytes);
        }
        if (FREERTOS_CLEARS && (ALLOT_GUARDS || changes_pool(usable_bytes, bytes))) {
            void *const moved = move_and_clear(block, usable_bytes, bytes != 0 ? bytes : 1U);
            return moved != NULL ? moved : block;
        }
        return allot_system_realloc(block, bytes);
    }
    if (FREERTOS_CLEARS) {
        return move_and_clear(block, usable_bytes, bytes);
    }
    return FREERTOS_OVERALIGNS ? allot_system_aligned_realloc(block, portBYTE_ALIGNMENT, bytes)
                               : allot_system_realloc(block, bytes);
}

/// For settings under which the heap's own realloc is not enough.
ALLOT_IN_CALLER void *resize_with_care(void *block, size_t bytes)
{
    if (block == NULL) {
        block = take_untraced(portBYTE_ALIGNMENT, bytes != 0 ? bytes : 1U);
        trace_allocation(block, bytes);
        return block;
    }
    size_t usable_bytes = 0;
    if (!is_live(block, &usable_bytes)) {
        return NULL;
    }
    // Traced as free first, since another caller may have the address as soon as the block moves.
    trace_release(block, usable_bytes);
    void *const resized = resize_untraced(block, usable_bytes, bytes);
    trace_allocation(resized, bytes);
    if (resized == NULL) {
        trace_allocation(block, usable_bytes);
    }
    return resized;
}

ALLOT_FUNCTION void *allot_freertos_realloc(void *block, size_t bytes)
{
    void *const resized =
        FREERTOS_CLEARS || ALLOT_FREERTOS_TRACES || FREERTOS_OVERALIGNS || ALLOT_GUARDS
            ? resize_with_care(block, bytes)
            : allot_system_realloc(block, bytes);
    return ALLOT_LIKELY(resized != NULL) ? resized : report_failure(bytes);
}

ALLOT_FUNCTION size_t allot_freertos_usable_size(const void *block)
{
    return allot_system_usable_size(block);
}

ALLOT_FUNCTION size_t allot_freertos_failed_bytes(void)
{
    return allot_freertos_state.failed_bytes;
}

#if FREERTOS_LOCKS_INTERRUPTS

#ifdef FREERTOS_COUNTS_INTERRUPT_CALLS
PRIVILEGED_DATA volatile uint32_t allot_freertos_interrupt_calls = 0;
#endif

/// Tells the lock, where it cannot tell by itself. A nested interrupt puts the count back before it
/// returns, so this needs no lock.
ALLOT_INLINE void count_interrupt_calls(int32_t change)
{
#ifdef FREERTOS_COUNTS_INTERRUPT_CALLS
    allot_freertos_interrupt_calls += (uint32_t)change;
#else
    (void)change;
#endif
}

ALLOT_INLINE void begin_interrupt_call(void)
{
    const bool may_trace_here = ALLOT_FREERTOS_TRACE_INTERRUPTS || !ALLOT_FREERTOS_TRACES;
    FREERTOS_REQUIRE(may_trace_here);
    portASSERT_IF_INTERRUPT_PRIORITY_INVALID();
    count_interrupt_calls(1);
}

// The parentheses keep the header's macros of the same names away.
ALLOT_FUNCTION void *(allot_freertos_alloc_from_isr)(size_t bytes)
{
    begin_interrupt_call();
    void *const block = take_untraced(portBYTE_ALIGNMENT, bytes);
    trace_allocation(block, bytes);
    count_interrupt_calls(-1);
    return block;
}

ALLOT_FUNCTION void(allot_freertos_free_from_isr)(void *block)
{
    begin_interrupt_call();
    if (ALLOT_GUARDS) {
        give_back(block);
    } else {
        vPortFree(block);
    }
    count_interrupt_calls(-1);
}

#endif
