/// --html: what the pages hold, and what a browser shows of them.
#include "browser.h"
#include "html/map.h"
#include "html/occupancy.h"
#include "html/timeline.h"
#include "traces.h"

#include <allot/heap.h>

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// On heap_4 a block takes 8 bytes more, so each of these takes a multiple of 1 KiB.
static const char fragmented_with_sites[] = "boot\n"
                                            "a 1 2040 site=net.c:1 owner=1\n"
                                            "a 2 1016 site=log.c:2 owner=2\n"
                                            "a 3 2040 site=net.c:1 owner=1\n"
                                            "a 4 1016 site=log.c:2 owner=2\n"
                                            "f 1\n"
                                            "f 3\n"
                                            "a 5 3000 site=tls.c:3\n"
                                            "f 5\n";

static const char odd_name[] = "<img src=x>\"'&amp;<!-- data -->\xff.trace";

static void write_page(const char *page, const char *trace, const char *heap, int status)
{
    assert_answer(
        RUN(ALLOT_TOOL, "replay", trace, "--allocator", "heap_4", "--heap", heap, "--html", page),
        status, "fit");
}

/// A heap in which 1,500 bytes are refused with more than that free. Then it is overrun, if asked.
static void write_dump(bool is_overrun)
{
    static _Alignas(64) unsigned char memory[4096];
    memset(memory, 0, sizeof memory);
    allot_heap *heap = allot_heap_init(memory, sizeof memory);
    void *first = allot_heap_alloc(heap, 1004);
    void *divider = allot_heap_alloc(heap, 20);
    void *second = allot_heap_alloc(heap, 1004);
    assert_non_null(allot_heap_alloc(heap, 1500));
    allot_heap_free(heap, first);
    allot_heap_free(heap, second);
    assert_null(allot_heap_alloc(heap, 1500));
    memset(divider, '<', is_overrun ? 28 : 20);
    write_file("ram.bin", (const char *)memory, sizeof memory);
}

/// The browser is slow to start, so it sees every page at once.
static int browse_all(void **state)
{
    write_trace(fragmented_with_sites);
    write_page("fails.html", TRACE_PATH, "8K", 1);
    write_page("fits.html", TRACE_PATH, "16K", 0);
    write_page("at-once.html", TRACE_PATH, "1K", 1);
    assert_answer(RUN(ALLOT_TOOL, "compare", TRACE_PATH, "--html", "compare.html"), 0, "heap_4");

    static const char odd_sites[] = "a 1 8 site=</script><script>alert(1)</script>\n"
                                    "a 2 8 site=<!--<script>\"'\\\n"
                                    "a 3 8 site=caf\xe9\n"
                                    "a 4 8 site=caf\xc3\xa9\n";
    write_file(odd_name, odd_sites, sizeof odd_sites - 1);
    write_page("odd.html", odd_name, "8K", 0);

    const char *program = write_mtrace_log();
    assert_answer(RUN(ALLOT_TOOL, "compare", TRACE_PATH, "--elf", program, "--html", "elf.html"), 0,
                  "heap_4");

    write_dump(false);
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--whole-ram", "--html", "dump.html"), 1,
                  "fragmented");
    write_dump(true);
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--html", "corrupt.html"), 1, "corrupt");

    static const char *const pages[] = {"fails.html", "fits.html", "at-once.html", "compare.html",
                                        "odd.html",   "elf.html",  "dump.html",    "corrupt.html"};
    *state = browse(pages, COUNT_OF(pages));
    return 0;
}

static int forget(void **state)
{
    free(*state);
    return 0;
}

static void assert_shows(void **state, const char *page, const char *const *parts)
{
    char *seen = seen_on(*state, page);
    for (; *parts != NULL; parts++) {
        assert_contains(seen, *parts);
    }
    free(seen);
}

#define ASSERT_SHOWS(state, page, ...)                                                             \
    assert_shows(state, page, (const char *[]){__VA_ARGS__, NULL})

static void a_failure_is_shown_with_its_figures_and_its_blocks(void **state)
{
    ASSERT_SHOWS(
        state, "fails.html", "Does not fit in 8 KiB: fragmented",
        "At line 8, an alloc for 3,000 bytes from tls.c:3 fails",
        "Ignored: 1 line without an event", "Largest hole 2,040 bytes",
        "Free 6,136 bytes, in 3 holes", "Used 2,048 bytes, in 2 blocks",
        "Failure: After event 6 line 7 Requested 2,032 bytes in 2 blocks Largest gap ≈ 2 KiB",
        "Home: +0x808: A block of 1,016 bytes (1,016 requested), never freed, from line 3",
        "End: +0x1408: A block of 1,016 bytes", "allocated by log.c:2, owner 2");
}

