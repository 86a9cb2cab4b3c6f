// Seeded calls against a model: a stack of blocks, and every mark ever taken.
#include "arena/fixture.h"

enum {
    STEPS = 3000
};

typedef struct model {
    allot_arena *arena;
    uint32_t seed;
    struct {
        uint8_t *address;
        size_t bytes;
    } blocks[STEPS];
    uint32_t block_count;
    struct {
        allot_mark mark;
        uint32_t block_count;
        size_t used_bytes;
        bool is_valid;
    } marks[STEPS];
    uint32_t mark_count;
} model;

static void push_block(model *m, uint8_t *address, size_t bytes)
{
    fill_pattern(address, bytes, m->block_count);
    m->blocks[m->block_count].address = address;
    m->blocks[m->block_count++].bytes = bytes;
}

static void allocate(model *m)
{
    const size_t alignment = (size_t)1 << random_below(&m->seed, 9);
    const size_t bytes = random_size(&m->seed, 10);
    uint8_t *const block =
        allot_aligned_alloc(allot_arena_as_allocator(m->arena), alignment, bytes);
    if (block != NULL) {
        assert_int_equal((uintptr_t)block % alignment, 0);
        push_block(m, block, bytes);
    }
}

static void resize_last(model *m)
{
    const uint32_t last = m->block_count - 1;
    uint8_t *const old = m->blocks[last].address;
    const size_t old_bytes = m->blocks[last].bytes;
    const size_t bytes = random_size(&m->seed, 10);
    uint8_t *const block = allot_arena_aligned_realloc(m->arena, old, old_bytes, 1, bytes);
    if (block != NULL) {
        assert_true(has_pattern(block, bytes < old_bytes ? bytes : old_bytes, last));
        m->block_count -= block == old ? 1 : 0;
        push_block(m, block, bytes);
    }
}

static void take_mark(model *m)
{
    m->marks[m->mark_count].mark = allot_arena_mark(m->arena);
    m->marks[m->mark_count].block_count = m->block_count;
    m->marks[m->mark_count].used_bytes = allot_arena_stats(m->arena).used_bytes;
    m->marks[m->mark_count++].is_valid = true;
}

static void drop_blocks(model *m, uint32_t kept, bool is_reset)
{
    for (uint32_t i = 0; i < m->block_count; i++) {
        assert_true(has_pattern(m->blocks[i].address, m->blocks[i].bytes, i));
        allot_free(allot_arena_as_allocator(m->arena), m->blocks[i].address);
    }
    m->block_count = kept;
    for (uint32_t i = 0; i < m->mark_count; i++) {
        m->marks[i].is_valid &= !is_reset && m->marks[i].block_count <= kept;
    }
}

static void rewind_to_any_mark(model *m)
{
    const uint32_t i = m->mark_count - 1 - (uint32_t)random_size(&m->seed, 6) % m->mark_count;
    if (!m->marks[i].is_valid) {
        assert_stale(m->arena, m->marks[i].mark);
        return;
    }
    drop_blocks(m, m->marks[i].block_count, false);
    allot_arena_rewind(m->arena, m->marks[i].mark);
    assert_int_equal(allot_arena_stats(m->arena).used_bytes, m->marks[i].used_bytes);
}

static void run_model(allot_arena *arena, uint32_t seed)
{
    static model m;
    m = (model){.arena = arena, .seed = seed};
    for (int step = 0; step < STEPS; step++) {
        const uint32_t choice = random_below(&m.seed, 200);
        if (choice == 0) {
            drop_blocks(&m, 0, true);
            allot_arena_reset(arena);
        } else if (choice < 30 && m.mark_count > 0) {
            rewind_to_any_mark(&m);
        } else if (choice < 80) {
            take_mark(&m);
        } else if (choice < 110 && m.block_count > 0) {
            resize_last(&m);
        } else {
            allocate(&m);
        }
        assert_int_equal(take_reports().faults, 0);
        assert_sound(arena);
    }
}

static void random_calls_in_a_buffer_match_the_model(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 10; seed++) {
        run_model(fresh_arena(), seed);
    }
}

static void random_calls_over_chunks_match_the_model_and_leak_none(void **state)
{
    (void)state;
    const allot_allocator parent = allot_heap_as_allocator(fenced_heap(1 << 14));
    for (uint32_t seed = 1; seed <= 10; seed++) {
        allot_arena *const arena = allot_arena_create(parent, CHUNK_BYTES + seed);
        run_model(arena, seed);
        allot_arena_release(arena);
        assert_int_equal(allot_stats_of(parent).used_bytes, 0);
    }
}

int run_random_tests(void)
{
    const struct CMUnitTest seeded[] = {
        PROMISE(random_calls_in_a_buffer_match_the_model),
        PROMISE(random_calls_over_chunks_match_the_model_and_leak_none),
    };
    return cmocka_run_group_tests(seeded, NULL, NULL);
}
