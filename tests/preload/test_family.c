// The calls, and their misuse.
#include "preload/process.h"

#include "adapters/preload/allot_malloc.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// NOLINTBEGIN(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI): on purpose

static void blocks_of_every_size_keep_their_contents_as_they_are_resized(void **state)
{
    (void)state;
    struct {
        uint8_t *address;
        size_t bytes;
    } blocks[64] = {{0}};
    uint32_t seed = 1;
    for (unsigned step = 0; step < 6000; step++) {
        const size_t i = random_below(&seed, COUNT_OF(blocks));
        const size_t bytes = random_below(&seed, 2U << random_below(&seed, 21)) + 1;
        uint8_t *const moved = realloc(blocks[i].address, bytes);
        const size_t kept = bytes < blocks[i].bytes ? bytes : blocks[i].bytes;
        REQUIRE(moved != NULL && (uintptr_t)moved % 16 == 0);
        assert_true(kept == 0 || (moved[0] == i && memcmp(moved, moved + 1, kept - 1) == 0));
        assert_true(malloc_usable_size(moved) >= bytes);
        blocks[i].address = memset(moved, (int)i, malloc_usable_size(moved));
        blocks[i].bytes = bytes;
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i].address);
    }
}

static void calloc_gives_zeros_from_used_fresh_and_purged_memory(void **state)
{
    (void)state;
    uint8_t *blocks[40] = {0};
    uint32_t seed = 2;
    for (unsigned step = 0; step < 2000; step++) {
        uint8_t **const block = &blocks[random_below(&seed, COUNT_OF(blocks))];
        const size_t bytes = random_below(&seed, 2U << random_below(&seed, 20)) + 1;
        free(*block);
        if (step % 50 == 0) {
            malloc_trim(0);
        }
        *block = calloc(1, bytes);
        assert_true((*block)[0] == 0 && memcmp(*block, *block + 1, bytes - 1) == 0);
        memset(*block, 0xFF, bytes);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
}

/// Long enough to fill, overflow and shrink each cache.
static void each_block_of_a_long_run_fits_its_size(void **state)
{
    (void)state;
    void *blocks[300];
    for (unsigned round = 1; round <= 2; round++) {
        for (size_t bytes = 8; bytes < 140000; bytes += bytes / 5) {
            const size_t count = (size_t)round * (bytes < 20000 ? 150 : 20);
            for (size_t i = 0; i < count; i++) {
                blocks[i] = make_sealed(bytes);
                assert_in_range(malloc_usable_size(blocks[i]), bytes, bytes + bytes / 8 + 64);
            }
            for (size_t i = 0; i < count; i++) {
                free_sealed(blocks[i * 7 % count]);
            }
        }
    }
}

static void assert_aligned(void *block, size_t alignment, size_t bytes)
{
    assert_true(block != NULL && (uintptr_t)block % alignment == 0);
    assert_true(malloc_usable_size(block) >= bytes);
    free(realloc(block, 2 * bytes + 1));
}

static void every_aligned_call_aligns(void **state)
{
    (void)state;
    const size_t page = (size_t)getpagesize();
    for (size_t bytes = 0; bytes < 3 * MIB; bytes = 5 * bytes + 3) {
        for (size_t alignment = 8; alignment <= 64 * MIB; alignment *= 2) {
            void *block = NULL;
            assert_int_equal(posix_memalign(&block, alignment, bytes), 0);
            assert_aligned(aligned_alloc(alignment, bytes), alignment, bytes);
            assert_aligned(memalign(alignment - 1, bytes), alignment, bytes);
            assert_aligned(block, alignment, bytes);
        }
        assert_aligned(valloc(bytes), page, bytes);
        assert_aligned(pvalloc(bytes), page, (bytes + page - 1) / page * page);
    }
}

#define assert_fails_with(error, call) (errno = 0, assert_true((call) == NULL && errno == (error)))

static void failures_and_corner_cases_are_as_in_glibc(void **state)
{
    (void)state;
    char *const kept = strdup("kept");
    void *unset = &state;
    for (volatile size_t below = 0; below < 9000; below = 2 * below + 1) {
        const size_t huge = SIZE_MAX - below;
        assert_fails_with(ENOMEM, malloc(huge));
        assert_fails_with(ENOMEM, malloc(huge / 2));
        assert_fails_with(ENOMEM, malloc(huge / 64));
        assert_fails_with(ENOMEM, calloc(huge / 8 + 2 + below, 8));
        assert_fails_with(ENOMEM, realloc(kept, huge));
        assert_fails_with(ENOMEM, reallocarray(kept, huge / 8 + 2 + below, 8));
        assert_fails_with(ENOMEM, memalign(4096, huge));
        assert_fails_with(ENOMEM, memalign(huge / 2 + below / 2 + 1, below));
        assert_fails_with(ENOMEM, pvalloc(huge));
        assert_fails_with(EINVAL, memalign(huge, 1));
        assert_int_equal(posix_memalign(&unset, 64, huge), ENOMEM);
    }
    assert_int_equal(posix_memalign(&unset, 24, 8), EINVAL);
    assert_int_equal(posix_memalign(&unset, 2, 8), EINVAL);
    assert_ptr_equal(unset, &state);
    assert_string_equal(kept, "kept");

    void *const empty[] = {malloc(0), realloc(NULL, 0), calloc(0, 0)};
    assert_true(empty[0] && empty[1] && empty[2] && empty[0] != empty[1]);
    assert_int_equal(malloc_usable_size(NULL), 0);
    errno = EDOM;
    assert_null(realloc(kept, 0));
    free(malloc(100 * MIB));
    free(NULL);
    assert_int_equal(errno, EDOM);
}

static void mallinfo2_follows_what_is_in_use(void **state)
{
    (void)state;
    void *blocks[1000];
    const struct mallinfo2 before = mallinfo2();
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = malloc(i == 0 ? 100 * MIB : 96);
    }
    const struct mallinfo2 during = mallinfo2();
    assert_int_equal(during.uordblks - before.uordblks, 999 * 96);
    assert_int_equal(during.uordblks + during.fordblks, during.arena);
    assert_int_equal(during.hblks, before.hblks + 1);
    assert_in_range(during.hblkhd - before.hblkhd, 100 * MIB, 101 * MIB);
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        free(blocks[i]);
    }
    assert_int_equal(mallinfo2().uordblks, before.uordblks);
    assert_int_equal(mallinfo2().hblkhd, before.hblkhd);
}

