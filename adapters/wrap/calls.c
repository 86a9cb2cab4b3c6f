// Firmware has no thread-local storage to rely on, so the calls in progress are kept in a table. A
// call is nested in one of the same task and interrupt level whose frame lies just above its own.
#include "adapters/wrap/calls.h"

#include "base/bits.h"
#include "base/lock.h"

enum {
    WRAP_SLOTS = 16,
};

/// Never followed unless it lies just above the caller's frame: its task may have been deleted.
typedef struct wrap_slot {
    uintptr_t call; ///< 0 if vacant.
    uintptr_t task;
    uint32_t level;
    uint32_t ticket;
} wrap_slot;

/// Only taking a slot needs the lock. A caller looks for slots of its own, which nobody else
/// changes, and the ticket keeps it from believing another's that is half written.
static struct {
    allot_lock lock;
    uint32_t tickets;
    volatile uint32_t count; ///< Later slots have never been used.
    volatile wrap_slot slots[WRAP_SLOTS];
} wrap_table;

/// FreeRTOS's, on one core.
extern void *volatile pxCurrentTCB __attribute__((weak));

ALLOT_DEFAULT uintptr_t allot_wrap_current_task(void)
{
    return &pxCurrentTCB != NULL ? (uintptr_t)pxCurrentTCB : 0U;
}

/// RISC-V cannot tell a handler from code that has masked interrupts.
#if defined(__riscv) && (ALLOT_PORT == ALLOT_PORT_RISCV || ALLOT_PORT == ALLOT_PORT_SPINLOCK)
#define WRAP_LEVEL_IS_MASK 1
#else
#define WRAP_LEVEL_IS_MASK 0
#endif

ALLOT_INLINE uint32_t interrupt_level(void)
{
    uint32_t level = 0;
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
    __asm__ volatile("mrs %0, ipsr" : "=r"(level));
#elif defined(__ARM_ARCH_PROFILE) && !defined(__aarch64__)
    __asm__ volatile("mrs %0, cpsr" : "=r"(level));
    level &= 0x1FU;
#elif WRAP_LEVEL_IS_MASK
    level = allot_mask_interrupts();
    allot_restore_interrupts(level);
    level &= 8U;
#endif
    return level;
}

ALLOT_INLINE wrap_slot place_of(const void *frame)
{
    return (wrap_slot){(uintptr_t)frame, allot_wrap_current_task(), interrupt_level(), 0};
}

/// The innermost call in progress that lies just above `place`, or NULL.
ALLOT_STEP wrap_call *enclosing_call(const wrap_slot *place, bool at_any_level)
{
    wrap_call *innermost = NULL;
    uintptr_t reach = ALLOT_WRAP_NESTING_BYTES;
    for (uint32_t i = wrap_table.count; i-- != 0;) {
        const volatile wrap_slot *const slot = &wrap_table.slots[i];
        wrap_call *const call = pointer_to(slot->call);
        const uintptr_t distance = (uintptr_t)call - place->call;
        if (ALLOT_UNLIKELY(distance - 1U < reach) && slot->task == place->task &&
            (at_any_level || slot->level == place->level) && call->ticket == slot->ticket) {
            innermost = call;
            reach = distance;
        }
    }
    return innermost;
}

ALLOT_INLINE const wrap_call *outer_of(const wrap_call *call, const wrap_slot *place)
{
    return enclosing_call(place, WRAP_LEVEL_IS_MASK && call->role == WRAP_REENTRANT);
}

/// A full table is one that deleted tasks have filled, so the oldest call goes.
ALLOT_APART uint32_t choose_slot(void)
{
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < wrap_table.count; i++) {
        if (wrap_table.slots[i].call == 0) {
            return i;
        }
        if ((int32_t)(wrap_table.slots[i].ticket - wrap_table.slots[oldest].ticket) < 0) {
            oldest = i;
        }
    }
    return wrap_table.count < WRAP_SLOTS ? wrap_table.count++ : oldest;
}

ALLOT_STEP void enter_call(wrap_call *call, const wrap_slot *place)
{
    const allot_lock_key key = allot_lock_enter(&wrap_table.lock);
    const bool first_is_vacant = wrap_table.slots[0].call == 0 && wrap_table.count != 0;
    const uint32_t index = ALLOT_LIKELY(first_is_vacant) ? 0U : choose_slot();
    volatile wrap_slot *const slot = &wrap_table.slots[index];
    wrap_table.tickets += 2U;
    const uint32_t ticket = wrap_table.tickets + 1U; // Odd, so never the 0 of an ended call.
    call->slot = (uint8_t)index;
    call->ticket = ticket;
    slot->ticket = ticket;
    slot->task = place->task;
    slot->level = place->level;
    slot->call = place->call;
    allot_lock_leave(&wrap_table.lock, key);
}

ALLOT_INLINE void leave_call(wrap_call *call)
{
    if (ALLOT_LIKELY(wrap_table.slots[call->slot].ticket == call->ticket)) {
        wrap_table.slots[call->slot].call = 0;
    }
    call->ticket = 0;
}

// Events are noted outside the call, so that the write function's own requests are recorded.
ALLOT_INLINE void note_free_for(const wrap_call *call)
{
    allot_recorder_note_free(allot_wrap_recorder(), pointer_to(call->request.old_block),
                             call->request.site);
}

void allot_wrap_begin_free(wrap_call *call)
{
    const wrap_slot place = place_of(call);
    const wrap_call *const outer = outer_of(call, &place);
    if (outer == NULL || outer->role == WRAP_NEW) {
        note_free_for(call);
    }
    enter_call(call, &place);
}

void allot_wrap_end_free(wrap_call *call)
{
    leave_call(call);
}

ALLOT_INLINE bool resizes_to_nothing(const wrap_call *call)
{
    return call->request.bytes == 0 && call->role != WRAP_RESIZES;
}

void allot_wrap_begin_request(wrap_call *call)
{
    const wrap_slot place = place_of(call);
    call->is_recorded = outer_of(call, &place) == NULL;
    if (call->request.old_block != 0 && call->is_recorded) {
        if (resizes_to_nothing(call)) {
            note_free_for(call);
        }
        call->request.began = allot_recorder_now(allot_wrap_recorder());
    }
    enter_call(call, &place);
}

void *allot_wrap_end_request(wrap_call *call, void *block)
{
    leave_call(call);
    if (!call->is_recorded) {
        return block;
    }
    call->is_recorded = false;
    allot_recorder *const recorder = allot_wrap_recorder();
    const allot_recorder_realloc *const request = &call->request;
    if (ALLOT_LIKELY((request->old_block | request->alignment) == 0)) {
        allot_recorder_note_alloc(recorder, block, request->bytes, request->site);
    } else if (request->old_block == 0 || !resizes_to_nothing(call)) {
        allot_recorder_note_realloc(recorder, request, block);
    } else if (block != NULL) {
        // Some libraries' realloc to nothing only frees, and others' gives a new block.
        allot_recorder_note_alloc(recorder, block, 0, request->site);
    }
    return block;
}

void allot_wrap_abandon_request(void)
{
    const uint32_t here = 0;
    wrap_slot place = place_of(&here);
    for (wrap_call *call = NULL; (call = enclosing_call(&place, false)) != NULL;) {
        place.call = (uintptr_t)call;
        (void)allot_wrap_end_request(call, NULL);
    }
}
