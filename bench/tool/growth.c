// Each subcommand on a million events and on ten million, reading included.
#include "tool/tool_bench.h"

#include "support/support.h"

#include <inttypes.h>
#include <unistd.h>

#define SMALL_PATH BENCH_REPORT_DIR "/tool-small.trace"
#define LARGE_PATH BENCH_REPORT_DIR "/tool-large.trace"

enum {
    SMALL_EVENTS = 1000000,
    LARGE_EVENTS = 10000000,
    IDS = 400,
};

/// Half the IDs are live at a time. Sizes reach 2 KiB, and most are small.
static void write_trace(const char *path, size_t events)
{
    FILE *const file = fopen(path, "w");
    if (file == NULL) {
        err(EXIT_BROKEN, "%s", path);
    }
    seeded_random random = {1};
    bool is_live[IDS] = {false};
    for (size_t i = 0; i < events; i++) {
        const uint32_t id = random_below(&random, IDS);
        const uint32_t bytes = 1 + random_below(&random, 16U << random_below(&random, 8));
        fprintf(file, is_live[id] ? "f %" PRIu32 "\n" : "a %" PRIu32 " %" PRIu32 "\n", id, bytes);
        is_live[id] = !is_live[id];
    }
    if (fclose(file) != 0) {
        err(EXIT_BROKEN, "%s", path);
    }
}

void report_growth(report *out, const trace_list *traces)
{
    (void)traces;
    static const char *const commands[][2] = {
        {"replay", "--heap=1M"}, {"size", NULL}, {"plan", NULL}, {"compare", NULL}};
    write_trace(SMALL_PATH, SMALL_EVENTS);
    write_trace(LARGE_PATH, LARGE_EVENTS);
    report_begin_table(out, "Ten million random events, reading included", NULL);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *const *const words = commands[i];
        const process_cost small = run_tool((const char *[]){words[0], SMALL_PATH, words[1], NULL});
        const process_cost large = run_tool((const char *[]){words[0], LARGE_PATH, words[1], NULL});
        char name[64];
        snprintf(name, sizeof name, "%s, ten million events", words[0]);
        report_tool_growth(out, name, small, large, (double)LARGE_EVENTS / SMALL_EVENTS);
    }
    report_end_table(out);
    unlink(SMALL_PATH);
    unlink(LARGE_PATH);
}
