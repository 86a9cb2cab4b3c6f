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

static struct {
    allot_lock lock;
    uint32_t tickets;
    uint32_t count; ///< All later slots are vacant.
    wrap_slot slots[WRAP_SLOTS];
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

/// The innermost call in progress that is within `reach` above `place`, or NULL.
static wrap_call *enclosing_call(const wrap_slot *place, uintptr_t reach, bool at_any_level)
{
    wrap_call *innermost = NULL;
    for (uint32_t i = 0; i < wrap_table.count; i++) {
        const wrap_slot *const slot = &wrap_table.slots[i];
        wrap_call *const call = pointer_to(slot->call);
        if (slot->call - place->call - 1U < reach && slot->task == place->task &&
            (at_any_level || slot->level == place->level) && call->ticket == slot->ticket) {
            innermost = call;
            reach = slot->call - place->call;
        }
    }
    return innermost;
}

/// A full table is one that deleted tasks have filled, so the oldest call goes.
static uint32_t choose_slot(void)
{
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < wrap_table.count; i++) {
        if (wrap_table.slots[i].call == 0) {
            return i;
        }
        oldest = (int32_t)(wrap_table.slots[i].ticket - wrap_table.slots[oldest].ticket) < 0
                     ? i
                     : oldest;
    }
    return wrap_table.count < WRAP_SLOTS ? wrap_table.count++ : oldest;
}

static void enter_call(wrap_call *call, bool is_free)
{
    wrap_slot place = place_of(call);
    const allot_lock_key key = allot_lock_enter(&wrap_table.lock);
    const wrap_call *const outer = enclosing_call(
        &place, ALLOT_WRAP_NESTING_BYTES, WRAP_LEVEL_IS_MASK && call->role == WRAP_REENTRANT);
    call->is_recorded = outer == NULL || (is_free && outer->role == WRAP_NEW);
    wrap_table.tickets += 2U; // Odd, so never the 0 of an ended call.
    place.ticket = wrap_table.tickets | 1U;
    call->ticket = place.ticket;
    call->slot = (uint8_t)choose_slot();
    wrap_table.slots[call->slot] = place;
    allot_lock_leave(&wrap_table.lock, key);
}

static void leave_call(wrap_call *call)
{
    const allot_lock_key key = allot_lock_enter(&wrap_table.lock);
    if (wrap_table.slots[call->slot].ticket == call->ticket) {
        wrap_table.slots[call->slot].call = 0;
    }
    while (wrap_table.count != 0 && wrap_table.slots[wrap_table.count - 1U].call == 0) {
        wrap_table.count--;
    }
    call->ticket = 0;
    allot_lock_leave(&wrap_table.lock, key);
}

/// Notes the free outside the call, so that the write function's own requests are recorded.
static void note_free_for(wrap_call *call)
{
    leave_call(call);
    allot_recorder_note_free(allot_wrap_recorder(), pointer_to(call->request.old_block),
                             call->request.site);
    enter_call(call, true);
}

void allot_wrap_begin_free(wrap_call *call)
{
    enter_call(call, true);
    if (call->is_recorded && call->request.old_block != 0) {
        note_free_for(call);
    }
}

void allot_wrap_end_free(wrap_call *call)
{
    leave_call(call);
}

ALLOT_INLINE bool resizes_to_nothing(const wrap_call *call)
{
    return call->request.old_block != 0 && call->request.bytes == 0 && call->role != WRAP_RESIZES;
}

void allot_wrap_begin_request(wrap_call *call)
{
    enter_call(call, false);
    if (call->is_recorded && resizes_to_nothing(call)) {
        note_free_for(call);
    }
    call->request.began = allot_recorder_now(allot_wrap_recorder());
}

void *allot_wrap_end_request(wrap_call *call, void *block)
{
    leave_call(call);
    // Some libraries' realloc to nothing frees, and others' gives a new block.
    if (resizes_to_nothing(call)) {
        call->request.old_block = 0;
        call->is_recorded = call->is_recorded && block != NULL;
    }
    if (call->is_recorded) {
        call->is_recorded = false;
        allot_recorder_note_realloc(allot_wrap_recorder(), &call->request, block);
    }
    return block;
}

void allot_wrap_abandon_request(void)
{
    const uint32_t here = 0;
    wrap_slot place = place_of(&here);
    for (;;) {
        const allot_lock_key key = allot_lock_enter(&wrap_table.lock);
        wrap_call *const call = enclosing_call(&place, ALLOT_WRAP_NESTING_BYTES, false);
        allot_lock_leave(&wrap_table.lock, key);
        if (call == NULL) {
            return;
        }
        place.call = (uintptr_t)call;
        (void)allot_wrap_end_request(call, NULL);
    }
}
