/// traceMALLOC and traceFREE, one at a time, with a block's whole size: its share of the free
/// bytes.
///
/// A block is traced after it is allocated, and no other traced call can have it before its free is
/// traced, so each address alternates between the two.
#ifndef ALLOT_FREERTOS_TRACE_H
#define ALLOT_FREERTOS_TRACE_H

#include "adapters/freertos/adapter.h"
#include "adapters/system/short_path.h"

/// A failure is traced with its size up to 11.1.0, and with 0 since: "V11.1.0+" is what followed.
#define FREERTOS_TRACES_FAILED_SIZE                                                                \
    (FREERTOS_VERSION < 1101 ||                                                                    \
     (FREERTOS_VERSION == 1101 && sizeof tskKERNEL_VERSION_NUMBER == sizeof "V11.1.0"))

typedef struct trace_turn {
    allot_lock_key key;
    bool has_suspended;
} trace_turn;

extern allot_lock allot_freertos_trace_lock;

/// Resuming a scheduler that has not started leaves interrupts masked, so avoid it where the kernel
/// can tell.
ALLOT_INLINE bool scheduler_may_run(void)
{
#if INCLUDE_xTaskGetSchedulerState == 1 || configUSE_TIMERS == 1
    return xTaskGetSchedulerState() != taskSCHEDULER_NOT_STARTED;
#else
    return true;
#endif
}

ALLOT_STEP trace_turn take_trace_turn(void)
{
    trace_turn turn = {.has_suspended = !ALLOT_FREERTOS_TRACE_INTERRUPTS && scheduler_may_run()};
    if (ALLOT_FREERTOS_TRACE_INTERRUPTS) {
        turn.key = allot_lock_enter(&allot_freertos_trace_lock);
    } else if (turn.has_suspended) {
        vTaskSuspendAll();
    }
    return turn;
}

ALLOT_STEP void end_trace_turn(trace_turn turn)
{
    if (ALLOT_FREERTOS_TRACE_INTERRUPTS) {
        allot_lock_leave(&allot_freertos_trace_lock, turn.key);
    } else if (turn.has_suspended) {
        (void)xTaskResumeAll();
    }
}

ALLOT_APART void call_trace_malloc(void *block, size_t wanted_bytes)
{
    const size_t failed_bytes = FREERTOS_TRACES_FAILED_SIZE ? wanted_bytes : 0U;
    const size_t bytes =
        block != NULL ? allot_system_usable_size(block) + HEADER_BYTES : failed_bytes;
    const trace_turn turn = take_trace_turn();
    traceMALLOC(block, bytes);
    (void)bytes;
    end_trace_turn(turn);
}

/// `block` is NULL if the request for `wanted_bytes` failed.
ALLOT_INLINE void trace_allocation(void *block, size_t wanted_bytes)
{
    if (ALLOT_FREERTOS_TRACES) {
        call_trace_malloc(block, wanted_bytes);
    }
}

ALLOT_STEP void trace_release(void *block, size_t usable_bytes)
{
    if (!ALLOT_FREERTOS_TRACES) {
        return;
    }
    const size_t bytes = usable_bytes + HEADER_BYTES;
    const trace_turn turn = take_trace_turn();
    traceFREE(block, bytes);
    (void)block;
    (void)bytes;
    end_trace_turn(turn);
}

/// Frees a block that is known to be sound, and traces that.
ALLOT_IN_CALLER void free_and_trace(void *block, size_t usable_bytes)
{
    if (!ALLOT_FREERTOS_TRACES || ALLOT_FREERTOS_TRACE_INTERRUPTS) {
        trace_release(block, usable_bytes);
        long_path_free(block);
        return;
    }
    // With other tasks held off the free can come first, and the macro sees it in the free bytes.
    const trace_turn turn = take_trace_turn();
    long_path_free(block);
    trace_release(block, usable_bytes);
    end_trace_turn(turn);
}

#endif
