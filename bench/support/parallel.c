#include "support/parallel.h"

#include "support/support.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_THREADS = 32
};

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, argument) != 0) {
        errx(EXIT_BROKEN, "cannot start a thread");
    }
    return thread;
}

typedef struct job_queue {
    parallel_job *job;
    void *context;
    size_t count;
    atomic_size_t next;
} job_queue;

static void *work(void *argument)
{
    job_queue *queue = argument;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++) {
        queue->job(index, queue->context);
    }
    return NULL;
}

void parallel_for(size_t count, parallel_job *job, void *context)
{
    job_queue queue = {.job = job, .context = context, .count = count};
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MAX_THREADS];
    long started = 0;
    for (; started < processors - 1 && started < MAX_THREADS; started++) {
        threads[started] = start_thread(work, &queue);
    }
    work(&queue);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}
