/// The arena: blocks of any size with no header, given back together, newest first.
///
/// "Constant" time means that the call has no loop and takes the lock once. A call that is linear
/// in the chunks holds the lock for one chunk at a time, and is constant without a parent. Such a
/// call reports DAMAGE if a chunk's header was overwritten. docs/arena.md has the limits.
#ifndef ALLOT_ARENA_H
#define ALLOT_ARENA_H

#include <allot/allocator.h>
#include <allot/config.h>
#include <allot/hooks.h>
#include <allot/inspect.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// The most that a buffer or a chunk may have.
#define ALLOT_ARENA_MAX_BYTES ((size_t)1 << 30)

#define ALLOT_ARENA_STATE_BYTES 120U
#define ALLOT_ARENA_MARK_BYTES 8U

/// The size of a buffer, aligned to ALLOT_ALIGNMENT, that holds `bytes` of blocks and padding while
/// `marks` marks are valid. With guards it is enough for blocks at ALLOT_ALIGNMENT or more, however
/// small they are.
#define ALLOT_ARENA_BYTES(bytes, marks)                                                            \
    (ALLOT_ROUND_UP(ALLOT_ARENA_GUARD_BYTES + ALLOT_ARENA_STATE_BYTES, ALLOT_ALIGNMENT) +          \
     ALLOT_ROUND_UP(bytes, ALLOT_ALIGNMENT) * ALLOT_ARENA_GUARD_FACTOR +                           \
     ALLOT_ROUND_UP(((uint64_t)(marks) + 1U) * ALLOT_ARENA_MARK_BYTES, ALLOT_ALIGNMENT))

/// For ALLOT_ARENA_BYTES: guards add to the state, and keep blocks at multiples of 8. The least
/// block then takes three times ALLOT_GUARD_FRONT_BYTES.
#define ALLOT_ARENA_GUARD_BYTES                                                                    \
    (ALLOT_GUARD_STATE_BYTES + ALLOT_GUARD_FRONT_BYTES - ALLOT_GUARDS * ALLOT_ALIGNMENT)
#define ALLOT_ARENA_GUARD_FACTOR                                                                   \
    (3U * ALLOT_GUARD_FRONT_BYTES / ALLOT_ALIGNMENT + 1U - ALLOT_GUARDS)

