/// Size classes in front of a heap. A small request gets a slot in a page of equal slots, with no
/// header; the rest go to the heap; one free serves both.
///
/// A growing slab takes its pages from the heap and gives them back. A fixed slab has the slots
/// that a table lists, in memory of its own. What the heap serves or refuses, it also reports, so
/// the hooks are then told the heap's handle. docs/slab.md has the limits.
#ifndef ALLOT_SLAB_H
#define ALLOT_SLAB_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/heap.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// The limits of a fixed slab: its rows, the size in a row, and all its memory.
#define ALLOT_SLAB_MAX_ROWS 256
#define ALLOT_SLAB_MAX_SLOT_BYTES 32768
#define ALLOT_SLAB_MAX_BYTES ((size_t)1 << 30)

/// The most empty pages that a growing slab keeps for reuse.
#define ALLOT_SLAB_SPARE_PAGES 4

/// The size of a slot for `bytes`: the next multiple of ALLOT_ALIGNMENT and of 8.
#define ALLOT_SLAB_SLOT_BYTES(bytes) ALLOT_ROUND_UP(bytes, ALLOT_SLAB_STEP_BYTES)

typedef struct allot_slab allot_slab;

/// A row of a fixed slab's table. It serves the requests of up to ALLOT_SLAB_SLOT_BYTES(bytes) that
/// the row before does not. A `count` of 0 leaves those sizes to the heap.
typedef struct allot_slab_row {
    uint32_t bytes;
    uint32_t count;
} allot_slab_row;

/// The use of one size class, which in a fixed slab is one row.
typedef struct allot_slab_usage {
    size_t slot_bytes;
    uint32_t slots; ///< Used and free.
    uint32_t used_slots;
    /// In a fixed slab, the most that have been used at once since init or the last reset of the
    /// low-water mark. In a growing one, the same as `slots`.
    uint32_t peak_slots;
} allot_slab_usage;

#define allot_slab_init ALLOT_LINK_NAME(allot_slab_init)
#define allot_slab_init_fixed ALLOT_LINK_NAME(allot_slab_init_fixed)

/// Makes a growing slab, whose state is a block of `heap`. The heap may still be used directly.
/// Pages come from the region that is largest now; other regions serve ordinary blocks. Returns
/// NULL if `heap` is NULL or has no room there for the state, about 1/64 of that region.
///
/// Time: linear in the size of the state, plus at most one walk of a heap of several regions.
allot_slab *allot_slab_init(allot_heap *heap);

/// Makes a fixed slab of `memory`, which may be unaligned and dirty. A request always succeeds
/// while fewer than `count` blocks of its row are live: no row ever lends to another. Anything else
/// goes to `heap`, or fails if that is NULL. `rows` need not outlive the call.
///
/// Returns NULL if `memory` is NULL or too small, or allot_slab_bytes refuses the table.
///
/// Time: linear in the size of the memory; no slot is touched.
allot_slab *allot_slab_init_fixed(void *memory, size_t bytes, const allot_slab_row *rows,
                                  size_t row_count, allot_heap *heap);

/// The memory that allot_slab_init_fixed needs, at a multiple of ALLOT_ALIGNMENT. 0 if there is no
/// row, a row's slots are empty or no larger than the last's, or the table is beyond the limits.
size_t allot_slab_bytes(const allot_slab_row *rows, size_t row_count);

/// As allot_slab_bytes, as a constant expression. `TABLE` is a macro that lists the rows:
///
///     #define NET_TABLE(ROW) ROW(32, 100) ROW(128, 20) ROW(1536, 4)
#define ALLOT_SLAB_BYTES(TABLE)                                                                    \
    ALLOT_SLAB_BYTES_FOR(0U TABLE(ALLOT_SLAB_PLUS_ONE), UINT64_C(0) TABLE(ALLOT_SLAB_LAST_SIZE),   \
                         0U TABLE(ALLOT_SLAB_PLUS_PAGES))

/// Defines the memory for `TABLE`, and `static allot_slab *name_init(allot_heap *heap)`, which
/// cannot fail. `heap` may be NULL.
#define ALLOT_SLAB_DEFINE(name, TABLE)                                                             \
    ALLOT_ALIGNAS(ALLOT_ALIGNMENT) static unsigned char name##_memory[ALLOT_SLAB_BYTES(TABLE)];    \
    static allot_slab *name##_init(allot_heap *heap)                                               \
    {                                                                                              \
        static const allot_slab_row rows[] = {TABLE(ALLOT_SLAB_AS_ROW)};                           \
        return allot_slab_init_fixed(name##_memory, sizeof name##_memory, rows,                    \
                                     sizeof rows / sizeof rows[0], heap);                          \
    }                                                                                              \
    ALLOT_SLAB_ASSERT_TABLE(TABLE)

