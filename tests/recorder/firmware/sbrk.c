// libnosys's has no limit, so no request would fail.
#include <stddef.h>

#ifdef __ARM_ARCH_6M__
#define MEMORY_BYTES 4096
#else
#define MEMORY_BYTES 32768
#endif

void *_sbrk(ptrdiff_t bytes); // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void *_sbrk(ptrdiff_t bytes) // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
{
    static _Alignas(8) char memory[MEMORY_BYTES];
    static ptrdiff_t used;
    if (bytes > (ptrdiff_t)sizeof memory - used) {
        return (void *)-1; // NOLINT(performance-no-int-to-ptr): sbrk's contract
    }
    used += bytes;
    return memory + used - bytes;
}
