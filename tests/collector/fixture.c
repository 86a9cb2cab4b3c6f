#include "collector/fixture.h"

#include <allot/heap.h>
#include <allot/leaks.h>

#include <string.h>

const allot_collector_type types[TYPES] = {
    [PAIR] = {sizeof(pair), ALLOT_POINTER_AT(pair, first) | ALLOT_POINTER_AT(pair, rest), 0, 0},
    [VECTOR] = {0, 0, sizeof(void *), 1},
    [RECORD] = {offsetof(record, entries), ALLOT_POINTER_AT(record, target), sizeof(entry),
                ALLOT_POINTER_AT(entry, target)},
    [KNOT] = {sizeof(record) + (KNOT_EDGES - 1) * sizeof(entry), 0xAA, 0, 0},
};

allot_allocator parent;
allot_collector *gc;
void *roots[ROOTS];

void open_collector_over(allot_allocator allocator, allot_collector_settings settings)
{
    static unsigned char state[ALLOT_COLLECTOR_BYTES + 1];
    static allot_scope root_set;
    parent = allocator;
    settings.types = types;
    settings.type_count = TYPES;
    memset(state, 0xA5, sizeof state);
    gc = allot_collector_init(state + 1, ALLOT_COLLECTOR_BYTES, parent, &settings);
    assert_non_null(gc);
    memset(roots, 0, sizeof roots);
    allot_collector_add_roots(gc, &root_set, roots, ROOTS);
}

void open_collector_in(void *memory, size_t bytes, allot_collector_settings settings)
{
    open_collector_over(allot_heap_as_allocator(allot_heap_init(memory, bytes)), settings);
}

pair *new_pair(void)
{
    pair *const made = allot_collector_alloc(gc, PAIR, sizeof *made);
    assert_non_null(made);
    return made;
}

size_t grow_list(void **list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pair *const made = allot_collector_alloc(gc, PAIR, sizeof *made);
        if (made == NULL) {
            return i;
        }
        made->rest = *list;
        ALLOT_COLLECTOR_SET(gc, *list, made);
    }
    return count;
}

size_t list_length(const pair *list)
{
    size_t length = 0;
    for (; list != NULL; list = list->rest) {
        length++;
    }
    return length;
}

size_t finish_cycle(uint32_t units)
{
    size_t steps = 1;
    while (allot_collector_step(gc, units)) {
        steps++;
    }
    return steps;
}

static bool count_one(const allot_block *block, void *count)
{
    (void)block;
    ++*(size_t *)count;
    return true;
}

size_t count_objects(void)
{
    size_t count = 0;
    allot_collector_walk(gc, count_one, &count);
    return count;
}

static bool look_for(const allot_block *block, void *context)
{
    const void **const wanted = context;
    *wanted = block->address == *wanted ? NULL : *wanted;
    return *wanted != NULL;
}

bool is_allocated(const void *object)
{
    allot_collector_walk(gc, look_for, &object);
    return object == NULL;
}

void assert_parent_is_empty(void)
{
#if ALLOT_GUARDS
    assert_int_equal(allot_leaks_since(parent, (allot_checkpoint){0}, NULL, 0).blocks, 0);
#else
    assert_int_equal(allot_stats_of(parent).used_bytes, 0);
#endif
}
