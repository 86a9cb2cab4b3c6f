#include "local/fixture.h"

fixture two_locals(size_t heap_bytes)
{
    fixture f = {.memory = fenced_memory(heap_bytes)};
    f.heap = allot_heap_init(f.memory, heap_bytes);
    f.group = allot_local_group_init(f.heap);
    assert_non_null(f.group);
    f.own = allot_local_join(f.group, ALLOT_NO_QUOTA);
    f.other = allot_local_join(f.group, ALLOT_NO_QUOTA);
    assert_true(f.own != NULL && f.other != NULL && f.own != f.other);
    return f;
}

uint8_t *must_alloc(allot_local *local, size_t bytes)
{
    uint8_t *const block = allot_local_alloc(local, bytes);
    assert_non_null(block);
    return block;
}

size_t held_by(const allot_local *local)
{
    return allot_local_usage_of(local).held_bytes;
}

size_t taken_by(const allot_local *local)
{
    return allot_local_usage_of(local).taken_bytes;
}

allot_stats assert_sound(allot_local *local)
{
    assert_true(allot_local_check(local));
    return assert_accounts_agree(allot_local_as_allocator(local));
}

void assert_leaves_no_trace(const fixture *f)
{
    allot_local_leave(f->own);
    allot_local_leave(f->other);
    assert_true(allot_local_group_destroy(f->group));
    assert_true(allot_heap_check(f->heap));
    assert_int_equal(allot_heap_stats(f->heap).used_bytes, 0);
}
