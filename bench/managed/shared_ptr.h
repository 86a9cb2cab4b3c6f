/// The peer's side of counts.c. Each function runs its operation COUNT_CALLS times.
#ifndef BENCH_MANAGED_SHARED_PTR_H
#define BENCH_MANAGED_SHARED_PTR_H

#ifdef __cplusplus
extern "C" {
#endif

enum {
    COUNT_CALLS = 500000,
    MESSAGE_BYTES = 48
};

/// Makes the compiler take it that `pointer` and all memory have been read.
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

void shared_ptr_copy(void *unused);
void shared_ptr_lock(void *unused);
void shared_ptr_make(void *unused);

#ifdef __cplusplus
}
#endif

#endif
