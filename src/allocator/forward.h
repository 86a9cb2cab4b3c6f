/// Defines the operations that only convert the handle and call allot_KIND_..., as KIND_..._op.
#ifndef ALLOT_ALLOCATOR_FORWARD_H
#define ALLOT_ALLOCATOR_FORWARD_H

#include "allocator/check.h"
#include "guard/ward.h"

#include <allot/allocator.h>

#define FORWARD_FREE_AND_USABLE_SIZE(kind)                                                         \
    ALLOT_FUNCTION static void kind##_free_op(allot_instance *self, void *block)                   \
    {                                                                                              \
        allot_##kind##_free((allot_##kind *)self, block);                                          \
    }                                                                                              \
    ALLOT_FUNCTION static size_t kind##_usable_size_op(allot_instance *self, const void *block)    \
    {                                                                                              \
        return allot_##kind##_usable_size((allot_##kind *)self, block);                            \
    }

#define FORWARD_STATS_AND_WALK(kind)                                                               \
    ALLOT_FUNCTION static allot_stats kind##_stats_op(allot_instance *self)                        \
    {                                                                                              \
        return allot_##kind##_stats((allot_##kind *)self);                                         \
    }                                                                                              \
    ALLOT_FUNCTION static bool kind##_walk_op(allot_instance *self, allot_visitor *visit,          \
                                              void *context)                                       \
    {                                                                                              \
        return allot_##kind##_walk((allot_##kind *)self, visit, context);                          \
    }

/// For an allot_KIND_check_unit that takes a visitor.
#define FORWARD_CHECK(kind)                                                                        \
    ALLOT_FUNCTION static allot_check_status kind##_check_op(allot_instance *self,                 \
                                                             allot_check_cursor *cursor)           \
    {                                                                                              \
        return allot_##kind##_check_unit((allot_##kind *)self, cursor, NULL, NULL);                \
    }

#if ALLOT_GUARDS

/// Defines the table for GUARDS_OF, of KIND_request_op, KIND_free_at_op and KIND_ward_op.
#define DEFINE_GUARDS(kind)                                                                        \
    static const struct allot_guard_operations kind##_guards = {                                   \
        .request = kind##_request_op, .free = kind##_free_at_op, .ward = kind##_ward_op};

/// The first two of those, from allot_KIND_guarded_request and allot_KIND_guarded_free.
#define FORWARD_GUARDED_CALLS(kind)                                                                \
    ALLOT_FUNCTION static void *kind##_request_op(allot_instance *self, void *block,               \
                                                  size_t alignment, size_t bytes, allot_site site) \
    {                                                                                              \
        return allot_##kind##_guarded_request((allot_##kind *)self, block, alignment, bytes,       \
                                              site);                                               \
    }                                                                                              \
    ALLOT_FUNCTION static void kind##_free_at_op(allot_instance *self, void *block,                \
                                                 allot_site site)                                  \
    {                                                                                              \
        allot_##kind##_guarded_free((allot_##kind *)self, block, site);                            \
    }

/// All of that, for an allocator of one ward, which allot_KIND_ward gives.
#define FORWARD_GUARDS(kind)                                                                       \
    FORWARD_GUARDED_CALLS(kind)                                                                    \
    ALLOT_FUNCTION static bool kind##_ward_op(allot_instance *self, size_t index,                  \
                                              guard_ward *ward)                                    \
    {                                                                                              \
        *ward = allot_##kind##_ward((allot_##kind *)self);                                         \
        return index == 0;                                                                         \
    }                                                                                              \
    DEFINE_GUARDS(kind)

#define GUARDS_OF(kind) (&kind##_guards)

#else

#define FORWARD_GUARDS(kind)
#define GUARDS_OF(kind) NULL

#endif

#endif
