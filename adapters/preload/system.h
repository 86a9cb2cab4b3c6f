/// The calls to the kernel. None changes errno.
#ifndef ALLOT_PRELOAD_SYSTEM_H
#define ALLOT_PRELOAD_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

// Linux 5.14's, which older headers lack. An older kernel refuses it.
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define SYSTEM_HUGE_PAGE_BYTES ((size_t)2 << 20)

/// The dynamic loader's exit status, when a program cannot be started.
#define SYSTEM_CANNOT_START 127

/// Whether the reserve is all there is, so that no call may reach the kernel. Set once, at start.
extern bool system_is_real_time;

void system_become_real_time(void);

size_t system_page_bytes(void);

/// Zeroed pages, or NULL.
void *system_map(size_t bytes);

/// As system_map, and at the start of a huge page if there is address space to spare.
void *system_map_aligned(size_t bytes);

/// Where the pages now are, or NULL if they are unchanged.
void *system_remap(void *memory, size_t old_bytes, size_t bytes);

void system_unmap(void *memory, size_t bytes);

/// Whether madvise succeeded.
bool system_advise(uintptr_t address, size_t bytes, int advice);

/// Seconds since some moment, without a system call.
int64_t system_seconds(void);

/// Lets a little time pass, for a caller that has waited `rounds` times already. In real-time mode
/// it only spins, unless the program's priorities could make that go on for ever.
void system_wait(unsigned rounds);

/// Writes "allot: ", the text and a newline to standard error, without allocating.
__attribute__((format(printf, 1, 2))) void system_say(const char *format, ...);

/// Tells the core that it is spinning.
static inline void system_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__) || defined(__arm__)
    __asm__ volatile("yield");
#endif
}

#endif
