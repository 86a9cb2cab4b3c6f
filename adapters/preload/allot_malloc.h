/// What liballot-malloc offers beyond glibc's malloc family. See docs/linux.md.
#ifndef ALLOT_MALLOC_H
#define ALLOT_MALLOC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct allot_reserve {
    size_t bytes;   ///< What ALLOT_RESERVE asked for. 0 outside real-time mode.
    int lock_error; ///< 0 if the reserve is locked in RAM. Otherwise the errno that says why not.
} allot_reserve;

/// Weak, so that a program that may run without the library can test its address first.
__attribute__((weak)) allot_reserve allot_malloc_reserve(void);

#ifdef __cplusplus
}
#endif

#endif
