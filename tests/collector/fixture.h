/// One collector over one heap, with a set of roots.
#ifndef ALLOT_TESTS_COLLECTOR_FIXTURE_H
#define ALLOT_TESTS_COLLECTOR_FIXTURE_H

#include "support/testing.h"

#include <allot/collector.h>

enum {
    PAIR,
    VECTOR, ///< Only pointers.
    RECORD,
    KNOT, ///< A record with KNOT_EDGES pointers, all in its fixed part.
    BYTES,
    TYPES
};

enum {
    KNOT_EDGES = 4,
    ROOTS = 16,
    SMALL_HEAP = 32768
};

typedef struct pair {
    struct pair *first;
    struct pair *rest;
} pair;

typedef struct entry {
    uintptr_t number;
    struct record *target;
} entry;

typedef struct record {
    uintptr_t id;
    struct record *target;
    entry entries[];
} record;

extern const allot_collector_type types[TYPES];
extern allot_allocator parent;
extern allot_collector *gc;
extern void *roots[ROOTS];

/// `settings` need no types.
void open_collector_over(allot_allocator allocator, allot_collector_settings settings);
void open_collector_in(void *memory, size_t bytes, allot_collector_settings settings);
#define open_collector(bytes, ...)                                                                 \
    open_collector_in(fenced_memory(bytes), bytes, (allot_collector_settings){__VA_ARGS__})

/// Must succeed.
pair *new_pair(void);

/// Adds up to `count` pairs to the list at `*list`, a root. Returns how many could be had.
size_t grow_list(void **list, size_t count);
size_t list_length(const pair *list);

/// Steps until the cycle, or a new one, is over. Returns how many steps that took.
size_t finish_cycle(uint32_t units);

size_t count_objects(void);
bool is_allocated(const void *object);
void assert_parent_is_empty(void);

int run_pacing_tests(void);
int run_tie_tests(void);
int run_debug_tests(void);

#endif
