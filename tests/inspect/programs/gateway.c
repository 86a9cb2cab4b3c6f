// Firmware that keeps a small record of each large message, so that the records split its heap.
// Its last request is for more than a hole holds. It records its calls for `allot size`.
#include <allot/heap.h>
#include <allot/recorder.h>

#include <stddef.h>

enum {
    MESSAGES = 12,
    MESSAGE_BYTES = 600,
    RECORD_BYTES = 20,
    IMAGE_BYTES = 1500,
};

/// Set by the debugger, so that the same firmware runs in a heap of any size.
volatile size_t heap_bytes = 8192;

static _Alignas(8) unsigned char heap_memory[32768];
static allot_heap *heap;
void *records[MESSAGES];

ALLOT_RECORDER_DEFINE(ring, 8);
static allot_recorder *recorder;
unsigned char recording[8 * ALLOT_RECORDER_PAGE_BYTES];
volatile size_t recording_bytes;
volatile bool has_passed;

__attribute__((noinline)) static void *take(size_t bytes)
{
    void *const block = allot_heap_alloc(heap, bytes);
    allot_recorder_note_alloc(recorder, block, bytes, ALLOT_CALLER);
    return block;
}

/// Where the debugger stops.
void finish(bool passed);

__attribute__((noinline)) void finish(bool passed)
{
    has_passed = passed;
}

int main(void)
{
    recorder = ring_init();
    heap = allot_heap_init(heap_memory, heap_bytes);
    void *messages[MESSAGES];
    for (size_t i = 0; i < MESSAGES; i++) {
        messages[i] = take(MESSAGE_BYTES);
        records[i] = take(RECORD_BYTES);
    }
    for (size_t i = 0; i < MESSAGES; i++) {
        allot_recorder_note_free(recorder, messages[i], (allot_site){0});
        allot_heap_free(heap, messages[i]);
    }
    const bool passed = take(IMAGE_BYTES) != NULL;
    recording_bytes = allot_recorder_read(recorder, recording, sizeof recording);
    finish(passed);
    return 0;
}
