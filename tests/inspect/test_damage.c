#include "fixture.h"

#include "report/inspect.h"

#include <allot/arena.h>
#include <allot/list_heap.h>
#include <allot/slab.h>

#include <glob.h>
#include <string.h>

enum {
    BLOCKS = 12,
    BLOCK_BYTES = 60,
};

/// The third and the seventh are then freed.
static allot_heap *fill_heap(uint8_t **blocks)
{
    allot_heap *heap = open_heap();
    for (size_t i = 0; i < BLOCKS; i++) {
        blocks[i] = allot_heap_alloc(heap, BLOCK_BYTES);
    }
    allot_heap_free(heap, blocks[2]);
    allot_heap_free(heap, blocks[6]);
    return heap;
}

static const found_allocator *assert_blamed(damage_suspicion suspicion, const void *culprit)
{
    const dump_findings *findings = examine_ram();
    assert_int_equal(findings->verdict, VERDICT_CORRUPT);
    assert_int_equal(findings->subject->damage.suspicion, suspicion);
    assert_int_equal(findings->subject->damage.culprit.address, address_of(culprit));
    return findings->subject;
}

static void an_overrun_is_blamed_on_its_block_and_hides_only_what_it_covers(void **state)
{
    static const uint8_t fills[] = {0, 'A', 0xFF};
    for (size_t i = 0; i < COUNT_OF(fills) * 2 * 100; i++) {
        uint8_t *blocks[BLOCKS];
        reset_ram(state);
        allot_heap *heap = fill_heap(blocks);
        uint8_t *culprit = blocks[i % 2];
        memset(culprit, fills[i / 2 % COUNT_OF(fills)], BLOCK_BYTES + 1 + i / 6);
        if (!allot_heap_check(heap)) {
            const found_allocator *found = assert_blamed(SUSPECT_OVERRUN, culprit);
            assert_int_equal(found->damage.address, address_of(culprit + BLOCK_BYTES));
            assert_in_range(found->census.used_blocks, BLOCKS - 4, BLOCKS - 2);
        }
    }
}

static void a_write_to_the_end_of_a_freed_block_is_blamed_on_it(void **state)
{
    for (size_t word = 1; word <= 3; word++) {
        uint8_t *blocks[BLOCKS];
        reset_ram(state);
        fill_heap(blocks);
        memset(blocks[2] + BLOCK_BYTES - 4 * word, 'A', 4);
        assert_blamed(SUSPECT_WRITE_AFTER_FREE, blocks[2]);
    }
}

static void a_bad_header_after_an_intact_hole_is_an_underrun(void **state)
{
    (void)state;
    uint8_t *blocks[BLOCKS];
    fill_heap(blocks);
    blocks[3][-1] ^= 0x55;
    assert_blamed(SUSPECT_UNDERRUN, blocks[3]);
}

static void a_heap_whose_stamp_was_overrun_is_still_found(void **state)
{
    (void)state;
    uint8_t *blocks[BLOCKS];
    const allot_heap *heap = fill_heap(blocks);
    memset(ram.bytes, 'A', 40);
    const found_allocator *found = allocator_at(examine_ram(), heap);
    assert_int_equal(found->verdict, VERDICT_CORRUPT);
    assert_int_equal(found->census.used_blocks, BLOCKS - 2);
}

static void an_overrun_into_a_page_header_is_blamed_on_the_slot(void **state)
{
    (void)state;
    allot_slab *slab = allot_slab_init_fixed(ram.bytes, 4096, &(allot_slab_row){32, 8}, 1, NULL);
    ram.roots[0] = slab;
    uint8_t *highest = NULL;
    for (int i = 0; i < 8; i++) {
        uint8_t *slot = allot_slab_alloc(slab, 32);
        highest = address_of(slot) > address_of(highest) ? slot : highest;
    }
    memset(highest, 'A', 36);
    assert_blamed(SUSPECT_OVERRUN, highest);
}

static void a_damaged_chunk_header_makes_the_arena_corrupt(void **state)
{
    (void)state;
    allot_arena *arena = allot_arena_create(allot_heap_as_allocator(open_heap()), 512);
    ram.roots[0] = arena;
    allot_arena_alloc(arena, 300);
    uint8_t *in_second_chunk = allot_arena_alloc(arena, 300);
    assert_int_equal(examine_ram()->verdict, VERDICT_HEALTHY);
    in_second_chunk[-8] ^= 1;
    assert_int_equal(allocator_at(examine_ram(), arena)->verdict, VERDICT_CORRUPT);
}

