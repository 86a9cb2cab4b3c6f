// Guards through malloc and new.
#define _DEFAULT_SOURCE 1 // NOLINT(bugprone-reserved-identifier,cert-dcl*): the libc reads it
#include "guard/firmware.h"

#include <stdlib.h> // First, or Clang finds newlib's two declarations of malloc at odds.

#include <errno.h>
#include <malloc.h>
#include <new>

// NOLINTBEGIN(clang-analyzer-*): the mistakes are the test

static void *volatile blocks[10];

SITE_FUNCTION static void allocate_each_way()
{
    void *aligned = nullptr;
    blocks[0] = malloc(10);
    blocks[1] = calloc(2, 5);
    blocks[2] = realloc(blocks[9], 10);
    blocks[3] = realloc(blocks[9], 0);
    blocks[4] = memalign(64, 10);
    blocks[5] = posix_memalign(&aligned, 64, 10) == 0 ? aligned : nullptr;
    blocks[6] = _malloc_r(_REENT, 10);
    blocks[7] = operator new(10);
    blocks[8] = operator new[](10, std::align_val_t{32}, std::nothrow);
}

SITE_FUNCTION static void free_each_way()
{
    free(blocks[0]);
    _free_r(_REENT, blocks[1]);
    blocks[9] = realloc(blocks[2], 0);
    operator delete(blocks[3]);
    NO_TAIL_CALL();
}

static void each_call_notes_its_own_caller()
{
    allocate_each_way();
    for (size_t i = 0; i < 9; i++) {
        assert_site_in(label_of(blocks[i]).allocated_at, allocate_each_way);
    }
    free_each_way();
    for (size_t i = 0; i < 4; i++) {
        free(blocks[i]);
        assert_site_in(claim_fault(ALLOT_FAULT_DOUBLE_FREE, blocks[i]).label.freed_at,
                       free_each_way);
    }
}

static void a_string_without_room_for_its_end_is_an_overrun()
{
    char *const text = static_cast<char *>(blocks[6]);
    memcpy(text, "0123456789", 11);
    free(blocks[6]);
    assert_int_equal(claim_fault(ALLOT_FAULT_OVERRUN, blocks[6]).offset, 10);
}

static void a_lost_block_is_found_from_the_programs_data()
{
    const allot_allocator heap = allot_system_as_allocator();
    const allot_root root = {const_cast<void **>(blocks), sizeof blocks};
    allot_leak_group group;
    blocks[7] = nullptr;
    assert_int_equal(allot_leaks_unreachable(heap, &root, 1, &group, 1).blocks, 1);
    assert_site_in(group.site, allocate_each_way);
}

static void an_injected_failure_sets_errno()
{
    assert_true(allot_fail_request(allot_system_as_allocator(), 1, ALLOT_FAIL_ONCE));
    errno = 0;
    blocks[9] = malloc(1);
    assert_null(blocks[9]);
    assert_int_equal(errno, ENOMEM);
}

// NOLINTEND(clang-analyzer-*)

int main()
{
    each_call_notes_its_own_caller();
    a_lost_block_is_found_from_the_programs_data();
    a_string_without_room_for_its_end_is_an_overrun();
    an_injected_failure_sets_errno();
    return 0;
}
