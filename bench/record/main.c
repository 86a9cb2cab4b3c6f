// What `allot record` costs real programs, the tool's own processor time included.
#include "emulator/replay.h"
#include "report/report.h"
#include "report/timing.h"
#include "support/process.h"
#include "support/support.h"

#include <sys/stat.h>
#include <unistd.h>

#define RECORDING BENCH_REPORT_DIR "/record.allot"

enum {
    ROUNDS = 5,
    BAR_BYTES = 12,
};

/// Each is a command, up to a NULL.
static const char *const programs[][5] = {
    {"lua5.4", "trees.lua"},
    {"jq", "-n", "-f", "orders.jq"},
    {"sqlite3", ":memory:", ".read ledger.sql"},
};

static double milliseconds_to_run(size_t index, bool is_recorded)
{
    const char *const *const program = programs[index];
    const char *const path = RECORDING;
    const char *const recorded[] = {ALLOT_TOOL, "record",   "-o",       path,       "--",
                                    program[0], program[1], program[2], program[3], NULL};
    const pid_t child = must_fork();
    if (child == 0) {
        drop_output(STDOUT_FILENO);
        drop_output(STDERR_FILENO);
        must_exec(is_recorded ? recorded : program);
    }
    return must_await(child, 0, is_recorded ? "allot record" : program[0]).seconds * 1e3;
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

    const char *const name = programs[index][0];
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
    report *const out = report_open("record");
    report_begin_table(out, "Real programs under allot record", NULL);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        report_program(out, i);
    }
    report_end_table(out);
    return report_close(out);
}
