// A Linux process with guards. It misuses a fresh heap in each way, and stops for gdb after each.
#include <allot/arena.h>
#include <allot/guard.h>
#include <allot/heap.h>
#include <allot/pool.h>
#include <allot/slab.h>

#include <signal.h>
#include <string.h>

static unsigned char memory[16384];
static allot_heap *heap;
static char *names[3];
static allot_owner owner;

allot_owner allot_current_owner(void)
{
    return owner;
}

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    (void)fault;
    (void)allocator;
    (void)pointer;
}

static char *new_name(void)
{
    return allot_heap_alloc(heap, 21);
}

static void drop_name(char *name)
{
    allot_heap_free(heap, name);
}

static void lose_a_block(void)
{
    owner.number = 1;
    allot_heap_alloc(heap, 100);
}

static void start_over(void)
{
    raise(SIGTRAP);
    owner.number = 2;
    heap = allot_heap_init(memory, sizeof memory);
    for (size_t i = 0; i < 3; i++) {
        names[i] = new_name();
    }
}

int main(void)
{
    start_over();
    lose_a_block();
    drop_name(names[0]);
    drop_name(names[0]);

    start_over();
    names[1][21] = '\0';

    start_over();
    memset(names[0], 'A', 100);

    start_over();
    names[1][-6] = 1;

    start_over();
    drop_name(names[1]);
    names[1][5] = 1;

    start_over();
    drop_name(names[1]);
    names[1][5] = 1;
    allot_empty_quarantine(allot_heap_as_allocator(heap));

    start_over();
    allot_fail_request(allot_heap_as_allocator(heap), 1, ALLOT_FAIL_ONCE);
    new_name();

    start_over();
    allot_pool *pool = allot_pool_init(allot_heap_alloc(heap, 1000), 1000, 21, 1);
    names[0] = (char *)pool;
    ((char *)allot_pool_alloc(pool))[21] = 1;

    start_over();
    allot_slab *slab = allot_slab_init(heap);
    names[0] = (char *)slab;
    ((char *)allot_slab_alloc(slab, 21))[21] = 1;

    start_over();
    allot_arena *arena = allot_arena_create(allot_heap_as_allocator(heap), 1000);
    names[0] = (char *)arena;
    allot_arena_alloc(arena, 5);
    ((char *)allot_arena_aligned_alloc(arena, 64, 21))[21] = 1;

    start_over();
    return 0;
}
