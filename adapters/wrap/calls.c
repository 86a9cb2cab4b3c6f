// Firmware has no thread-local storage to rely on, so the calls in progress are kept in a table. A
// call is nested in one of the same task and interrupt level whose frame lies just above its own.
#include "adapters/wrap/calls.h"

#include "base/bits.h"
#include "base/lock.h"

enum {
    WRAP_SLOTS = 16,
};

/// An outermost call, and those nested in it.
struct wrap_slot {
    /// The innermost, or NULL if the slot is vacant. Never followed unless it lies just above the
    /// caller's frame: its task may have been deleted.
    wrap_call *call;
    uintptr_t task;
    uint32_t level;
    uint32_t ticket; ///< Shows which is oldest. The first slot has none.
};

/// Only taking a slot needs the lock. A caller looks for a slot of its own, which nobody else
/// changes, and the seal keeps it from believing another's that is half written.
static struct {
    volatile wrap_slot slots[WRAP_SLOTS];
    volatile uint32_t last; ///< Later slots are vacant.
    uint32_t tickets;
    allot_lock lock;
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

/// Whether no call is in progress, as is usual.
ALLOT_INLINE bool table_is_empty(void)
{
    return ((uintptr_t)wrap_table.slots[0].call | wrap_table.last) == 0;
}

/// Odd, so never the 0 of an ended call.
ALLOT_INLINE uintptr_t seal_for(const wrap_call *call, uintptr_t task)
{
    return ((uintptr_t)call ^ task) | 1U;
}

/// The innermost call in progress that lies just above `frame`, or NULL.
ALLOT_STEP wrap_call *enclosing_call(uintptr_t frame, uintptr_t task, bool at_any_level)
{
    const uint32_t level = interrupt_level();
    wrap_call *innermost = NULL;
    uintptr_t reach = ALLOT_WRAP_NESTING_BYTES;
    const volatile wrap_slot *const last = &wrap_table.slots[wrap_table.last];
    for (const volatile wrap_slot *slot = wrap_table.slots; slot <= last; slot++) {
        wrap_call *const call = slot->call;
        const uintptr_t distance = (uintptr_t)call - frame;
        if (distance - 1U < reach && slot->task == task && (slot->level == level || at_any_level) &&
            call->seal == seal_for(call, task)) {
            innermost = call;
            reach = distance;
        }
    }
    return innermost;
}

ALLOT_INLINE wrap_call *outer_of(const wrap_call *call, uintptr_t task)
{
    return enclosing_call((uintptr_t)call, task,
                          WRAP_LEVEL_IS_MASK && call->role == WRAP_REENTRANT);
}

/// A full table is one that deleted tasks have filled, so the oldest call goes.
ALLOT_INLINE volatile wrap_slot *choose_slot(void)
{
    volatile wrap_slot *const slots = wrap_table.slots;
    uint32_t last = wrap_table.last;
    while (last != 0 && slots[last].call == NULL) {
        last--;
    }
    uint32_t chosen = 0;
    while (chosen <= last && slots[chosen].call != NULL) {
        chosen++;
    }
    if (chosen == WRAP_SLOTS) {
        chosen = last;
        for (uint32_t i = 1; i < last; i++) {
            chosen = (int32_t)(slots[i].ticket - slots[chosen].ticket) < 0 ? i : chosen;
        }
    }
    wrap_table.last = chosen > last ? chosen : last;
    slots[chosen].ticket = wrap_table.tickets++;
    return &slots[chosen];
}

/// Nothing, if the slot has been taken for a dead task's.
ALLOT_INLINE void replace_call(volatile wrap_slot *slot, const wrap_call *held, wrap_call *next)
{
    if (ALLOT_LIKELY(slot->call == held)) {
        slot->call = next;
    }
}

/// Gives an outermost call a slot. Unless it `may_search`, it does so only if the table is empty.
ALLOT_STEP bool take_slot(wrap_call *call, uintptr_t task, bool may_search)
{
    call->seal = seal_for(call, task);
    call->outer = NULL;
    const uint32_t level = interrupt_level(); // The lock would change it.
    const allot_lock_key key = allot_lock_enter(&wrap_table.lock);
    if (ALLOT_UNLIKELY(!may_search && !table_is_empty())) {
        allot_lock_leave(&wrap_table.lock, key);
        return false;
    }
    volatile wrap_slot *const slot = may_search ? choose_slot() : wrap_table.slots;
    slot->task = task;
    slot->level = level;
    slot->call = call;
    allot_lock_leave(&wrap_table.lock, key);
    call->slot = slot;
    return true;
}

ALLOT_APART void take_any_slot(wrap_call *call, uintptr_t task)
{
    (void)take_slot(call, task, true);
}

ALLOT_STEP void enter_call(wrap_call *call, wrap_call *outer, uintptr_t task)
{
    if (outer != NULL) {
        call->seal = seal_for(call, task);
        call->outer = outer;
        call->slot = outer->slot;
        replace_call(outer->slot, outer, call);
    } else if (ALLOT_UNLIKELY(!take_slot(call, task, false))) {
        take_any_slot(call, task);
    }
}

ALLOT_INLINE void leave_call(wrap_call *call)
{
    replace_call(call->slot, call, call->outer);
    call->seal = 0;
}

// Events are noted outside the call, so that the write function's own requests are recorded.
ALLOT_INLINE void note_free_for(const wrap_call *call)
{
    allot_recorder_note_free(allot_wrap_recorder(), pointer_to(call->request.old_block),
                             call->request.site);
}

ALLOT_INLINE bool is_plain_request(const wrap_call *call)
{
    return (call->request.old_block | call->request.alignment) == 0;
}

/// A plain request frees nothing itself, but for newlib's, so the free is a hook's or a handler's.
ALLOT_INLINE bool is_programs_free(const wrap_call *call, const wrap_call *outer)
{
    return outer == NULL || outer->role == WRAP_NEW ||
           (is_plain_request(outer) && call->role != WRAP_REENTRANT);
}

ALLOT_APART void begin_any_free(wrap_call *call, uintptr_t task)
{
    wrap_call *const outer = outer_of(call, task);
    if (is_programs_free(call, outer)) {
        note_free_for(call);
    }
    enter_call(call, outer, task);
}

void allot_wrap_begin_free(wrap_call *call)
{
    if (ALLOT_FOR_SIZE || ALLOT_UNLIKELY(!table_is_empty())) {
        begin_any_free(call, allot_wrap_current_task());
        return;
    }
    note_free_for(call);
    enter_call(call, NULL, allot_wrap_current_task());
}

void allot_wrap_end_free(wrap_call *call)
{
    leave_call(call);
}

ALLOT_INLINE bool resizes_to_nothing(const wrap_call *call)
{
    return call->request.bytes == 0 && call->role != WRAP_RESIZES;
}

ALLOT_APART void begin_any_request(wrap_call *call, uintptr_t task)
{
    wrap_call *const outer = outer_of(call, task);
    call->is_recorded = outer == NULL;
    if (ALLOT_UNLIKELY(call->request.old_block != 0) && outer == NULL) {
        if (resizes_to_nothing(call)) {
            note_free_for(call);
        }
        call->request.began = allot_recorder_now(allot_wrap_recorder());
    }
    enter_call(call, outer, task);
}

void allot_wrap_begin_request(wrap_call *call)
{
    // An `_r` form is mostly nested, and a realloc has more to do.
    const bool may_be_quick = call->role != WRAP_REENTRANT && call->request.old_block == 0;
    call->is_recorded = true;
    const uintptr_t task = allot_wrap_current_task();
    if (ALLOT_FOR_SIZE || ALLOT_UNLIKELY(!may_be_quick || !take_slot(call, task, false))) {
        begin_any_request(call, task);
    }
}

ALLOT_APART void note_other_request(const wrap_call *call, const void *block)
{
    const allot_recorder_realloc *const request = &call->request;
    if (request->old_block == 0 || !resizes_to_nothing(call)) {
        allot_recorder_note_realloc(allot_wrap_recorder(), request, block);
    } else if (block != NULL) {
        // Some libraries' realloc to nothing only frees, and others' gives a new block.
        allot_recorder_note_alloc(allot_wrap_recorder(), block, 0, request->site);
    }
}

void *allot_wrap_end_request(wrap_call *call, void *block)
{
    leave_call(call);
    if (ALLOT_UNLIKELY(!call->is_recorded)) {
        return block;
    }
    if (ALLOT_LIKELY(is_plain_request(call))) {
        allot_recorder_note_alloc(allot_wrap_recorder(), block, call->request.bytes,
                                  call->request.site);
    } else {
        note_other_request(call, block);
    }
    return block;
}

void allot_wrap_abandon_request(void)
{
    const uint32_t here = 0;
    for (wrap_call *call = enclosing_call((uintptr_t)&here, allot_wrap_current_task(), false);
         call != NULL; call = call->outer) {
        (void)allot_wrap_end_request(call, NULL);
        call->is_recorded = false;
    }
}
