// The malloc family, in front of whichever one the program would have had.
#include "adapters/record/session.h"

#include "base/bits.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

#if SIZE_MAX > UINT32_MAX
#define OPERATOR_NEW_NAME "_Znwm"
#else
#define OPERATOR_NEW_NAME "_Znwj"
#endif

static struct {
    void *(*malloc)(size_t bytes);
    void *(*calloc)(size_t count, size_t bytes);
    void *(*realloc)(void *block, size_t bytes);
    void *(*memalign)(size_t alignment, size_t bytes);
    void *(*aligned_alloc)(size_t alignment, size_t bytes);
    int (*posix_memalign)(void **result, size_t alignment, size_t bytes);
    void *(*valloc)(size_t bytes);
    void *(*pvalloc)(size_t bytes);
    void (*free)(void *block);
} next;

/// Set during a call, so that those which the allocator or the recorder makes are passed on.
static THREAD_LOCAL bool is_inside;

/// The C++ library's operator new calls malloc, which would make it the site of every block. Its
/// frame has a fixed size, so one trial call shows where it keeps its own return address.
static struct {
    uintptr_t site; ///< Within it.
    size_t words;   ///< From malloc's frame up to that return address.
} operator_new;

/// During the trial.
static THREAD_LOCAL const uintptr_t *trial_frame;

#define FIND_NEXT(name) memcpy(&next.name, &(void *){dlsym(RTLD_NEXT, #name)}, sizeof next.name)

/// glibc's dlsym allocates only when it fails, so malloc and free come first.
__attribute__((cold, noinline)) static void find_next(void)
{
    const int error = errno;
    FIND_NEXT(free);
    FIND_NEXT(malloc);
    FIND_NEXT(calloc);
    FIND_NEXT(realloc);
    FIND_NEXT(memalign);
    FIND_NEXT(aligned_alloc);
    FIND_NEXT(posix_memalign);
    FIND_NEXT(valloc);
    FIND_NEXT(pvalloc);
    errno = error;
}

/// Returns whether the call is recorded. If so, it must be ended.
static inline bool begin(void)
{
    if (next.malloc == NULL) {
        find_next();
    }
    if (is_inside) {
        return false;
    }
    is_inside = true;
    is_inside = session_is_on();
    return is_inside;
}

static inline void *end(bool is_recorded, allot_recorder_realloc request, void *block)
{
    if (is_recorded) {
        session_note_request(&request, block);
        is_inside = false;
    }
    return block;
}

#define REQUEST(aligned_to, size)                                                                  \
    ((allot_recorder_realloc){.alignment = (aligned_to), .bytes = (size), .site = ALLOT_CALLER})

static void *call_operator_new(void *(*function)(size_t bytes));

/// Looks between the two frames for a return address within call_operator_new.
__attribute__((cold, noinline)) static void *finish_trial(const uintptr_t *frame, allot_site site)
{
    for (const uintptr_t *word = trial_frame - 1; word > frame; word--) {
        if (*word - (uintptr_t)call_operator_new - 1U < 128U) {
            operator_new.words = (size_t)(word - frame);
            operator_new.site = site.address;
            break;
        }
    }
    return &operator_new; // Anything but NULL, and never used.
}

EXPORTED void *malloc(size_t bytes)
{
    const uintptr_t *frame = __builtin_frame_address(0);
    allot_recorder_realloc request = REQUEST(0, bytes);
    if (trial_frame != NULL) {
        return finish_trial(frame, request.site);
    }
    if (request.site.address == operator_new.site) {
        request.site.address = frame[operator_new.words];
    }
    const bool is_recorded = begin();
    return end(is_recorded, request, next.malloc(bytes));
}

EXPORTED void *calloc(size_t count, size_t bytes)
{
    const bool is_recorded = begin();
    return end(is_recorded, REQUEST(0, saturating_product(count, bytes)),
               next.calloc(count, bytes));
}

EXPORTED void *memalign(size_t alignment, size_t bytes)
{
    const bool is_recorded = begin();
    return end(is_recorded, REQUEST(alignment, bytes), next.memalign(alignment, bytes));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes)
{
    const bool is_recorded = begin();
    return end(is_recorded, REQUEST(alignment, bytes), next.aligned_alloc(alignment, bytes));
}

EXPORTED int posix_memalign(void **result, size_t alignment, size_t bytes)
{
    const bool is_recorded = begin();
    const int error = next.posix_memalign(result, alignment, bytes);
    if (is_recorded && error == EINVAL) {
        is_inside = false;
        return error;
    }
    (void)end(is_recorded, REQUEST(alignment, bytes), error == 0 ? *result : NULL);
    return error;
}

EXPORTED void *valloc(size_t bytes)
{
    const bool is_recorded = begin();
    return end(is_recorded, REQUEST((size_t)getpagesize(), bytes), next.valloc(bytes));
}

EXPORTED void *pvalloc(size_t bytes)
{
    const size_t page = (size_t)getpagesize();
    const bool is_recorded = begin();
    return end(is_recorded, REQUEST(page, saturating_round_up(bytes, page)), next.pvalloc(bytes));
}

static void *resize(void *block, size_t bytes, allot_site site)
{
    if (!begin()) {
        return next.realloc(block, bytes);
    }
    allot_recorder_realloc request = {(uintptr_t)block, 0, bytes, site, session_now()};
    // glibc's realloc to nothing frees, and some others' gives a new block.
    const bool frees = block != NULL && bytes == 0;
    if (frees) {
        session_note_free(block, site);
        request.old_block = 0;
    }
    void *resized = next.realloc(block, bytes);
    (void)end(!frees || resized != NULL, request, resized);
    is_inside = false;
    return resized;
}

EXPORTED void *realloc(void *block, size_t bytes)
{
    return resize(block, bytes, ALLOT_CALLER);
}

EXPORTED void *reallocarray(void *block, size_t count, size_t bytes)
{
    return resize(block, saturating_product(count, bytes), ALLOT_CALLER);
}

EXPORTED void free(void *block)
{
    if (!begin()) {
        next.free(block);
        return;
    }
    if (block != NULL) {
        session_note_free(block, ALLOT_CALLER);
    }
    next.free(block);
    is_inside = false;
}

__attribute__((noinline)) static void *call_operator_new(void *(*function)(size_t bytes))
{
    void *volatile block = function(1); // No tail call.
    return block;
}

/// NULL in a C program.
EXPORTED extern void *cxx_operator_new(size_t bytes) __asm__(OPERATOR_NEW_NAME)
    __attribute__((weak));

/// Only the C++ library's own is tried: a program's might notice.
__attribute__((noinline)) static void try_operator_new(void)
{
    void *(*const function)(size_t bytes) = cxx_operator_new;
    void *symbol = NULL;
    memcpy(&symbol, &function, sizeof symbol);
    Dl_info found;
    if (symbol != NULL && dladdr(symbol, &found) != 0 &&
        (strstr(found.dli_fname, "/libstdc++.") != NULL ||
         strstr(found.dli_fname, "/libc++") != NULL)) {
        trial_frame = __builtin_frame_address(0);
        (void)call_operator_new(function);
        trial_frame = NULL;
    }
}

/// So that a program that never allocates still shows that it could be recorded.
__attribute__((constructor)) static void start(void)
{
    const int error = errno;
    if (begin()) {
        try_operator_new();
        is_inside = false;
    }
    errno = error;
}
