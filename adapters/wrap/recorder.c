// The one recorder.
#include "adapters/wrap/calls.h"

#include "base/lock.h"

_Static_assert(ALLOT_WRAP_PAGES >= 2, "ALLOT_WRAP_PAGES must be at least 2");

/// Not static, so that a debugger can save it.
extern uint32_t allot_wrap_memory[ALLOT_RECORDER_BYTES(ALLOT_WRAP_PAGES) / 4U];
uint32_t allot_wrap_memory[ALLOT_RECORDER_BYTES(ALLOT_WRAP_PAGES) / 4U];

static allot_lock wrap_opening_lock;
static bool wrap_is_open;
static allot_recorder_options wrap_options;

ALLOT_APART void open_wrap_recorder(void)
{
    const allot_lock_key key = allot_lock_enter(&wrap_opening_lock);
    if (!wrap_is_open) {
        (void)allot_recorder_init(allot_wrap_memory, sizeof allot_wrap_memory);
        __atomic_store_n(&wrap_is_open, true, __ATOMIC_RELEASE);
    }
    allot_lock_leave(&wrap_opening_lock, key);
}

allot_recorder *allot_wrap_recorder(void)
{
    // A port that only masks interrupts is for one core, which needs no barrier.
    const bool is_open = ALLOT_PORT == ALLOT_MASKING_PORT
                             ? __atomic_load_n(&wrap_is_open, __ATOMIC_RELAXED)
                             : __atomic_load_n(&wrap_is_open, __ATOMIC_ACQUIRE);
    __atomic_signal_fence(__ATOMIC_ACQUIRE);
    if (ALLOT_UNLIKELY(!is_open)) {
        open_wrap_recorder();
    }
    return (allot_recorder *)allot_wrap_memory;
}

void allot_wrap_configure(const allot_recorder_options *options)
{
    const allot_recorder_options before = wrap_options;
    wrap_options = *options;
    if (options->heap_bytes == 0) {
        wrap_options.heap = before.heap;
        wrap_options.heap_bytes = before.heap_bytes;
    }
    allot_recorder_configure(allot_wrap_recorder(), &wrap_options);
}

void allot_wrap_offer_heap(const void *memory, size_t bytes)
{
    if (wrap_options.heap_bytes == 0) {
        wrap_options.heap = memory;
        wrap_options.heap_bytes = bytes;
        allot_recorder_configure(allot_wrap_recorder(), &wrap_options);
    }
}

bool allot_wrap_flush(void)
{
    return allot_recorder_flush(allot_wrap_recorder());
}

bool allot_wrap_drain(allot_recorder_write *write, void *context)
{
    return allot_recorder_drain(allot_wrap_recorder(), write, context);
}

size_t allot_wrap_read(void *buffer, size_t capacity)
{
    return allot_recorder_read(allot_wrap_recorder(), buffer, capacity);
}

uint32_t allot_wrap_lost(void)
{
    return allot_recorder_lost(allot_wrap_recorder());
}
