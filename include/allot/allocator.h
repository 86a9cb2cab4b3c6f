/// One interface over every allocator, so that a library or a test can take any of them, and one
/// can be another's parent. Each allocator's header has an allot_..._as_allocator function.
///
/// A call costs what the allocator's own does, plus an indirect jump, and reports the same faults.
#ifndef ALLOT_ALLOCATOR_H
#define ALLOT_ALLOCATOR_H

#include <allot/config.h>
#include <allot/inspect.h>
#include <allot/origin.h>

#include <stdbool.h>
#include <stddef.h>

ALLOT_BEGIN_DECLARATIONS

/// For the quota of an owner or of a local.
#define ALLOT_NO_QUOTA SIZE_MAX

/// Any allocator's handle, converted.
typedef struct allot_instance allot_instance;

/// See allot/check.h.
typedef struct allot_check_cursor allot_check_cursor;

typedef enum allot_check_status {
    ALLOT_CHECK_MORE,    ///< The pass has more to do.
    ALLOT_CHECK_SOUND,   ///< The pass has ended, and all was sound.
    ALLOT_CHECK_DAMAGED, ///< The pass has ended, and the cursor says where the damage is.
} allot_check_status;

/// What an allocator provides. Alignments are powers of two, and blocks are never NULL.
typedef struct allot_operations {
    void *(*alloc)(allot_instance *self, size_t alignment, size_t bytes);
    /// NULL to have blocks kept while they are large enough, and otherwise copied.
    void *(*realloc)(allot_instance *self, void *block, size_t old_bytes, size_t alignment,
                     size_t bytes);
    void (*free)(allot_instance *self, void *block);
    /// 0 after a fault. NULL only where `realloc` is not, if blocks do not know their size.
    size_t (*usable_size)(allot_instance *self, const void *block);
    allot_stats (*stats)(allot_instance *self);
    bool (*walk)(allot_instance *self, allot_visitor *visit, void *context);
    /// One unit of allot_check_step. The cursor's `place` is all zero at a pass's first. NULL if
    /// there is nothing to verify.
    allot_check_status (*check)(allot_instance *self, allot_check_cursor *cursor);
    /// Allot's own, for an allocator with guards. Otherwise NULL.
    const struct allot_guard_operations *guards;
} allot_operations;

/// Passed by value. It stays valid as long as the allocator does.
typedef struct allot_allocator {
    const allot_operations *operations;
    allot_instance *self;
} allot_allocator;

/// For a wrapper of your own, so that guards note its caller, ALLOT_CALLER, and not itself. As
/// allot_aligned_realloc and allot_free. A site of 0 stands for the call of these.
void *allot_realloc_at(allot_allocator allocator, void *block, size_t old_bytes, size_t alignment,
                       size_t bytes, allot_site site);
void allot_free_at(allot_allocator allocator, void *block, allot_site site);

/// A block of at least `bytes`, aligned to ALLOT_ALIGNMENT, or NULL.
ALLOT_HEADER_INLINE void *allot_alloc(allot_allocator allocator, size_t bytes)
{
    if (ALLOT_GUARDS) {
        const allot_site here = {0};
        return allot_realloc_at(allocator, NULL, 0, ALLOT_ALIGNMENT, bytes, here);
    }
    return allocator.operations->alloc(allocator.self, ALLOT_ALIGNMENT, bytes);
}

/// Gives `block` back. NULL is ignored.
ALLOT_HEADER_INLINE void allot_free(allot_allocator allocator, void *block)
{
    if (ALLOT_GUARDS) {
        const allot_site here = {0};
        allot_free_at(allocator, block, here);
    } else if (block != NULL) {
        allocator.operations->free(allocator.self, block);
    }
}

/// As allot_alloc, at a multiple of `alignment`. NULL if that is no power of two.
void *allot_aligned_alloc(allot_allocator allocator, size_t alignment, size_t bytes);

/// As allot_alloc, for `count` times `bytes`, zeroed. A product that overflows gives NULL.
void *allot_calloc(allot_allocator allocator, size_t count, size_t bytes);

/// Resizes `block`, which was last asked to hold `old_bytes`, and keeps its contents up to the
/// lesser size. A NULL `block` allocates. NULL is returned only on failure, with `block` live and
/// intact.
void *allot_realloc(allot_allocator allocator, void *block, size_t old_bytes, size_t bytes);

/// As allot_realloc, with the result at a multiple of `alignment`.
void *allot_aligned_realloc(allot_allocator allocator, void *block, size_t old_bytes,
                            size_t alignment, size_t bytes);

/// The bytes of `block` that the caller may use. 0 for NULL, and in an arena, which keeps no sizes.
/// Where there are guards, in an arena too, it is exactly what was asked for.
size_t allot_usable_size(allot_allocator allocator, const void *block);

allot_stats allot_stats_of(allot_allocator allocator);

/// Shows `visit` every block. Returns false if the walk ended at damage.
bool allot_walk(allot_allocator allocator, allot_visitor *visit, void *context);

ALLOT_END_DECLARATIONS

#endif
