#include "adapters/preload/threads.h"

#include "adapters/preload/arenas.h"
#include "adapters/preload/reserve.h"
#include "adapters/preload/stash.h"
#include "local/access.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

enum {
    /// glibc frees a few blocks after a thread's last destructor, too late to leave a local again.
    FREES_BEFORE_JOINING = 256
};

typedef enum start_stage {
    NOT_STARTED,
    STARTING,
    STARTED,
} start_stage;

group_tables threads_tables;

static _Alignas(allot_local) uint8_t
    no_local_bytes[sizeof(allot_local) + MOST_CLASSES * sizeof(local_bin)];
#define NO_LOCAL ((allot_local *)no_local_bytes)

_Thread_local allot_local *threads_current = NO_LOCAL;

static _Thread_local struct {
    bool has_ended;
    unsigned frees;
    allot_local *forking; ///< Claimed, so that no visitor is at work on it in the child.
} thread;

static shared_word stage;
static bool has_read_environment;
static pthread_key_t exit_key;

/// Each thread may hold a few slots of every class, which a small reserve cannot afford.
static uint32_t largest_slot_for_reserve(void)
{
    uint32_t bytes = MAP_STRETCH_BYTES;
    while (bytes < LARGEST_REAL_TIME_SLOT && bytes < reserve_status.bytes / 2048U) {
        bytes *= 2U;
    }
    return bytes;
}

static local_shape shape_for_mode(void)
{
    // Small batches keep the longest call short, and large ones the mean.
    const uint32_t batch = system_is_real_time ? 4U : 32U;
    return (local_shape){
        .stretch_bytes = MAP_STRETCH_BYTES,
        .largest_slot = system_is_real_time ? largest_slot_for_reserve() : LARGEST_SLOT,
        .fineness = 8,
        // Outside real-time mode, the slots that are not reached take no memory.
        .first_chunk_bytes = system_is_real_time ? 16 << 10 : 64 << 10,
        .most_chunk_bytes = 64 << 10,
        .most_wide_slots = system_is_real_time ? 16U : 2U,
        .most_slot_alignment = 4096,
        .cache_bytes = 128 << 10,
        .most_depth = system_is_real_time ? 30U : 126U,
        .most_batch = batch,
        .drain_budget = 2U * batch,
        .weight_shift = 13,
        .most_backlog = 512,
        .most_kept_kib = system_is_real_time ? (uint32_t)(reserve_status.bytes / 2048U) : 512U,
        // A thread that wakes during a visit waits for the visitor, whatever their priorities.
        .visits_sleepers = !system_is_real_time,
        .gathers_posts = true,
        .parent_never_waits = true,
    };
}

/// The quick path needs a bin for each size to LARGEST_SLOT, even if that bin stays empty.
static void open_group(void)
{
    local_shape shape = shape_for_mode();
    const uint32_t largest_slot = shape.largest_slot;
    shape.largest_slot = largest_slot > LARGEST_SLOT ? largest_slot : LARGEST_SLOT;
    allot_local_open_group(&threads_tables.group, &shape, threads_tables.classes,
                           threads_tables.routes);
    threads_tables.group.shape.largest_slot = largest_slot;
}

static void on_thread_exit(void *local)
{
    thread.has_ended = true;
    threads_current = NO_LOCAL;
    (void)stash_empty(local);
    allot_local_leave(local);
}

static void before_fork(void)
{
    thread.forking = threads_begin_call();
    for (unsigned rounds = 0; thread.forking != NULL && !local_claim(thread.forking); rounds++) {
        system_wait(rounds);
    }
    arenas_freeze();
}

/// In the child the other threads' locals are as if asleep, and visitors drain their lists.
static void after_fork(bool in_child)
{
    arenas_thaw(in_child);
    if (thread.forking != NULL) {
        local_unclaim(thread.forking);
        threads_end_call(thread.forking);
    }
    if (in_child && reserve_status.bytes != 0) {
        reserve_status.lock_error = ECHILD; // Locks are not inherited.
    }
}

static void after_fork_in_parent(void)
{
    after_fork(false);
}

static void after_fork_in_child(void)
{
    after_fork(true);
}

/// The first call does this. It may come before any constructor, even before libc has the
/// environment.
static void start(void)
{
    if (ALLOT_LIKELY(shared_load(NULL, &stage) == STARTED)) {
        return;
    }
    if (!shared_replace(NULL, &stage, NOT_STARTED, STARTING)) {
        for (unsigned rounds = 0; shared_load(NULL, &stage) != STARTED; rounds++) {
            system_wait(rounds);
        }
        return;
    }
    has_read_environment = environ != NULL;
    reserve_start();
    open_group();
    const bool has_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
    shared_store(NULL, &stage, STARTED);
    // This may allocate.
    if (!has_key || pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0) {
        system_say("cannot register for thread exit and fork");
        _exit(SYSTEM_CANNOT_START);
    }
}

/// So that the reserve is made before main, even by a program that allocates only later.
__attribute__((constructor(101))) static void start_before_main(void)
{
    start();
    if (has_read_environment) {
        return;
    }
    reserve_start();
    if (system_is_real_time) {
        threads_tables.group.shape.visits_sleepers = false;
    }
}

allot_local *threads_begin_call(void)
{
    if (ALLOT_LIKELY(threads_current != NO_LOCAL)) {
        return threads_current;
    }
    start();
    if (threads_current != NO_LOCAL) {
        return threads_current;
    }
    allot_local *const local = allot_local_join(&threads_tables.group, ALLOT_NO_QUOTA);
    if (local != NULL && !thread.has_ended) {
        threads_current = local; // First, since the next call may allocate.
        (void)pthread_setspecific(exit_key, local);
    }
    return local;
}

void threads_end_call(allot_local *local)
{
    if (ALLOT_UNLIKELY(local != threads_current)) {
        allot_local_leave(local);
    }
}

__attribute__((noinline)) void threads_dispose(void *block)
{
    if (ALLOT_UNLIKELY(threads_current == NO_LOCAL) && !thread.has_ended &&
        ++thread.frees == FREES_BEFORE_JOINING) {
        const int saved_errno = errno;
        (void)threads_begin_call();
        errno = saved_errno;
    }
    allot_local *const local = threads_current != NO_LOCAL ? threads_current : NULL;
    allot_local_dispose(&threads_tables.group, local, block);
    threads_trim_if_shrinking();
}

static void trim_own_local(void)
{
    if (threads_current != NO_LOCAL) {
        (void)stash_empty(threads_current);
        allot_local_trim(threads_current);
    }
}

void threads_trim_if_shrinking(void)
{
    // Each cached slot pins a chunk, which a program that is shrinking has no use for.
    if (ALLOT_UNLIKELY(arenas_have_shrunk())) {
        trim_own_local();
    }
}

void threads_collect(void)
{
    trim_own_local();
    allot_local_group_collect(&threads_tables.group);
}
