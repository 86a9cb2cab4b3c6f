// Managed memory on the emulated core, with default settings, over a heap.
#include "managed/images/scenes.h"

#include <allot/collector.h>
#include <allot/counted.h>
#include <allot/heap.h>

allot_collector *bench_begin(unsigned char *memory, size_t bytes, scene chosen);
void bench_mutate(void);
void *bench_cons(void);
void bench_store(void);
uint32_t bench_stalls(void);
void *bench_counted(void *memory, size_t bytes);
void *bench_retain(void *object);
void bench_release(void *object);

enum {
    CELL,
    VECTOR,
    MOST_SLOTS = 512
};

typedef struct cell {
    void *head;
    void *tail;
} cell;

static allot_collector *collector;
static scene playing;
static void **slots;
static uint32_t slot_count;
static uint32_t seed;

static void **random_slot(void)
{
    seed = seed * 1664525U + 1013904223U;
    return &slots[(seed >> 16) % slot_count];
}

static void finalise_nothing(allot_collector *owner, void *object)
{
    (void)owner;
    (void)object;
}

void *bench_cons(void)
{
    return allot_collector_alloc(collector, CELL, sizeof(cell));
}

void bench_store(void)
{
    void **const slot = &slots[seed++ & (slot_count - 1U)];
    void *const held = *slot;
    ALLOT_COLLECTOR_SET(collector, *slot, held);
}

void bench_mutate(void)
{
    void **const slot = random_slot();
    if (playing == SCENE_VECTORS || playing == SCENE_LARGE) {
        const size_t bytes = playing == SCENE_LARGE ? 128 : sizeof(void *);
        ALLOT_COLLECTOR_SET(collector, *slot, allot_collector_alloc(collector, VECTOR, bytes));
        return;
    }
    cell *const made = bench_cons();
    ALLOT_COLLECTOR_SET(collector, *slot, made);
    if (playing == SCENE_LISTS) {
        ALLOT_COLLECTOR_SET(collector, made->tail, bench_cons());
    } else if (playing == SCENE_WEAK) {
        ALLOT_COLLECTOR_SET(collector, *random_slot(), allot_collector_weaken(collector, made));
    } else if (playing == SCENE_FINALISERS) {
        (void)allot_collector_finalise(collector, made, finalise_nothing);
    }
}

allot_collector *bench_begin(unsigned char *memory, size_t bytes, scene chosen)
{
    static const allot_collector_type types[] = {
        [CELL] = {.bytes = sizeof(cell), .pointers = 3},
        [VECTOR] = {.element_bytes = sizeof(void *), .element_pointers = 1},
    };
    static unsigned char state[ALLOT_COLLECTOR_BYTES];
    static allot_scope scopes[MOST_SLOTS];
    static void *roots[MOST_SLOTS];
    const allot_collector_settings settings = {.types = types, .type_count = 2};
    collector = allot_collector_init(
        state, sizeof state, allot_heap_as_allocator(allot_heap_init(memory, bytes)), &settings);
    playing = chosen;
    slot_count = (uint32_t)bytes / 512U;
    slots = roots;
    if (chosen == SCENE_ROOTS) {
        allot_collector_add_roots(collector, scopes, roots, slot_count);
    } else if (chosen == SCENE_SCOPES) {
        for (uint32_t i = 0; i < slot_count; i++) {
            allot_scope_open(collector, &scopes[i], &roots[i], 1);
        }
    } else {
        roots[0] = slots = allot_collector_alloc(collector, VECTOR, slot_count * sizeof *slots);
        allot_collector_add_roots(collector, scopes, roots, 1);
    }
    for (uint32_t i = 0; i < 4 * slot_count; i++) {
        bench_mutate();
    }
    return collector;
}

uint32_t bench_stalls(void)
{
    return allot_collector_stats(collector).stalls;
}

void *bench_counted(void *memory, size_t bytes)
{
    static allot_counter counter;
    static const allot_counted_type type = {.counter = &counter};
    allot_counter_init(&counter, allot_heap_as_allocator(allot_heap_init(memory, bytes)));
    return allot_counted_new(&type, 32);
}

void *bench_retain(void *object)
{
    return allot_retain(object);
}

void bench_release(void *object)
{
    allot_release(object);
}