static uint8_t *victim;
static size_t victim_bytes;
static bool first_is_elsewhere;
static bool second_is_elsewhere;

static void *free_victim(void *unused)
{
    for (unsigned i = 0; i < 300; i++) { // Enough to get a local, and so an outbox.
        free(malloc(victim_bytes + 9000));
    }
    free(victim);
    return unused;
}

static void free_twice(void)
{
    void *const neighbour = malloc(victim_bytes);
    victim = malloc(victim_bytes);
    first_is_elsewhere ? (void)join_thread(start_thread(free_victim, NULL)) : free(victim);
    free(neighbour);
    second_is_elsewhere ? (void)join_thread(start_thread(free_victim, NULL)) : free(victim);
}

static void assert_aborts_saying(void (*work)(void), const char *words)
{
    const ending result = run_in_child(work);
    assert_true(WIFSIGNALED(result.status) && WTERMSIG(result.status) == SIGABRT);
    assert_memory_equal(result.errors, "allot: ", 7);
    assert_non_null(strstr(result.errors, words));
    assert_string_equal(strchr(result.errors, '\n'), "\n");
}

static void a_double_free_aborts_with_one_line_whichever_threads_free(void **state)
{
    (void)state;
    const size_t most_bytes = allot_malloc_reserve().bytes != 0 ? MIB : 100 * MIB;
    for (victim_bytes = 8; victim_bytes < most_bytes; victim_bytes *= 50) {
        for (unsigned who = 0; who < 4; who++) {
            first_is_elsewhere = (who & 1) != 0;
            second_is_elsewhere = (who & 2) != 0;
            assert_aborts_saying(free_twice, "double free");
        }
    }
}

static void free_twice_after_many_like_it(void)
{
    for (unsigned i = 0; i < 200; i++) {
        free(malloc(victim_bytes));
    }
    free_twice();
}

static void a_double_free_of_a_stashed_block_aborts(void **state)
{
    (void)state;
    victim_bytes = 100000;
    first_is_elsewhere = false;
    for (unsigned who = 0; who < 2; who++) {
        second_is_elsewhere = who != 0;
        assert_aborts_saying(free_twice_after_many_like_it, "double free");
    }
}

static void free_once(void)
{
    free(victim);
}

static void resize_once(void)
{
    victim = realloc(victim, 24);
}

static void a_pointer_that_is_no_block_aborts_with_one_line(void **state)
{
    uint8_t *const small = malloc(48);
    uint8_t *const large = malloc(MIB / 4);
    // NOLINTBEGIN(performance-no-int-to-ptr): wild on purpose
    uint8_t *const wrong[] = {
        small + 1,     small + 16,        large + 16,
        large + 65536, (uint8_t *)&state, (uint8_t *)&victim,
        (uint8_t *)16, (uint8_t *)-16,    (uint8_t *)((uintptr_t)small ^ 1U << 30)};
    // NOLINTEND(performance-no-int-to-ptr)
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        victim = wrong[i];
        assert_aborts_saying(free_once, "invalid pointer");
        assert_aborts_saying(resize_once, "invalid pointer");
    }
    free(small);
    free(large);
}

// NOLINTEND(clang-analyzer-unix.Malloc,clang-analyzer-optin.portability.UnixAPI)

int run_tests_for_either_mode(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_double_free_aborts_with_one_line_whichever_threads_free),
        cmocka_unit_test(a_double_free_of_a_stashed_block_aborts),
        cmocka_unit_test(a_pointer_that_is_no_block_aborts_with_one_line),
        cmocka_unit_test(blocks_of_every_size_keep_their_contents_as_they_are_resized),
        cmocka_unit_test(calloc_gives_zeros_from_used_fresh_and_purged_memory),
        cmocka_unit_test(each_block_of_a_long_run_fits_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int run_family_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_aligned_call_aligns),
        cmocka_unit_test(failures_and_corner_cases_are_as_in_glibc),
        cmocka_unit_test(mallinfo2_follows_what_is_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
