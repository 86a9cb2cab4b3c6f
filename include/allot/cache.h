/// A cache of objects of one type, in a slab's pages. An object is constructed once, when its page
/// is made, and destructed when the page goes. In between, Allot never writes to it: free it in its
/// constructed state, and the next user finds it so. docs/slab.md has the limits.
#ifndef ALLOT_CACHE_H
#define ALLOT_CACHE_H

#include <allot/config.h>
#include <allot/inspect.h>
#include <allot/slab.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

typedef struct allot_cache allot_cache;

/// Runs outside any lock, and may use Allot.
typedef void allot_object_hook(void *object, void *context);

typedef struct allot_object_type {
    size_t bytes; ///< From 1 to ALLOT_SLAB_MAX_SLOT_BYTES.
    /// 0, or a power of two up to that limit. Objects have ALLOT_ALIGNMENT in any case.
    size_t alignment;
    allot_object_hook *construct; ///< May be NULL.
    allot_object_hook *destruct;  ///< May be NULL.
    void *context;
} allot_object_type;

#define allot_cache_create ALLOT_LINK_NAME(allot_cache_create)
#define allot_cache_init ALLOT_LINK_NAME(allot_cache_init)

/// Makes a cache that grows and shrinks in the heap of `slab`, whose lock it shares. Returns NULL
/// if `slab` is NULL or fixed, `type` is beyond the limits, or the heap has no room for the state.
/// `type` need not outlive the call.
///
/// Time: constant, plus at most one walk of a heap of several regions.
allot_cache *allot_cache_create(allot_slab *slab, const allot_object_type *type);

/// Makes a cache of exactly `count` objects in `memory`, which may be unaligned and dirty, and
/// constructs them all. Returns NULL if `memory` is NULL or too small, `count` is 0, or `type` is
/// beyond the limits or needs more than ALLOT_ALIGNMENT.
///
/// Time: linear in `count`.
allot_cache *allot_cache_init(void *memory, size_t bytes, const allot_object_type *type,
                              uint32_t count);

/// The memory that allot_cache_init needs, at a multiple of ALLOT_ALIGNMENT.
#define ALLOT_CACHE_BYTES(object_bytes, count)                                                     \
    (ALLOT_CACHE_STATE_BYTES +                                                                     \
     ALLOT_SLAB_BYTES_FOR(1U, ALLOT_SLAB_SLOT_BYTES(object_bytes),                                 \
                          ALLOT_SLAB_ROW_BYTES(object_bytes, (uint64_t)(count))))
#define ALLOT_CACHE_STATE_BYTES ALLOT_ROUND_UP(108U + ALLOT_GUARDS * 4U, ALLOT_ALIGNMENT)

/// Defines the memory for `count` objects of `type`, and `static allot_cache *name_init(void)`,
/// which cannot fail. The hooks may be NULL, and their context is.
#define ALLOT_CACHE_DEFINE(name, type, count, construct, destruct)                                 \
    ALLOT_ALIGNAS(ALLOT_ALIGNMENT)                                                                 \
    static unsigned char name##_memory[ALLOT_CACHE_BYTES(sizeof(type), count)];                    \
    static allot_cache *name##_init(void)                                                          \
    {                                                                                              \
        const allot_object_type described = {sizeof(type), 0, construct, destruct, NULL};          \
        return allot_cache_init(name##_memory, sizeof name##_memory, &described, count);           \
    }                                                                                              \
    ALLOT_STATIC_ASSERT(ALLOT_CACHE_ALIGNOF(type) <= ALLOT_ALIGNMENT,                              \
                        "a type that needs more than ALLOT_ALIGNMENT needs allot_cache_create");   \
    ALLOT_STATIC_ASSERT(sizeof(type) <= ALLOT_SLAB_MAX_SLOT_BYTES,                                 \
                        "an object has at most ALLOT_SLAB_MAX_SLOT_BYTES");                        \
    ALLOT_STATIC_ASSERT((count) > 0 &&                                                             \
                            ALLOT_CACHE_BYTES(sizeof(type), count) <= ALLOT_SLAB_MAX_BYTES,        \
                        "a cache has at least one object, and at most ALLOT_SLAB_MAX_BYTES")

#ifdef __cplusplus
#define ALLOT_CACHE_ALIGNOF alignof
#else
#define ALLOT_CACHE_ALIGNOF _Alignof
#endif

/// Destructs every object and gives all memory back. Returns false, and changes nothing, while an
/// object is live. No other call on the cache may overlap or follow one that succeeds.
///
/// Time: as allot_cache_stats, plus the destructors.
bool allot_cache_destroy(allot_cache *cache);

/// Returns a constructed object, or NULL if none can be had.
///
/// Time:   constant. A call that makes a page also constructs its objects, at most 30, and in a
///         heap of several regions may walk the heap twice to find room.
/// Faults: DAMAGE if the header of the page that would serve was overwritten.
void *allot_cache_alloc(allot_cache *cache);

/// Takes `object` back, still constructed. NULL is ignored.
///
/// Time:   constant. A call that gives a page back also destructs its objects.
/// Faults: for certain: FOREIGN_POINTER, MISALIGNED_POINTER or DOUBLE_FREE; DAMAGE if the page's
///         header was overwritten. Nothing is changed.
/// Misses: a stale pointer to an object that has since been handed out again.
void allot_cache_free(allot_cache *cache, void *object);

/// Gives back the one empty page that a growing cache keeps. Nothing else does, since destructors
/// should not run in a call that has nothing to do with them.
///
/// Time: as allot_cache_free.
void allot_cache_trim(allot_cache *cache);

/// The cache's own state and pages. The low-water mark of a growing cache is 0.
///
/// Time: as allot_slab_stats.
allot_stats allot_cache_stats(allot_cache *cache);

/// Sets the low-water mark of a fixed cache to what is free now.
///
/// Time: as allot_slab_stats.
void allot_cache_reset_low_water(allot_cache *cache);

/// Shows `visit` every object, live and cached, as allot_slab_walk does.
bool allot_cache_walk(allot_cache *cache, allot_visitor *visit, void *context);

/// Verifies the cache, and the slab that it is in, as allot_slab_check does.
bool allot_cache_check(allot_cache *cache);

ALLOT_END_DECLARATIONS

#endif