static void the_picture_has_the_blocks_where_they_are(void **state)
{
    // A row is 32 bytes, and the two blocks lie from 2 to 3 KiB and from 5 to 6 KiB.
    char column[OCCUPANCY_ROWS + 1] = {0};
    memset(column, '.', OCCUPANCY_ROWS);
    memset(column + 64, '#', 32);
    memset(column + 160, '#', 32);
    ASSERT_SHOWS(state, "fails.html", column);
}

static void a_fit_is_shown_with_its_profile_and_its_leaks(void **state)
{
    ASSERT_SHOWS(state, "fits.html", "Fits in 16 KiB", "Peak requested 6,112 bytes",
                 "slider: After event 2 line 3 Requested 3,056 bytes in 2 blocks",
                 "Peak: After event 4 line 5 Requested 6,112 bytes in 4 blocks",
                 "Blocks Bytes net.c:1 2 4,080 log.c:2 2 2,032", "Owner 1 2 4,080",
                 "≤ 1 KiB 2 40.0% ≤ 2 KiB 2 40.0% ≤ 4 KiB 1 20.0%",
                 "≤ 1 1 20.0% ≤ 2 0 0.0% ≤ 4 2 40.0% Never freed 2 40.0%",
                 "ends with 2,032 bytes live in 2 blocks", "log.c:2 2 2,032 3 to 5",
                 "by call site: net.c:1 log.c:2", "by state: Live Never freed");
}

static void a_failure_of_the_first_event_has_a_page(void **state)
{
    ASSERT_SHOWS(state, "at-once.html", "Does not fit in 1 KiB: exhausted", "No block is live.");
}

static void compare_shows_each_allocator_with_its_picture(void **state)
{
    json_t *data = data_of_page("compare.html");
    const json_t *rows = json_object_get(json_object_get(data, "result"), "allocators");
    assert_int_equal(json_object_size(json_object_get(data, "pictures")), json_array_size(rows));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *name = string_at(json_array_get(rows, i), "allocator");
        const int bytes = (int)integer_at(json_array_get(rows, i), "ram_bytes");
        char row[64];
        char panel[64];
        snprintf(row, sizeof row, "%s %d,%03d %.2f", name, bytes / 1000, bytes % 1000,
                 bytes / 6112.0);
        snprintf(panel, sizeof panel, "%s largest gap", name);
        ASSERT_SHOWS(state, "compare.html", row, panel);
    }
    json_decref(data);
}

static void names_stay_text(void **state)
{
    ASSERT_SHOWS(state, "odd.html",
                 "title: &lt;img src=x&gt;\"'&amp;amp;&lt;!-- data --&gt;\\xff.trace",
                 "text: &lt;img src=x&gt;\"'&amp;amp;&lt;!-- data --&gt;",
                 "&lt;/script&gt;&lt;script&gt;alert(1)&lt;/script&gt; 1 8",
                 "&lt;!--&lt;script&gt;\"'\\ 1 8", "caf\\xe9 1 8", "café 1 8");
}

static void a_dump_is_shown_with_what_is_in_the_way_and_what_is_lost(void **state)
{
    ASSERT_SHOWS(state, "dump.html", "Fragmented The heap at 0x",
                 "A request for 1,500 bytes failed",
                 "Total 4,096 bytes Used 1,528 bytes, in 2 blocks", "Largest hole 1,004 bytes",
                 "A block of 20 bytes, in the way", "A block of 1,500 bytes, unreachable",
                 "≤ 1 KiB 2 66.7%", "Nothing points to 1,520 bytes in 2 blocks");
}

static void a_corrupt_dump_is_shown_with_its_damage_and_its_culprit(void **state)
{
    ASSERT_SHOWS(state, "corrupt.html", "Corrupt The heap at 0x", "(\"&lt;&lt;&lt;&lt;",
                 "The ring is at 0x", "A block of 20 bytes, likely culprit",
                 "Leaks were not looked for");
}