/// Defines such a buffer, and `static allot_arena *name_init(void)`, which cannot fail.
#define ALLOT_ARENA_DEFINE(name, bytes, marks)                                                     \
    static allot_arena *name##_init(void)                                                          \
    {                                                                                              \
        ALLOT_ALIGNAS(ALLOT_ALIGNMENT)                                                             \
        static unsigned char name##_memory[ALLOT_ARENA_BYTES(bytes, marks)];                       \
        return allot_arena_init(name##_memory, sizeof name##_memory);                              \
    }                                                                                              \
    ALLOT_STATIC_ASSERT((uint64_t)(bytes)-1U < ALLOT_ARENA_MAX_BYTES &&                            \
                            (uint64_t)(marks) < ALLOT_ARENA_MAX_BYTES &&                           \
                            ALLOT_ARENA_BYTES(bytes, marks) <= ALLOT_ARENA_MAX_BYTES,              \
                        "an arena holds at least 1 byte, in at most ALLOT_ARENA_MAX_BYTES")

typedef struct allot_arena allot_arena;

/// A place to rewind to. Copy it freely; its members are private.
typedef struct allot_mark {
    uint64_t serial;
    const allot_arena *arena;
    uint32_t chunk;
    uint32_t slot;
    uint32_t used;
} allot_mark;

#define allot_arena_init ALLOT_LINK_NAME(allot_arena_init)
#define allot_arena_create ALLOT_LINK_NAME(allot_arena_create)

/// Makes an arena of `memory`, which may be unaligned and dirty. The arena's state lives at its
/// start. Returns NULL if `memory` is NULL, has no room for a block, or exceeds
/// ALLOT_ARENA_MAX_BYTES.
///
/// Time: constant.
allot_arena *allot_arena_init(void *memory, size_t bytes);

/// Lets the arena, whenever it is full, ask `parent` for a chunk of `chunk_bytes`, or for a larger
/// one if the block needs it. Returns false, and changes nothing, if the arena has a parent already
/// or is `parent`, or if such a chunk has no room for a block or exceeds ALLOT_ARENA_MAX_BYTES.
///
/// Time: constant.
bool allot_arena_set_parent(allot_arena *arena, allot_allocator parent, size_t chunk_bytes);

/// Makes an arena that lives wholly in `parent`: its first chunk holds its state. Returns NULL if
/// allot_arena_init would refuse `chunk_bytes`, or if the parent does.
///
/// Time: one allocation from the parent.
allot_arena *allot_arena_create(allot_allocator parent, size_t chunk_bytes);

/// Ends the arena, even a frozen one, and gives its parent back all that came from it. Nothing may
/// use the arena meanwhile or afterwards. NULL is ignored.
///
/// Time: linear in the chunks.
void allot_arena_release(allot_arena *arena);

/// Returns a block of `bytes`, aligned to ALLOT_ALIGNMENT, or NULL if none can be had. Zero bytes
/// give a block of one.
///
/// Time:   constant, plus one allocation from the parent if a chunk is needed.
/// Faults: FROZEN.
void *allot_arena_alloc(allot_arena *arena, size_t bytes);

/// As allot_arena_alloc, at a multiple of `alignment`, which may be less than ALLOT_ALIGNMENT:
/// at 1, blocks have no padding. NULL if `alignment` is no power of two.
void *allot_arena_aligned_alloc(allot_arena *arena, size_t alignment, size_t bytes);

/// As allot_arena_alloc, for `count` times `bytes`, zeroed. A product that overflows gives NULL.
void *allot_arena_calloc(allot_arena *arena, size_t count, size_t bytes);

/// Resizes `block`, which holds `old_bytes`, without moving it, and returns whether it could. Any
/// block can shrink. Only the last can grow or give bytes back, and only if no valid mark was taken
/// after it.
///
/// Time:   constant for the last block, otherwise linear in the chunks.
/// Faults: FOREIGN_POINTER unless all of the block lies in allocated memory; FROZEN for growth.
/// Misses: an interior pointer, or a wrong `old_bytes`, within allocated memory.
bool allot_arena_resize(allot_arena *arena, void *block, size_t old_bytes, size_t bytes);

/// As allot_arena_resize, but a block that cannot grow is copied to a new one, which a rewind to
/// any earlier mark gives back. A NULL `block` allocates. NULL is returned only on failure, and
/// `block` is then live and intact. A move may ask the parent twice: with room to grow, then
/// without.
void *allot_arena_realloc(allot_arena *arena, void *block, size_t old_bytes, size_t bytes);

/// As allot_arena_realloc, with the result at a multiple of `alignment`.
void *allot_arena_aligned_realloc(allot_arena *arena, void *block, size_t old_bytes,
                                  size_t alignment, size_t bytes);

/// Marks the present place. It cannot fail, and never calls the parent. The mark takes
/// ALLOT_ARENA_MARK_BYTES while it is valid, which it shares with other marks of the same place.
///
/// Time: constant.
allot_mark allot_arena_mark(allot_arena *arena);

/// Gives back every block allocated since `mark`, and to the parent every chunk. `mark` and earlier
/// marks stay valid; marks of later places become stale for good.
///
/// Time:   linear in the chunks given back.
/// Faults: STALE_MARK; FROZEN.
/// Misses: a mark of a former arena at the same address.
void allot_arena_rewind_to(allot_arena *arena, const allot_mark *mark);

/// As allot_arena_rewind_to, with the mark by value.
ALLOT_HEADER_INLINE void allot_arena_rewind(allot_arena *arena, allot_mark mark)
{
    allot_arena_rewind_to(arena, &mark);
}

/// Gives back every block, and to the parent every chunk but the first. All marks become stale.
///
/// Time:   linear in the chunks.
/// Faults: FROZEN.
void allot_arena_reset(allot_arena *arena);

/// Makes the blocks permanent: from now on, to allocate, grow, rewind or reset is a fault.
///
/// Time: constant.
void allot_arena_freeze(allot_arena *arena);

/// Free bytes are those of the newest chunk. Marks, and what is left of older chunks, are overhead.
///
/// Time: constant.
allot_stats allot_arena_stats(allot_arena *arena);

/// Sets the low-water mark to what is free now.
///
/// Time: constant.
void allot_arena_reset_low_water(allot_arena *arena);

/// An arena keeps no sizes, so `visit` is shown the free bytes as one block, then the used bytes of
/// each chunk as one block, newest first. The arena may be used meanwhile, by the visitor too.
/// Returns false if the walk ended at damage, and does not call allot_on_fault.
///
/// Time: linear in the chunks.
bool allot_arena_walk(allot_arena *arena, allot_visitor *visit, void *context);

/// Verifies the state, each chunk's header and any guards. Returns false on damage, and does not
/// call allot_on_fault.
///
/// Time: linear in the chunks.
bool allot_arena_check(allot_arena *arena);

/// allot_free gives nothing back, but checks its pointer as allot_arena_resize does. With guards it
/// ends the block's life.
allot_allocator allot_arena_as_allocator(allot_arena *arena);

ALLOT_END_DECLARATIONS

#endif
