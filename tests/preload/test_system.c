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
        cmocka_unit_test(a_huge_block_is_zeroed_and_grown_without_being_touched),
        cmocka_unit_test(under_a_limit_memory_runs_out_late_and_serves_any_size_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
