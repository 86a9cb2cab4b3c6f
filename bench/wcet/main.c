// Sets the bounds of `allot wcet` beside the worst that the emulator sees, and times the command.
#include "parts/parts.h"
#include "support/parallel.h"
#include "support/support.h"
#include "tool/tool_bench.h"
#include "wcet/longest_paths.h"

#include <math.h>
#include <stdio.h>

#define BAR_BOUND_OVER_OBSERVED 1.2

enum {
    HEAPS_TO_TRY = 1000
};

static const char *const builds[] = {"m0-O2",  "m0-Os",  "m4-O2",      "m4-Os",
                                     "r5f-O2", "r5f-Os", "r5f-arm-O2", "r5f-arm-Os"};

typedef struct trial {
    char image_name[64];
    observed worst[HEAP_FUNCTIONS];
} trial;

static void run_trial(size_t index, void *context)
{
    trial *self = (trial *)context + index;
    seek_longest_paths(self->image_name, HEAPS_TO_TRY, self->worst);
}

static void report_figure_of(report *out, const trial *self, size_t function, const char *figure,
                             const char *unit, uint64_t bound, uint64_t seen)
{
    const double bar = floor(BAR_BOUND_OVER_OBSERVED * (double)seen);
    report_case(out, (report_figure){unit, (double)bound, bar, 0}, "%s %s: %s", self->image_name,
                heap_functions[function], figure);
    report_peer(out, "observed", (double)seen);
}

static void report_trial(report *out, const trial *self)
{
    for (size_t i = 0; i < HEAP_FUNCTIONS; i++) {
        const function_bounds bounds = bound_in_image(self->image_name, heap_functions[i]);
        const observed worst = self->worst[i];
        if (bounds.unbounded != 0 || !is_within_bounds(worst, &bounds)) {
            errx(EXIT_BROKEN, "%s: the bounds of %s do not hold", self->image_name,
                 heap_functions[i]);
        }
        report_figure_of(out, self, i, "time", UNIT_CYCLES, bounds.time.cycles, worst.time.cycles);
        report_figure_of(out, self, i, "path", "instructions", bounds.time.instructions,
                         worst.time.instructions);
        report_figure_of(out, self, i, "stack", "bytes", bounds.stack_bytes, worst.stack_bytes);
        if (worst.masked.cycles != 0) {
            report_figure_of(out, self, i, "masked", UNIT_CYCLES, bounds.masked.cycles,
                             worst.masked.cycles);
        }
        free(bounds.remarks);
    }
}

static void report_heap(report *out, const char *title, const char *prefix)
{
    trial trials[COUNT_OF(builds)] = {0};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        snprintf(trials[i].image_name, sizeof trials[i].image_name, "%s-%s", prefix, builds[i]);
    }
    parallel_for(COUNT_OF(builds), run_trial, trials);
    report_begin_table(out, title, NULL);
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        report_trial(out, &trials[i]);
    }
    report_end_table(out);
}

static void report_speed(report *out)
{
    static const char *const images[] = {"newlib-whole-m0", "newlib-whole-m4"};
    report_begin_table(out, "The command, on all of newlib's libc and libm", NULL);
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        const image_path path = image_path_of(images[i]);
        const process_cost all = run_tool((const char *[]){"wcet", path.text, NULL});
        const process_cost one = run_tool((const char *[]){"wcet", path.text, "printf", NULL});
        report_case(out, (report_figure){"s", all.seconds, .decimals = 2}, "%s: every function",
                    images[i]);
        report_case(out, (report_figure){"MiB", all.peak_mib, .decimals = 0},
                    "%s: every function, memory", images[i]);
        report_case(out, (report_figure){"s", one.seconds, .decimals = 2}, "%s: printf", images[i]);
    }
    report_end_table(out);
}

int main(void)
{
    report *out = report_open("wcet");
    report_speed(out); // Before any thread starts, since it forks.
    report_heap(out, "The heap's bounds, with no lock", "unlocked");
    report_heap(out, "The heap's bounds, with interrupts masked", "masking");
    return report_close(out);
}
