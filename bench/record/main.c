// What `allot record` costs real programs, the tool's own processor time included.
#include "emulator/replay.h"
#include "report/report.h"
#include "report/timing.h"
#include "support/support.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDING BENCH_REPORT_DIR "/record.allot"

enum {
    ROUNDS = 5,
    BAR_BYTES = 12,
};

static const struct {
    const char *name;
    const char *arguments;
} programs[] = {
    {"lua5.4", "trees.lua"},
    {"jq", "-n -f orders.jq"},
    {"sqlite3", ":memory: '.read ledger.sql'"},
};

static double children_milliseconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

static double milliseconds_to_run(size_t index, bool is_recorded)
{
    char command[256];
    snprintf(command, sizeof command, "%s %s %s >/dev/null 2>&1",
             is_recorded ? "\"$TOOL\" record -o \"$RECORDING\" --" : "", programs[index].name,
             programs[index].arguments);
    const double before = children_milliseconds();
    if (system(command) != 0) { // NOLINT(cert-env33-c): made of constants
        errx(EXIT_BROKEN, "failed: %s", command);
    }
    return children_milliseconds() - before;
}

static void report_program(report *out, size_t index)
{
    double alone[ROUNDS];
    double recorded[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        alone[round] = milliseconds_to_run(index, false);
        recorded[round] = milliseconds_to_run(index, true);
    }
    const double alone_ms = timing_quantile(alone, ROUNDS, 0.5);
    const double recorded_ms = timing_quantile(recorded, ROUNDS, 0.5);
    struct stat file;
    if (stat(RECORDING, &file) != 0) {
        err(EXIT_BROKEN, RECORDING);
    }
    trace_log trace = must_read_trace(RECORDING);
    const double events = (double)trace.event_count;
    trace_release(&trace);
    unlink(RECORDING);

    const char *const name = programs[index].name;
    report_case(out, (report_figure){"ms", recorded_ms, 0, 0}, "%s: processor time", name);
    report_peer(out, "unrecorded", alone_ms);
    report_case(out, (report_figure){"ns", (recorded_ms - alone_ms) * 1e6 / events, 0, 1},
                "%s: added to each event", name);
    report_case(out, (report_figure){"bytes", (double)file.st_size / events, BAR_BYTES, 1},
                "%s: an event", name);
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0) {
        errx(EXIT_BROKEN, "usage: bench_record PROGRAMS_DIRECTORY");
    }
    // Paths reach the shell as variables, so that they need no quoting.
    setenv("TOOL", ALLOT_TOOL, 1);
    setenv("RECORDING", RECORDING, 1);
    report *const out = report_open("record");
    report_begin_table(out, "Real programs under allot record", NULL);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        report_program(out, i);
    }
    report_end_table(out);
    return report_close(out);
}
