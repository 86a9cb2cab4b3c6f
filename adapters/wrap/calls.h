/// Records the outermost of wrapped calls only: malloc calls _malloc_r, realloc calls both, and new
/// calls malloc.
#ifndef ALLOT_WRAP_CALLS_H
#define ALLOT_WRAP_CALLS_H

#include "adapters/wrap/settings.h"

#include "adapters/wrap/allot_wrap.h"
#include "base/compiler.h"

/// Declares __real_NAME, and begins the definition of __wrap_NAME. Each has its own section, so
/// that the linker drops those, and their need for the real function, that its flags do not name.
/// The busiest have ALLOT_FLATTEN in front.
#define WRAPPER(type, name, parameters)                                                            \
    type __wrap_##name parameters;                                                                 \
    type __real_##name parameters;                                                                 \
    __attribute__((used, noinline, section(".text.__wrap_" #name))) type __wrap_##name parameters

typedef enum wrap_role {
    WRAP_PLAIN,
    WRAP_NEW,       ///< It may run a new-handler, whose frees are the program's own.
    WRAP_REENTRANT, ///< One of newlib's `_r` forms, which may be called under newlib's lock.
    WRAP_RESIZES,   ///< A realloc that never frees, even for zero bytes.
} wrap_role;

typedef struct wrap_slot wrap_slot;

/// Lives in the wrapper's frame.
typedef struct wrap_call {
    allot_recorder_realloc request;
    wrap_role role;
    bool is_recorded;
    struct wrap_call *outer; ///< NULL for the outermost.
    volatile wrap_slot *slot;
    volatile uintptr_t seal; ///< Shows that the frame is still this call's.
} wrap_call;

/// Declares `call`, which allocates, or resizes `old` unless that is NULL.
/// Member by member, since an initialiser would become a call to memset.
#define WRAP_DECLARE_CALL(old, aligned_to, size, as)                                               \
    wrap_call call;                                                                                \
    call.request.old_block = (uintptr_t)(old);                                                     \
    call.request.alignment = (aligned_to);                                                         \
    call.request.bytes = (size);                                                                   \
    call.request.site = ALLOT_CALLER;                                                              \
    call.role = (as);                                                                              \
    call.is_recorded = false

/// These two surround the real call. The second returns `block`.
void allot_wrap_begin_request(wrap_call *call);
void *allot_wrap_end_request(wrap_call *call, void *block);

/// These two surround the real free, of `call->request.old_block`.
void allot_wrap_begin_free(wrap_call *call);
void allot_wrap_end_free(wrap_call *call);

/// The caller's request has failed, and will not return, or not before the program's own code has
/// run. Records that, and ends the call.
void allot_wrap_abandon_request(void);

allot_recorder *allot_wrap_recorder(void);

/// Says where the heap is, unless the options have.
void allot_wrap_offer_heap(const void *memory, size_t bytes);

/// Defines the wrapper of a function that returns a block. `arguments` pass `parameters` on.
#define WRAP_ALLOC(name, parameters, arguments, old, alignment, bytes, role)                       \
    WRAPPER(void *, name, parameters)                                                              \
    {                                                                                              \
        WRAP_DECLARE_CALL(old, alignment, bytes, role);                                            \
        allot_wrap_begin_request(&call);                                                           \
        return allot_wrap_end_request(&call, __real_##name arguments);                             \
    }

/// Defines the wrapper of a function that frees its parameter `block`.
#define WRAP_FREE(name, parameters, arguments, role)                                               \
    WRAPPER(void, name, parameters)                                                                \
    {                                                                                              \
        WRAP_DECLARE_CALL(block, 0, 0, role);                                                      \
        allot_wrap_begin_free(&call);                                                              \
        __real_##name arguments;                                                                   \
        allot_wrap_end_free(&call);                                                                \
    }

#endif