/// Fails to compile unless allot_slab_init_fixed takes `TABLE`.
#define ALLOT_SLAB_ASSERT_TABLE(TABLE)                                                             \
    ALLOT_STATIC_ASSERT(0U < TABLE(ALLOT_SLAB_RISES) ALLOT_SLAB_MAX_SLOT_BYTES + 1U,               \
                        "slot sizes rise from row to row, up to ALLOT_SLAB_MAX_SLOT_BYTES");       \
    ALLOT_STATIC_ASSERT((0U TABLE(ALLOT_SLAB_PLUS_ONE)) - 1U < ALLOT_SLAB_MAX_ROWS,                \
                        "a slab has from 1 to ALLOT_SLAB_MAX_ROWS rows");                          \
    ALLOT_STATIC_ASSERT(ALLOT_SLAB_BYTES(TABLE) <= ALLOT_SLAB_MAX_BYTES,                           \
                        "a slab takes at most ALLOT_SLAB_MAX_BYTES")

/// Returns a block of at least `bytes`, aligned to ALLOT_ALIGNMENT, or NULL if none can be had.
/// Zero bytes give a block like any other. Spare pages go back to the heap before a request fails.
///
/// Time:   constant.
/// Faults: DAMAGE if the header of the page that would serve was overwritten; the heap's.
void *allot_slab_alloc(allot_slab *slab, size_t bytes);

/// As allot_slab_alloc, for `count` times `bytes`, zeroed. A product that overflows gives NULL.
///
/// Time: constant, plus the zeroing, which runs outside the lock.
void *allot_slab_calloc(allot_slab *slab, size_t count, size_t bytes);

/// As allot_slab_alloc, at a multiple of `alignment`. Only the heap serves an alignment above
/// ALLOT_ALIGNMENT. NULL if `alignment` is no power of two.
///
/// Time: constant.
void *allot_slab_aligned_alloc(allot_slab *slab, size_t alignment, size_t bytes);

/// Resizes `block` and keeps its contents up to the lesser size. It moves if its class changes. A
/// NULL `block` allocates. NULL is returned only on failure, and `block` is then live and intact:
/// shrinking never fails.
///
/// Time:   constant, plus the copy if the block moves, which runs outside the lock.
/// Faults: as allot_slab_free and allot_slab_alloc.
void *allot_slab_realloc(allot_slab *slab, void *block, size_t bytes);

/// As allot_slab_realloc, with the result at a multiple of `alignment`. A block that is not so
/// aligned has to move, which can fail even when it shrinks.
void *allot_slab_aligned_realloc(allot_slab *slab, void *block, size_t alignment, size_t bytes);

/// Frees a slot, or a block of the heap. NULL is ignored.
///
/// Time:   constant.
/// Faults: within a page, for certain: DOUBLE_FREE, MISALIGNED_POINTER unless `block` starts a
///         slot, FOREIGN_POINTER for a cache's object; DAMAGE if it needs a spoilt page header.
///         Elsewhere the heap's, or FOREIGN_POINTER if there is none. Nothing is changed.
/// Misses: a stale pointer to a block that has since been handed out again.
void allot_slab_free(allot_slab *slab, void *block);

/// The bytes of `block` that the caller may use: at least what was asked for, and with guards no
/// more. 0 for NULL.
///
/// Time:   constant.
/// Faults: as allot_slab_free.
size_t allot_slab_usable_size(allot_slab *slab, const void *block);

/// Gives the spare pages back, for the sake of those who use the heap directly.
///
/// Time: constant.
void allot_slab_trim(allot_slab *slab);

/// The slab and its heap together. Free slots count as free, and page headers as overhead. The
/// low-water mark is the heap's plus each row's own, so it is never above the true one.
///
/// Time: linear in the memory that pages can lie in; the lock is held for one page at a time.
allot_stats allot_slab_stats(allot_slab *slab);

/// The class with this index, counted from the smallest. All zero past the last.
///
/// Time: as allot_slab_stats.
allot_slab_usage allot_slab_class_usage(allot_slab *slab, size_t index);

/// Sets the low-water marks of the heap and of each row to what is free now.
///
/// Time: as allot_slab_stats.
void allot_slab_reset_low_water(allot_slab *slab);

/// Shows `visit` every slot and every block of the heap, used and free. The slab may be used
/// meanwhile, by the visitor too: each block that stays live throughout is seen exactly once.
/// Returns false if the walk ended at damage.
///
/// Time: linear in the blocks; the lock is held for one page at a time.
bool allot_slab_walk(allot_slab *slab, allot_visitor *visit, void *context);

