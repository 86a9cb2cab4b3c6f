/// The recorder: notes each call to an allocator, any allocator, as a compact stream that the
/// `allot` tool reads. docs/recorder.md is the manual.
///
/// Events gather in a ring of 256-byte pages, about 29 to a page. You drain the ring, or a write
/// function gets each page as it fills, or a debugger saves it. An event that finds no room is
/// counted, and the stream shows where it was. With a port, tasks, interrupts and cores may share a
/// recorder.
#ifndef ALLOT_RECORDER_H
#define ALLOT_RECORDER_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

#define ALLOT_RECORDER_PAGE_BYTES 256U

/// The memory, aligned to 4, for a ring of `pages`: at least 2.
#define ALLOT_RECORDER_BYTES(pages) (176U + (size_t)(pages)*ALLOT_RECORDER_PAGE_BYTES)
#define ALLOT_RECORDER_MAX_BYTES ((size_t)1 << 30)

/// Defines static memory for a ring of `pages`, and `static allot_recorder *name_init(void)`.
#define ALLOT_RECORDER_DEFINE(name, pages)                                                         \
    static uint32_t name##_memory[ALLOT_RECORDER_BYTES(pages) / 4U];                               \
    ALLOT_HEADER_INLINE allot_recorder *name##_init(void)                                          \
    {                                                                                              \
        return allot_recorder_init(name##_memory, sizeof name##_memory);                           \
    }                                                                                              \
    ALLOT_STATIC_ASSERT((pages) >= 2 &&                                                            \
                            (pages) < ALLOT_RECORDER_MAX_BYTES / ALLOT_RECORDER_PAGE_BYTES,        \
                        "a recorder has at least 2 pages, and less than 1 GiB")

typedef struct allot_recorder allot_recorder;

/// Sends the first bytes of `count`, and returns how many. The rest are offered again: at once, or
/// later if it took none. It is never called under the lock or twice at once, and may allocate.
typedef size_t allot_recorder_write(void *context, const void *bytes, size_t count);

/// A counter that rises and wraps at 32 bits. Called outside the lock; it must not allocate.
typedef uint32_t allot_recorder_clock(void);

/// Each member may be zero.
typedef struct allot_recorder_options {
    /// Gets each full page, from within whichever call is being recorded, even in an interrupt.
    allot_recorder_write *write;
    void *context;
    allot_recorder_clock *clock;
    uint32_t ticks_per_second;
    /// The memory of the allocator that is recorded.
    const void *heap;
    size_t heap_bytes;
    /// A full ring gives up its oldest page, and not the new event: for a look after a crash. A
    /// page that is partly sent is not given up.
    bool keep_latest;
} allot_recorder_options;

/// Makes a recorder of `memory`, which may be unaligned and dirty. Returns NULL if `memory` is
/// NULL, has no room for two pages, or is larger than ALLOT_RECORDER_MAX_BYTES.
allot_recorder *allot_recorder_init(void *memory, size_t bytes);

/// Replaces the options. Events noted so far are kept. No other thread may be in a call meanwhile.
void allot_recorder_configure(allot_recorder *recorder, const allot_recorder_options *options);

/// Notes a request for `bytes`, after it has returned `block`: NULL if it failed.
///
/// Time: constant, as for every note; one critical section. Then the write function, if a page is
///       full.
void allot_recorder_note_alloc(allot_recorder *recorder, const void *block, size_t bytes,
                               allot_site site);

/// As allot_recorder_note_alloc. An `alignment` of 0 asks for none; others are rounded up to a
/// power of two.
void allot_recorder_note_aligned_alloc(allot_recorder *recorder, const void *block,
                                       size_t alignment, size_t bytes, allot_site site);

/// Notes a free, before it happens: afterwards another thread may have the address. NULL is
/// ignored.
void allot_recorder_note_free(allot_recorder *recorder, const void *block, allot_site site);

/// A place in the order of events.
typedef struct allot_recorder_moment {
    uint32_t events;
} allot_recorder_moment;

/// Time: constant; no critical section.
allot_recorder_moment allot_recorder_now(const allot_recorder *recorder);

/// A realloc, as it is about to be called.
typedef struct allot_recorder_realloc {
    uintptr_t old_block; ///< 0 makes it an allocation.
    size_t alignment;    ///< 0 for none.
    size_t bytes;
    allot_site site;
    /// From before the call. It tells the reader which block was meant, should another thread be
    /// given the old address, and have that noted, first.
    allot_recorder_moment began;
} allot_recorder_realloc;

/// Notes `call`, after it has returned `block`. NULL means that the old block is still live, so
/// note a realloc that frees as a free.
void allot_recorder_note_realloc(allot_recorder *recorder, const allot_recorder_realloc *call,
                                 const void *block);

/// Gives `write` the stream up to the latest event. Returns false if `write` stopped taking bytes,
/// or if another call is sending.
///
/// Time: a checksum and a short critical section for each page, and `write`.
bool allot_recorder_drain(allot_recorder *recorder, allot_recorder_write *write, void *context);

/// Drains to the options' write function. Returns false if there is none.
bool allot_recorder_flush(allot_recorder *recorder);

/// Drains up to `capacity` bytes into `buffer`, and returns how many.
size_t allot_recorder_read(allot_recorder *recorder, void *buffer, size_t capacity);

/// How many events were given up for lack of room. Stops at UINT32_MAX.
uint32_t allot_recorder_lost(allot_recorder *recorder);

typedef struct allot_recorded_allocator {
    allot_recorder *recorder;
    allot_allocator inner;
} allot_recorded_allocator;

/// An allocator that passes each call on to `recorded->inner`, and notes it. Its checks and
/// guards are the inner one's. `recorded` must be filled in first, and outlive the result.
allot_allocator allot_recorded_as_allocator(allot_recorded_allocator *recorded);

ALLOT_END_DECLARATIONS

#endif
