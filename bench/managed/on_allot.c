// The workloads on Allot's collector, with its default settings, over a heap.
#include "managed/workloads.h"

#include "support/support.h"

#include <allot/heap.h>

#include <string.h>

static allot_collector *collector;

static inline void *managed_new(uint32_t type, size_t bytes)
{
    void *const object = allot_collector_alloc(collector, type, bytes);
    if (object == NULL) {
        errx(EXIT_BROKEN, "Allot's collector ran out of memory");
    }
    return object;
}

static inline void managed_set(const void *object, void *place, const void *value)
{
    (void)object;
    allot_collector_set(collector, place, value);
}

static inline void managed_fill(void *object, void *place, const void *value)
{
    (void)object;
    memcpy(place, &value, sizeof value);
}

static inline void managed_hold(allot_scope *scope, void *pointers, size_t count)
{
    allot_scope_open(collector, scope, pointers, count);
}

static inline void managed_let_go(allot_scope *scope)
{
    allot_scope_close(collector, scope);
}

void run_on_allot(const collector_job *job, collector_result *result)
{
    static const allot_collector_type types[] = {
        [TREE] = {.bytes = sizeof(tree), .pointers = 0x3},
        [VERTEX] = {.bytes = sizeof(vertex), .pointers = 0xF},
        [TABLE] = {.element_bytes = sizeof(void *), .element_pointers = 1},
    };
    unsigned char *const memory = must_calloc(job->memory_bytes, 1);
    memset(memory, 1, job->memory_bytes);
    allot_heap *const heap =
        allot_heap_init(memory + ALLOT_COLLECTOR_BYTES, job->memory_bytes - ALLOT_COLLECTOR_BYTES);
    const allot_collector_settings settings = {.types = types, .type_count = COUNT_OF(types)};
    collector = allot_collector_init(memory, ALLOT_COLLECTOR_BYTES, allot_heap_as_allocator(heap),
                                     &settings);
    run_workload(job, result);
    free(memory);
}
