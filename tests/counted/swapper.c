#include "counted/swapper.h"

#include "support/testing.h"

#include <allot/heap.h>

typedef struct link {
    struct link *next;
    bool is_alive;
} link;

static allot_heap *heap;
static allot_counter counter;
static void *shared;

static void destroy_link(void *object)
{
    link *const self = object;
    assert_true(self->is_alive);
    self->is_alive = false;
    allot_release(self->next);
}

static const allot_counted_type link_type = {&counter, destroy_link};

static link *new_link(link *next)
{
    link *const self = allot_counted_new(&link_type, sizeof *self);
    if (self == NULL) {
        return next;
    }
    *self = (link){next, true};
    return self;
}

static void *heap_alloc(allot_instance *self, size_t alignment, size_t bytes)
{
    return allot_heap_aligned_alloc((allot_heap *)self, alignment, bytes);
}

static void heap_free(allot_instance *self, void *block)
{
    allot_heap_free((allot_heap *)self, block);
}

void start_swapping(void)
{
    static const allot_operations operations = {.alloc = heap_alloc, .free = heap_free};
    static unsigned char memory[1536 * sizeof(void *)];
    heap = allot_heap_init(memory, sizeof memory);
    allot_counter_init(&counter, (allot_allocator){&operations, (allot_instance *)heap});
    shared = new_link(NULL);
}

void deal(swapper *swappers, size_t count)
{
    for (size_t slot = 0; slot < SWAPPER_SLOTS; slot++) {
        link *const dealt = new_link(allot_retain(shared));
        for (size_t i = 0; i < count; i++) {
            swappers[i].held[slot] = (slot + i) % 2 == 0 ? allot_retain(dealt) : NULL;
            swappers[i].watched[slot] = allot_counted_weaken(dealt);
        }
        allot_release(dealt);
    }
}

void swap_once(swapper *self)
{
    void **const held = &self->held[random_below(&self->seed, SWAPPER_SLOTS)];
    link *const seen =
        allot_counted_upgrade(self->watched[random_below(&self->seed, SWAPPER_SLOTS)]);
    assert_true(seen == NULL || seen->is_alive);
    switch (random_below(&self->seed, 4)) {
    case 0:
        *held = new_link(*held != NULL ? *held : allot_retain(shared));
        break;
    case 1:
        allot_release_later(*held);
        *held = allot_retain(seen);
        break;
    default:
        allot_release(*held);
        *held = allot_retain(shared);
    }
    allot_release(seen);
}

void give_up_all(swapper *self)
{
    for (size_t slot = 0; slot < SWAPPER_SLOTS; slot++) {
        allot_counted_drop(self->watched[slot]);
        allot_release(self->held[slot]);
    }
}

void finish_swapping(void)
{
    assert_int_equal(allot_counter_drain(&counter, SIZE_MAX), 0);
    assert_int_equal(allot_counted_references(shared), 1);
    allot_release(shared);
    assert_int_equal(allot_heap_stats(heap).used_bytes, 0);
}
