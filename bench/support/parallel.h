/// Threads, and independent jobs spread over the host's processors.
#ifndef BENCH_SUPPORT_PARALLEL_H
#define BENCH_SUPPORT_PARALLEL_H

#include <pthread.h>
#include <stddef.h>

/// pthread_create that exits on failure.
pthread_t start_thread(void *(*run)(void *), void *argument);

typedef void parallel_job(size_t index, void *context);

/// Runs `job` for each index below `count`, and returns when all are done.
///
/// glibc's malloc takes locks for good once a thread has started: time it before calling this.
void parallel_for(size_t count, parallel_job *job, void *context);

#endif
