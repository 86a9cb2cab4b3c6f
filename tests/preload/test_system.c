// Memory from the system and back.
#include "preload/process.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    SWOLLEN_BYTES = 64 << 20
};

static size_t block_bytes;
static void **blocks;

static void swell(void)
{
    blocks = calloc(SWOLLEN_BYTES / block_bytes, sizeof *blocks);
    for (size_t i = 0; i < SWOLLEN_BYTES / block_bytes; i++) {
        blocks[i] = memset(malloc(block_bytes), 1, block_bytes);
    }
}

/// In an order that leaves each chunk in use until late.
static void *drain(void *unused)
{
    const size_t count = SWOLLEN_BYTES / block_bytes;
    for (size_t i = 0; i < count; i++) {
        free(blocks[i * 7919 % count]);
    }
    free(blocks);
    return unused;
}

static bool drains_elsewhere;

static void swell_and_drain(void)
{
    malloc_trim(0);
    const size_t before = resident_bytes();
    swell();
    REQUIRE(resident_bytes() >= before + SWOLLEN_BYTES - 4 * MIB);
    REQUIRE(resident_bytes() <= before + SWOLLEN_BYTES * 9 / 8);
    drains_elsewhere ? join_thread(start_thread(drain, NULL)) : drain(NULL);
    REQUIRE(resident_bytes() <= before + 8 * MIB);
    malloc_trim(0);
    REQUIRE(resident_bytes() <= before + 2 * MIB);
}

static void freed_memory_goes_back_even_while_its_owner_sleeps(void **state)
{
    (void)state;
    for (block_bytes = 256; block_bytes <= 4 * MIB; block_bytes *= 128) {
        drains_elsewhere = false;
        assert_child_succeeds(swell_and_drain);
        drains_elsewhere = true;
        assert_child_succeeds(swell_and_drain);
    }
}

static void swell_and_drain_many_classes(void)
{
    malloc_trim(0);
    const size_t before = resident_bytes();
    void *mixed[4000];
    uint32_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        const size_t bytes = random_below(&seed, 32 << 10) + 1;
        mixed[i] = memset(malloc(bytes), 1, bytes);
    }
    for (size_t i = 0; i < COUNT_OF(mixed); i++) {
        free(mixed[i * 7919 % COUNT_OF(mixed)]);
    }
    REQUIRE(resident_bytes() <= before + 8 * MIB);
}

static void caches_do_not_pin_the_memory_of_a_program_that_shrinks(void **state)
{
    (void)state;
    assert_child_succeeds(swell_and_drain_many_classes);
}

static void *churn_large_blocks(void *trims)
{
    void *held[64] = {0};
    uint32_t seed = 1;
    const size_t before = mallinfo2().uordblks;
    for (unsigned i = 0; i < 20000; i++) {
        void **const block = &held[random_below(&seed, COUNT_OF(held))];
        const size_t alignment = (size_t)16 << random_below(&seed, 14);
        const size_t bytes = random_below(&seed, 4096U << random_below(&seed, 8)) + 1;
        REQUIRE(*block == NULL || *(void **)*block == block);
        free(*block);
        *block = memalign(i % 2 == 0 ? alignment : 16, bytes);
        REQUIRE(i % 2 != 0 || (uintptr_t)*block % alignment == 0);
        REQUIRE(malloc_usable_size(*block) >= bytes);
        *(void **)*block = block;
    }
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        free(held[i]);
    }
    REQUIRE(mallinfo2().uordblks <= before + 4096);
    if (trims != NULL) {
        malloc_trim(0);
    }
    return NULL;
}

static void churn_large_blocks_here_and_in_threads(void)
{
    malloc_trim(0);
    const size_t before = mallinfo2().arena;
    churn_large_blocks(&blocks);
    for (unsigned i = 0; i < 20; i++) {
        join_thread(start_thread(churn_large_blocks, NULL));
    }
    malloc_trim(0);
    REQUIRE(mallinfo2().arena <= before + 12 * MIB);
}

static void stashed_blocks_suit_their_requests_count_as_free_and_go_back(void **state)
{
    (void)state;
    assert_child_succeeds(churn_large_blocks_here_and_in_threads);
}

static void touch_large_blocks_once(void)
{
    const size_t before = resident_bytes();
    uint32_t seed = 1;
    for (unsigned i = 0; i < 2000; i++) {
        *(volatile uint8_t *)malloc(random_below(&seed, 256 << 10) + 1) = 1;
    }
    REQUIRE(resident_bytes() <= before + 32 * MIB); // Of 250.
}

