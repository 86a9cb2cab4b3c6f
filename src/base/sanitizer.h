/// What AddressSanitizer and Valgrind are told. In other builds all of it is empty.
#ifndef ALLOT_BASE_SANITIZER_H
#define ALLOT_BASE_SANITIZER_H

#include "base/compiler.h"

#define ALLOT_SANITIZES (ALLOT_SANITIZER || ALLOT_VALGRIND)

#if ALLOT_SANITIZER
#include <sanitizer/asan_interface.h>
#define sanitizer_hide(memory, bytes) __asan_poison_memory_region(memory, bytes)
#define sanitizer_reveal(memory, bytes) __asan_unpoison_memory_region(memory, bytes)
#elif ALLOT_VALGRIND
#include <valgrind/memcheck.h>
#define sanitizer_hide(memory, bytes) ((void)VALGRIND_MAKE_MEM_NOACCESS(memory, bytes))
#define sanitizer_reveal(memory, bytes) ((void)VALGRIND_MAKE_MEM_DEFINED(memory, bytes))
#else
#define sanitizer_hide(memory, bytes) ((void)(memory), (void)(bytes))
#define sanitizer_reveal(memory, bytes) ((void)(memory), (void)(bytes))
#endif

// Between the first two, which nest, Valgrind reports nothing of this thread. AddressSanitizer
// needs no such thing, since Allot's own code is built without it.
#if ALLOT_VALGRIND

ALLOT_INLINE void sanitizer_look_away(void)
{
    VALGRIND_DISABLE_ERROR_REPORTING;
}

ALLOT_INLINE void sanitizer_look_again(void)
{
    VALGRIND_ENABLE_ERROR_REPORTING;
}

/// For a result that came of a word which is partly forbidden, and would count as uninitialised.
ALLOT_INLINE uint32_t sanitizer_vouch_for(uint32_t value)
{
    sanitizer_reveal(&value, sizeof value);
    return value;
}

#else
#define sanitizer_look_away() ((void)0)
#define sanitizer_look_again() ((void)0)
#define sanitizer_vouch_for(value) (value)
#endif

#endif
