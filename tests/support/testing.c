#include "support/testing.h"

#include <allot/guard.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Thread_local unsigned long locks_taken;
_Thread_local unsigned long locks_held;
_Thread_local void (*before_lock)(void);
_Thread_local void (*after_unlock)(void);

static _Thread_local reports told;

static struct {
    void *address;
    size_t bytes;
} mappings[4096];
static size_t mapping_count;

void allot_on_fault(allot_fault fault, const void *allocator, const void *pointer)
{
    assert_int_equal(locks_held, 0);
    told.faults++;
    told.fault = fault;
    told.allocator = allocator;
    told.pointer = pointer;
}

void allot_on_out_of_memory(const void *allocator, size_t bytes)
{
    assert_int_equal(locks_held, 0);
    told.shortages++;
    told.allocator = allocator;
    told.shortage_bytes = bytes;
}

reports take_reports(void)
{
    const reports taken = told;
    told = (reports){0};
    return taken;
}

void assert_one_fault(allot_fault fault, const void *pointer)
{
    const reports taken = take_reports();
    assert_int_equal(taken.faults, 1);
    assert_int_equal(taken.fault, fault);
    assert_ptr_equal(taken.pointer, pointer);
}

int start_promise(void **state)
{
    (void)state;
    before_lock = NULL;
    after_unlock = NULL;
    take_reports();
    return 0;
}

int finish_promise(void **state)
{
    (void)state;
    for (; mapping_count > 0; mapping_count--) {
        allot_disown_memory(mappings[mapping_count - 1].address, mappings[mapping_count - 1].bytes);
        munmap(mappings[mapping_count - 1].address, mappings[mapping_count - 1].bytes);
    }
    assert_int_equal(take_reports().faults, 0);
    assert_int_equal(locks_held, 0);
    return 0;
}

void needs_checks(void)
{
    if (!ALLOT_CHECKS) {
        skip();
    }
}

uint8_t *fenced_memory(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t inner = (bytes + page - 1) / page * page;
    uint8_t *const outer =
        mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(outer != MAP_FAILED && mapping_count < COUNT_OF(mappings));
    mappings[mapping_count].address = outer;
    mappings[mapping_count++].bytes = inner + 2 * page;
    assert_int_equal(mprotect(outer + page, inner, PROT_READ | PROT_WRITE), 0);

    // Only the start of a huge one is dirtied, so that the rest costs nothing.
    const size_t dirty_limit = (size_t)4 << 20;
    uint8_t *const memory = outer + page + inner - bytes;
    memset(memory, 0xA5, bytes < dirty_limit ? bytes : dirty_limit);
    return memory;
}

void *wrapping_memory(size_t bytes)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): no object lies there
    return (void *)((uintptr_t)0 - bytes / 2);
}

snapshot take_snapshot(const void *memory, size_t bytes)
{
    return (snapshot){memory, memcpy(fenced_memory(bytes), memory, bytes), bytes};
}

void assert_unchanged(const snapshot *before)
{
    if (memcmp(before->memory, before->copy, before->bytes) != 0) {
        assert_memory_equal(before->memory, before->copy, before->bytes);
    }
}

static uint8_t pattern_byte(uint32_t seed, size_t position)
{
    return (uint8_t)((seed * 2654435761U >> 16) + position * 31U + (position >> 8));
}

void fill_pattern(void *block, size_t bytes, uint32_t seed)
{
    for (size_t i = 0; i < bytes; i++) {
        ((uint8_t *)block)[i] = pattern_byte(seed, i);
    }
}

bool has_pattern(const void *block, size_t bytes, uint32_t seed)
{
    for (size_t i = 0; i < bytes; i++) {
        if (((const uint8_t *)block)[i] != pattern_byte(seed, i)) {
            return false;
        }
    }
    return true;
}

bool see_nothing(const allot_block *block, void *context)
{
    (void)block;
    (void)context;
    return true;
}

bool stop_at_once(const allot_block *block, void *visits)
{
    (void)block;
    ++*(int *)visits;
    return false;
}

static _Thread_local struct {
    unsigned unlocks_to_go;
    void (*handler)(void);
} pending_interrupt;

static void count_down_to_interrupt(void)
{
    if (pending_interrupt.unlocks_to_go-- == 0) {
        after_unlock = NULL;
        pending_interrupt.handler();
    }
}

void interrupt_after_unlocks(unsigned unlocks, void (*handler)(void))
{
    pending_interrupt.unlocks_to_go = unlocks;
    pending_interrupt.handler = handler;
    after_unlock = count_down_to_interrupt;
}