/// Returns how many of the stray writes that the library's check finds are not called corrupt.
static unsigned count_excused(allot_allocator allocator, bool (*check)(allot_instance *),
                              unsigned writes)
{
    static target_ram sound;
    uint32_t seed = 1;
    void *blocks[64] = {0};
    ram.roots[0] = allocator.self;
    for (int i = 0; i < 500; i++) {
        void **block = &blocks[next_random(&seed, COUNT_OF(blocks))];
        allot_free(allocator, *block);
        *block = *block == NULL ? allot_alloc(allocator, 1 + next_random(&seed, 40)) : NULL;
    }
    sound = ram;
    unsigned excused = 0;
    for (unsigned found = 0; found < writes; ram = sound) {
        uint8_t *word = ram.bytes + 128 + 4 * (size_t)next_random(&seed, 700);
        const uint32_t values[] = {0, next_random(&seed, 256), seed,
                                   (uint32_t)address_of(word + 16)};
        memcpy(word, &values[next_random(&seed, COUNT_OF(values))], sizeof *values);
        if (!check(allocator.self)) {
            const found_allocator *heap = allocator_at(examine_ram(), allocator.self);
            assert_non_null(heap->damage.what);
            excused += heap->verdict != VERDICT_CORRUPT;
            found++;
        }
    }
    return excused;
}

static bool check_heap(allot_instance *heap)
{
    return allot_heap_check((allot_heap *)heap);
}

static bool check_list_heap(allot_instance *heap)
{
    return allot_list_heap_check((allot_list_heap *)heap);
}

static void a_stray_write_is_always_noticed_and_seldom_taken_for_a_call(void **state)
{
    enum {
        WRITES = 1000
    };
    const unsigned of_heap =
        count_excused(allot_heap_as_allocator(open_heap()), check_heap, WRITES);
    reset_ram(state);
    const unsigned of_list = count_excused(
        allot_list_heap_as_allocator(allot_list_heap_init(ram.bytes, 4096, ALLOT_FIRST_FIT)),
        check_list_heap, WRITES);
    print_message("Of %d stray writes each, taken for a call: heap %u, list heap %u\n", WRITES,
                  of_heap, of_list);
    assert_in_range(of_heap, 0, WRITES / 50);
    assert_in_range(of_list, 0, WRITES / 50);
}

static void mutate(uint8_t *contents, size_t bytes, uint32_t *seed)
{
    for (uint32_t edits = 1 + next_random(seed, 40); edits != 0; edits--) {
        uint8_t *to = contents + 4 * (size_t)next_random(seed, (uint32_t)bytes / 4 - 16);
        const uint8_t *from = contents + 4 * (size_t)next_random(seed, (uint32_t)bytes / 4 - 16);
        const uint32_t kind = next_random(seed, 3);
        if (kind == 0) {
            to[next_random(seed, 4)] ^= (uint8_t)(1U << next_random(seed, 8));
        } else if (kind == 1) {
            memmove(to, from, 4 + 4 * (size_t)next_random(seed, 8));
        } else {
            memset(to, next_random(seed, 2) == 0 ? 0 : 0xFF, 1 + next_random(seed, 32));
        }
    }
}

static void any_damage_gives_a_report_or_a_refusal(void **state)
{
    (void)state;
    glob_t dumps;
    assert_int_equal(glob(FIXTURES "*.bin", 0, NULL, &dumps), 0);
    FILE *out = fopen("/dev/null", "w");
    unsigned corrupt = 0;
    for (uint32_t round = 0, seed = 1; round < 300; round++) {
        size_t bytes = 0;
        uint8_t *contents = read_file(dumps.gl_pathv[round % dumps.gl_pathc], &bytes);
        mutate(contents, bytes, &seed);
        bytes -= round % 7 == 0 ? next_random(&seed, (uint32_t)bytes) : 0;
        const dump_findings *findings =
            examine_bytes(contents, bytes, 0, NULL, (examine_options){.is_whole_ram = true});
        if (findings != NULL) {
            corrupt += findings->verdict == VERDICT_CORRUPT;
            report_inspect_text(out, findings, false);
            assert_true(round % 10 != 0 || report_inspect_json(out, findings));
        }
    }
    fclose(out);
    globfree(&dumps);
    assert_in_range(corrupt, 100, 300);
}

int run_damage_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(an_overrun_is_blamed_on_its_block_and_hides_only_what_it_covers),
        PROMISE(a_write_to_the_end_of_a_freed_block_is_blamed_on_it),
        PROMISE(a_bad_header_after_an_intact_hole_is_an_underrun),
        PROMISE(a_heap_whose_stamp_was_overrun_is_still_found),
        PROMISE(an_overrun_into_a_page_header_is_blamed_on_the_slot),
        PROMISE(a_damaged_chunk_header_makes_the_arena_corrupt),
        PROMISE(a_stray_write_is_always_noticed_and_seldom_taken_for_a_call),
        PROMISE(any_damage_gives_a_report_or_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
