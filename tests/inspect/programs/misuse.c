// A Linux process with guards. It misuses a fresh heap in each way, and stops for gdb after each.
#include <allot/guard.h>
#include <allot/heap.h>

#include <signal.h>
#include <string.h>

static unsigned char memory[4096];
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
    return 0;
}
