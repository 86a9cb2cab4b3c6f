// The workloads on Boehm's collector at its best: all of its memory from the start, no padding for
// interior pointers, free lists in the caller, and in incremental mode a barrier in place of page
// faults, early cycles and a short time limit. Its own tables lie outside the memory that it is
// given.
#include "managed/workloads.h"

#include "support/support.h"

#define GC_THREADS
#define GC_NO_THREAD_REDIRECTS
#include <gc/gc.h>
#include <string.h>

static void *free_lists[TABLE];
static bool is_incremental;

static inline void *managed_new(uint32_t type, size_t bytes)
{
    void *object = type == TABLE ? GC_malloc(bytes) : free_lists[type];
    if (object == NULL && type != TABLE) {
        object = GC_malloc_many(bytes);
    }
    if (object == NULL) {
        errx(EXIT_BROKEN, "Boehm's collector ran out of memory");
    }
    if (type != TABLE) {
        free_lists[type] = GC_NEXT(object);
        GC_NEXT(object) = NULL;
    }
    return object;
}

static inline void managed_set(const void *object, void *place, const void *value)
{
    memcpy(place, &value, sizeof value);
    if (object != NULL && is_incremental) {
        GC_end_stubborn_change(place);
        GC_reachable_here(value);
    }
}

static inline void managed_fill(void *object, void *place, const void *value)
{
    managed_set(object, place, value);
}

static inline void managed_hold(allot_scope *scope, void *pointers, size_t count)
{
    (void)scope;
    (void)pointers;
    (void)count;
}

static inline void managed_let_go(allot_scope *scope)
{
    (void)scope;
}

void run_on_boehm(const collector_job *job, collector_result *result)
{
    GC_set_all_interior_pointers(0);
    GC_set_markers_count(1); // So that all its work is this thread's.
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_manual_vdb_allowed(1);
    GC_set_no_dls(1); // No static data is a root but the free lists.
    GC_INIT();
    GC_clear_roots();
    GC_add_roots((void *)free_lists, (void *)(free_lists + TABLE));
    GC_set_max_heap_size(job->memory_bytes);
    GC_set_max_retries(2);
    // At 1 it collects as seldom as it can, which leaves an incremental cycle no room to finish.
    GC_set_free_space_divisor(is_incremental ? 3 : 1);
    if (!GC_expand_hp(job->memory_bytes - GC_get_heap_size() - 4096)) {
        errx(EXIT_BROKEN, "Boehm's collector refused its memory");
    }
    if (is_incremental) {
        GC_set_time_limit_tv((struct GC_timeval_s){.tv_nsec = 50000});
        GC_set_rate(40);
        GC_set_max_prior_attempts(3);
        GC_enable_incremental();
    }
    run_workload(job, result);
}

void run_on_incremental_boehm(const collector_job *job, collector_result *result)
{
    is_incremental = true;
    run_on_boehm(job, result);
}