static void what_is_never_written_gets_no_huge_pages(void **state)
{
    (void)state;
    assert_child_succeeds(touch_large_blocks_once);
}

static void map_while_pages_are_idle(void)
{
    malloc_trim(0);
    mallopt(M_MMAP_MAX, 0);
    for (unsigned round = 0; round < 3; round++) { // Teaches the arena to keep them.
        free(memset(malloc(16 * MIB), 1, 16 * MIB));
    }
    REQUIRE(mallinfo2().keepcost >= 15 * MIB);
    free(malloc(40 * MIB));
    REQUIRE(mallinfo2().keepcost <= 2 * MIB);
}

static void idle_pages_make_way_for_a_mapping(void **state)
{
    (void)state;
    assert_child_succeeds(map_while_pages_are_idle);
}

static void a_block_that_grows_by_small_steps_is_seldom_resized(void **state)
{
    (void)state;
    void *block = NULL;
    unsigned resizes = 0;
    for (size_t bytes = MIB; bytes < 8 * MIB; bytes += 4096) {
        const size_t before = malloc_usable_size(block);
        block = realloc(block, bytes);
        resizes += malloc_usable_size(block) != before ? 1U : 0U;
        assert_in_range(malloc_usable_size(block), bytes, bytes + bytes / 8 + 64);
    }
    free(block);
    assert_in_range(resizes, 1, 20);
}

static void use_huge_blocks(void)
{
    const size_t before = resident_bytes();
    uint8_t *block = calloc(1, 200 * MIB);
    block[199 * MIB] = 7;
    // Beyond 4 GiB, and so over more than one leaf of the map.
    for (size_t bytes = 400 * MIB; bytes < 7000 * MIB; bytes *= 2) {
        uint8_t *const moved = realloc(block, bytes);
        block = moved != NULL ? moved : block; // The machine may have too little to promise.
        REQUIRE(block[199 * MIB] == 7 && malloc_usable_size(block) >= 400 * MIB);
    }
    REQUIRE(resident_bytes() <= before + 8 * MIB);
    free(block);
}

static void a_huge_block_is_zeroed_and_grown_without_being_touched(void **state)
{
    (void)state;
    assert_child_succeeds(use_huge_blocks);
}

static int limited_resource;

/// Returns how many bytes it got, having freed them again.
static size_t exhaust(size_t bytes)
{
    void **last = NULL;
    size_t total = 0;
    errno = 0;
    for (void **block = NULL; (block = malloc(bytes)) != NULL; last = block) {
        *block = last;
        total += bytes;
    }
    REQUIRE(errno == ENOMEM);
    while (last != NULL) {
        void **const block = last;
        last = *block;
        free(block);
    }
    return total;
}

static void live_within_a_limit(void)
{
    malloc_trim(0);
    const size_t room = 48 * MIB;
    const size_t limit = mapped_bytes() + room;
    REQUIRE(setrlimit(limited_resource, &(struct rlimit){limit, limit}) == 0);
    static const size_t sizes[] = {2000, 20 * MIB, 100000, 20 * MIB, 2000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        REQUIRE(exhaust(sizes[i]) >= room * 3 / 4);
    }
}

static void under_a_limit_memory_runs_out_late_and_serves_any_size_again(void **state)
{
    (void)state;
    limited_resource = RLIMIT_AS;
    assert_child_succeeds(live_within_a_limit);
    limited_resource = RLIMIT_DATA; // Counts what strict overcommit does.
    assert_child_succeeds(live_within_a_limit);
}

int run_system_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freed_memory_goes_back_even_while_its_owner_sleeps),
        cmocka_unit_test(caches_do_not_pin_the_memory_of_a_program_that_shrinks),
        cmocka_unit_test(stashed_blocks_suit_their_requests_count_as_free_and_go_back),
        cmocka_unit_test(what_is_never_written_gets_no_huge_pages),
        cmocka_unit_test(idle_pages_make_way_for_a_mapping),
        cmocka_unit_test(a_block_that_grows_by_small_steps_is_seldom_resized),
        cmocka_unit_test(a_huge_block_is_zeroed_and_grown_without_being_touched),
        cmocka_unit_test(under_a_limit_memory_runs_out_late_and_serves_any_size_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
