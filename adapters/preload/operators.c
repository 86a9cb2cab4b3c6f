// C++'s operators new and delete, under their mangled names, so that a C program that preloads the
// library does not load a C++ runtime.
//
// A program may replace some of them, and the standard says which the others must then call. So the
// derived forms call the basic ones through the dynamic linker. A request that fails is passed to
// the runtime's own operator, which calls malloc, the new-handler and the code that throws.
#include "adapters/preload/quick.h"

#include <dlfcn.h>
#include <stdlib.h>

#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define ALIGNED "St11align_val_t"
#define NOTHROW "RKSt9nothrow_t"

// Weak, so that no compiler assumes that a call reaches the definition in this file.
#define OPERATOR(name) __asm__(name) EXPORTED __attribute__((weak))

typedef struct nothrow_tag nothrow_tag;

typedef union runtime_operator {
    void *address;
    void *(*plain)(size_t bytes);
    void *(*aligned)(size_t bytes, size_t alignment);
    void *(*nothrow)(size_t bytes, const nothrow_tag *tag);
    void *(*aligned_nothrow)(size_t bytes, size_t alignment, const nothrow_tag *tag);
} runtime_operator;

__attribute__((cold, noinline)) static runtime_operator find_in_runtime(const char *name)
{
    // A runtime that only a plug-in needs is outside the global scope.
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++.so.1"};
    void *address = dlsym(RTLD_NEXT, name);
    for (size_t i = 0; address == NULL && i < sizeof runtimes / sizeof runtimes[0]; i++) {
        void *const runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);
        if (runtime != NULL) {
            address = dlsym(runtime, name);
            dlclose(runtime);
        }
    }
    if (address == NULL) {
        system_say("operator new is out of memory, and finds no C++ runtime to throw bad_alloc");
        abort();
    }
    return (runtime_operator){.address = address};
}

static void *try_aligned(size_t bytes, size_t alignment)
{
    return is_power_of_two(alignment) ? preload_alloc_aligned(alignment, bytes) : NULL;
}

__attribute__((noinline)) static void *new_slowly(size_t bytes)
{
    void *const block = try_aligned(bytes, ALLOT_ALIGNMENT);
    return block != NULL ? block : find_in_runtime("_Znw" SIZE).plain(bytes);
}

// Each form of new has a second name, which shows whether the program has replaced the first.

static void *own_new(size_t bytes)
{
    local_bin *const bin = preload_ready_bin(bytes);
    return ALLOT_LIKELY(bin != NULL) ? local_pop(bin) : new_slowly(bytes);
}

static void *own_aligned_new(size_t bytes, size_t alignment)
{
    void *const block = try_aligned(bytes, alignment);
    return block != NULL ? block : find_in_runtime("_Znw" SIZE ALIGNED).aligned(bytes, alignment);
}

void *new_one(size_t bytes) OPERATOR("_Znw" SIZE) __attribute__((alias("own_new")));
void *aligned_new_one(size_t bytes, size_t alignment) OPERATOR("_Znw" SIZE ALIGNED)
    __attribute__((alias("own_aligned_new")));

static void *own_new_array(size_t bytes)
{
    return new_one(bytes);
}

static void *own_aligned_new_array(size_t bytes, size_t alignment)
{
    return aligned_new_one(bytes, alignment);
}

void *new_array(size_t bytes) OPERATOR("_Zna" SIZE) __attribute__((alias("own_new_array")));
void *aligned_new_array(size_t bytes, size_t alignment) OPERATOR("_Zna" SIZE ALIGNED)
    __attribute__((alias("own_aligned_new_array")));

/// Only the runtime can catch what a replaced operator throws.
#define DEFINE_NOTHROW_NEW(name, mangled, is_own, aligned_is_own)                                  \
    void *name(size_t bytes, const nothrow_tag *tag) OPERATOR(mangled SIZE NOTHROW);               \
    void *name(size_t bytes, const nothrow_tag *tag)                                               \
    {                                                                                              \
        void *const block = (is_own) ? preload_alloc(bytes) : NULL;                                \
        return block != NULL ? block : find_in_runtime(mangled SIZE NOTHROW).nothrow(bytes, tag);  \
    }                                                                                              \
    void *aligned_##name(size_t bytes, size_t alignment, const nothrow_tag *tag)                   \
        OPERATOR(mangled SIZE ALIGNED NOTHROW);                                                    \
    void *aligned_##name(size_t bytes, size_t alignment, const nothrow_tag *tag)                   \
    {                                                                                              \
        void *const block = (aligned_is_own) ? try_aligned(bytes, alignment) : NULL;               \
        return block != NULL ? block                                                               \
                             : find_in_runtime(mangled SIZE ALIGNED NOTHROW)                       \
                                   .aligned_nothrow(bytes, alignment, tag);                        \
    }

/// Hides from the compiler that the two may be one function, which it would take as certain.
static bool is_same(uintptr_t linked, uintptr_t own)
{
    const volatile uintptr_t address = linked;
    return address == own;
}

#define IS_OWN(linked, own) is_same((uintptr_t)(linked), (uintptr_t)(own))

DEFINE_NOTHROW_NEW(nothrow_new_one, "_Znw", IS_OWN(new_one, own_new),
                   IS_OWN(aligned_new_one, own_aligned_new))
DEFINE_NOTHROW_NEW(nothrow_new_array, "_Zna",
                   IS_OWN(new_one, own_new) && IS_OWN(new_array, own_new_array),
                   IS_OWN(aligned_new_one, own_aligned_new) &&
                       IS_OWN(aligned_new_array, own_aligned_new_array))

// NOLINTBEGIN(misc-unused-parameters): a block knows its own size and alignment
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DEFINE_DELETE(name, mangled, call, ...)                                                    \
    void name(__VA_ARGS__) OPERATOR(mangled);                                                      \
    void name(__VA_ARGS__)                                                                         \
    {                                                                                              \
        call;                                                                                      \
    }

/// The forms with a size or a tag, which call those without.
#define DEFINE_DERIVED_DELETES(base, mangled)                                                      \
    DEFINE_DELETE(sized_##base, mangled SIZE, base(block), void *block, size_t bytes)              \
    DEFINE_DELETE(nothrow_##base, mangled NOTHROW, base(block), void *block,                       \
                  const nothrow_tag *tag)                                                          \
    DEFINE_DELETE(sized_aligned_##base, mangled SIZE ALIGNED, aligned_##base(block, alignment),    \
                  void *block, size_t bytes, size_t alignment)                                     \
    DEFINE_DELETE(nothrow_aligned_##base, mangled ALIGNED NOTHROW,                                 \
                  aligned_##base(block, alignment), void *block, size_t alignment,                 \
                  const nothrow_tag *tag)

DEFINE_DELETE(delete_one, "_ZdlPv", preload_free(block), void *block)
DEFINE_DELETE(delete_array, "_ZdaPv", delete_one(block), void *block)
DEFINE_DELETE(aligned_delete_one, "_ZdlPv" ALIGNED, preload_free(block), void *block,
              size_t alignment)
DEFINE_DELETE(aligned_delete_array, "_ZdaPv" ALIGNED, aligned_delete_one(block, alignment),
              void *block, size_t alignment)
DEFINE_DERIVED_DELETES(delete_one, "_ZdlPv")
DEFINE_DERIVED_DELETES(delete_array, "_ZdaPv")
// NOLINTEND(misc-unused-parameters)