/// Verifies every page, list and class, and the heap, at any ALLOT_CHECKS. Returns false on damage,
/// and does not call allot_on_fault.
///
/// Time: as allot_slab_stats and allot_slab_walk together.
bool allot_slab_check(allot_slab *slab);

allot_allocator allot_slab_as_allocator(allot_slab *slab);

// The rest is the arithmetic behind ALLOT_SLAB_BYTES, and not for use on its own.

#define ALLOT_SLAB_STEP_BYTES ((ALLOT_ALIGNMENT + 7U) & ~7U)
#define ALLOT_SLAB_STATE_BYTES 100U
#define ALLOT_SLAB_CLASS_BYTES 24U
#define ALLOT_SLAB_HEADER_BYTES ALLOT_ROUND_UP(32U, ALLOT_ALIGNMENT)
#define ALLOT_SLAB_PAGE_SLOTS 30U
#define ALLOT_SLAB_STRETCH_BYTES 256U

// What guards add to a slot, and to the books. They keep slots at multiples of 8.
#define ALLOT_SLAB_SHELL_BYTES (ALLOT_GUARD_FRONT_BYTES + ALLOT_GUARDS * ALLOT_SLAB_STEP_BYTES)
#define ALLOT_SLAB_GUARD_BYTES                                                                     \
    (ALLOT_GUARD_STATE_BYTES + ALLOT_GUARDS * (ALLOT_SLAB_STEP_BYTES - ALLOT_ALIGNMENT))
#define ALLOT_SLAB_ROW_BOOKS_BYTES ((uint64_t)ALLOT_SLAB_CLASS_BYTES * (1U + ALLOT_GUARDS))

#define ALLOT_SLAB_AT_LEAST(value, least) ((value) + ((value) < (least)) * ((least) - (value)))
#define ALLOT_SLAB_PAGE_BYTES(bytes, slots)                                                        \
    ALLOT_SLAB_AT_LEAST((ALLOT_SLAB_SLOT_BYTES(bytes) + ALLOT_SLAB_SHELL_BYTES) * (slots) +        \
                            ALLOT_SLAB_HEADER_BYTES,                                               \
                        ALLOT_SLAB_STRETCH_BYTES)
#define ALLOT_SLAB_ROW_BYTES(bytes, count)                                                         \
    ((count) / ALLOT_SLAB_PAGE_SLOTS * ALLOT_SLAB_PAGE_BYTES(bytes, ALLOT_SLAB_PAGE_SLOTS) +       \
     ((count) % ALLOT_SLAB_PAGE_SLOTS != 0) *                                                      \
         ALLOT_SLAB_PAGE_BYTES(bytes, (count) % ALLOT_SLAB_PAGE_SLOTS))
#define ALLOT_SLAB_MAP_BYTES(ground_bytes) (((ground_bytes) / ALLOT_SLAB_STRETCH_BYTES + 4U) * 4U)
#define ALLOT_SLAB_ROUTE_BYTES(largest_slot)                                                       \
    (((largest_slot) / ALLOT_SLAB_STEP_BYTES / 2U + 1U) * 4U)
#define ALLOT_SLAB_BOOKS_BYTES(rows, largest_slot, ground_bytes)                                   \
    ALLOT_ROUND_UP(ALLOT_SLAB_MAP_BYTES(ground_bytes) + ALLOT_SLAB_STATE_BYTES +                   \
                       ALLOT_SLAB_ROUTE_BYTES((uint64_t)(largest_slot) + ALLOT_SLAB_SHELL_BYTES) + \
                       (uint64_t)(rows)*ALLOT_SLAB_ROW_BOOKS_BYTES + ALLOT_SLAB_GUARD_BYTES,       \
                   ALLOT_ALIGNMENT)
#define ALLOT_SLAB_BYTES_FOR(rows, largest_slot, page_bytes)                                       \
    (ALLOT_SLAB_BOOKS_BYTES(rows, largest_slot, page_bytes) + (page_bytes))

// NOLINTBEGIN(bugprone-macro-parentheses): each is a piece of an expression that a table repeats
#define ALLOT_SLAB_AS_ROW(bytes, count) {(bytes), (count)},
#define ALLOT_SLAB_PLUS_ONE(bytes, count) +1U
#define ALLOT_SLAB_PLUS_PAGES(bytes, count) +ALLOT_SLAB_ROW_BYTES(bytes, (uint64_t)(count))
#define ALLOT_SLAB_LAST_SIZE(bytes, count) *0U + ALLOT_SLAB_SLOT_BYTES(bytes)
#define ALLOT_SLAB_RISES(bytes, count)                                                             \
    ALLOT_SLAB_SLOT_BYTES(bytes) && ALLOT_SLAB_SLOT_BYTES(bytes) <
// NOLINTEND(bugprone-macro-parentheses)

ALLOT_END_DECLARATIONS

#endif