static void an_elf_file_gives_call_sites_their_function_and_line(void **state)
{
    ASSERT_SHOWS(state, "elf.html", "main (mtraced.c:16) 1 5,000",
                 "main (&lt;img src=x&gt;.c:100) 1 21");

    const char *program = write_mtrace_log();
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap=2K", "--elf", program), 1,
                  "The call is from main (mtraced.c:16).");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap=2K", "--elf", program, "--json"), 1,
                  "\"site\": \"main (mtraced.c:16)\"");
    assert_error(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap=2K", "--elf", TRACE_PATH), "ELF");

    write_trace("a 1 8 site=0x7fff00000000\n");
    assert_contains(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap=2K", "--elf", program).err,
                    "no call site of input.trace lies in this program");
}

static void a_long_trace_gives_a_small_page_that_misses_no_spike(void **state)
{
    (void)state;
    enum {
        BLOCKS = 60000,
        SPIKE_AFTER = 54321
    };
    FILE *file = fopen(TRACE_PATH, "w");
    assert_non_null(file);
    for (int id = 1; id <= BLOCKS; id++) {
        fprintf(file, "a %d 8 site=%d\n%s", id, id, id == SPIKE_AFTER ? "a 0 100000\nf 0\n" : "");
    }
    fclose(file);
    write_page("long.html", TRACE_PATH, "1M", 0);
    struct stat status;
    assert_int_equal(stat("long.html", &status), 0);
    assert_true(status.st_size < 1 << 20);

    json_t *data = data_of_page("long.html");
    const json_t *moments = json_object_get(data, "moments");
    assert_in_range(json_array_size(moments), HTML_MAX_STRETCHES, HTML_MAX_STRETCHES + 1);
    const json_t *spike = json_array_get(moments, SPIKE_AFTER * HTML_MAX_STRETCHES / (BLOCKS + 2));
    assert_int_equal(integer_at(spike, "event"), SPIKE_AFTER + 1);
    assert_int_equal(integer_at(spike, "bytes"), 8 * SPIKE_AFTER + 100000);

    const json_t *map = json_object_get(json_object_get(data, "picture"), "map");
    const json_t *spans = json_object_get(map, "spans");
    assert_true(json_array_size(spans) <= HTML_MAP_MAX_BLOCKS);
    json_int_t blocks = 0;
    for (size_t i = 0; i < json_array_size(spans); i++) {
        blocks += json_integer_value(json_array_get(json_array_get(spans, i), 2));
    }
    assert_int_equal(blocks, SPIKE_AFTER + 1);
    json_decref(data);
}

static void a_page_never_replaces_an_input(void **state)
{
    (void)state;
    write_trace(fragmented_with_sites);
    remove("link.html");
    assert_int_equal(symlink(TRACE_PATH, "link.html"), 0);
    assert_error(RUN(ALLOT_TOOL, "compare", TRACE_PATH, "--html", "link.html"), "is an input");
    const char *const argv[] = {ALLOT_TOOL, "replay", "-", "--heap=8K", "--html", TRACE_PATH, NULL};
    assert_error(run_redirected(TRACE_PATH, "out.txt", argv), "is an input");
    assert_error(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--html", "./ram.bin"), "is an input");

    char *text = read_whole(TRACE_PATH);
    assert_string_equal(text, fragmented_with_sites);
    free(text);
}

static void a_page_that_cannot_be_written_whole_leaves_the_old_one(void **state)
{
    (void)state;
    write_trace(fragmented_with_sites);
    write_file("old.html", "old", 3);
    assert_error(RUN("/bin/sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh", ALLOT_TOOL,
                     "replay", TRACE_PATH, "--heap=8K", "--html=old.html"),
                 "cannot write old.html: File too large");
    char *text = read_whole("old.html");
    assert_string_equal(text, "old");
    free(text);
    assert_error(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--heap=8K", "--html=."), "Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_is_shown_with_its_figures_and_its_blocks),
        cmocka_unit_test(the_picture_has_the_blocks_where_they_are),
        cmocka_unit_test(a_fit_is_shown_with_its_profile_and_its_leaks),
        cmocka_unit_test(a_failure_of_the_first_event_has_a_page),
        cmocka_unit_test(compare_shows_each_allocator_with_its_picture),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_dump_is_shown_with_what_is_in_the_way_and_what_is_lost),
        cmocka_unit_test(a_corrupt_dump_is_shown_with_its_damage_and_its_culprit),
        cmocka_unit_test(an_elf_file_gives_call_sites_their_function_and_line),
        cmocka_unit_test(a_long_trace_gives_a_small_page_that_misses_no_spike),
        cmocka_unit_test(a_page_never_replaces_an_input),
        cmocka_unit_test(a_page_that_cannot_be_written_whole_leaves_the_old_one),
    };
    return cmocka_run_group_tests(tests, browse_all, forget);
}
